#include "tool/course/translate.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "channel/dialect/dialect.h"

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

static const char *apply_rule(Arena *arena, const char *text, const char *old, const char *new) {
  Text out = {0};
  bool opens_call = *new &&new[strlen(new) - 1] == '(';
  for (const char *at; (at = strstr(text, old));) {
    text_format(&out, "%.*s%s", (int)(at - text), text, new);
    text = at + strlen(old);
    if (opens_call) text += strspn(text, " ");
  }
  text_format(&out, "%s", text);
  return text_move(arena, &out);
}

static const char *apply_rules(Arena *arena, const char *text, const Strings *rules) {
  for (size_t i = 0; i + 1 < rules->count; i += 2)
    text = apply_rule(arena, text, rules->items[i], rules->items[i + 1]);
  return text;
}

// A word must stand alone, and an extension must end a name.
static const char *replace_word(Arena *arena, const char *text, const char *old, const char *new) {
  Text out = {0};
  const char *start = text;
  size_t length = strlen(old);
  for (const char *at; (at = strstr(text, old)); text = at + length) {
    bool follows_word = at > start && is_word_character(at[-1]);
    bool fits = follows_word == (*old == '.') && !is_word_character(at[length]);
    text_format(&out, "%.*s%s", (int)(at - text), text, fits ? new : old);
  }
  text_format(&out, "%s", text);
  return text_move(arena, &out);
}

const char *translate_text(Arena *arena, const Lab *lab, Dialect dialect, const char *text) {
  if (dialect == DIALECT_CUDA) return text;
  if (lab)
    text = apply_rules(arena, apply_rules(arena, text, &lab->hip_rules), &lab->pack->hip_rules);
  text = replace_word(arena, text, "nvcc", "hipcc");
  text = replace_word(arena, text, "CUDA", "HIP");
  text = replace_word(arena, text, ".cu", ".hip");
  Text out = {0};
  dialect_to_hip(&out, text);
  return text_move(arena, &out);
}

const char *translate_file(Arena *arena, const Lab *lab, Dialect dialect, const char *name,
                           Diag *diag) {
  const char *text = pack_read_text(arena, pack_path(arena, lab->folder, name), diag);
  return text ? translate_text(arena, lab, dialect, text) : NULL;
}

const char *translate_starter_name(Arena *arena, const Lab *lab, Dialect dialect) {
  if (lab->is_folder) return lab->name;
  return dialect == DIALECT_HIP ? arena_format(arena, "%s.hip", lab->name) : lab->starter;
}

Dialect dialect_of_file(Arena *arena, const char *path) {
  if (!strcasecmp(path_extension(path), ".hip")) return DIALECT_HIP;
  for (const char **name = folder_list(arena, path, NULL); name && *name; name++)
    if (pack_has_extension(*name, ".hip")) return DIALECT_HIP;
  const char *text = file_read(arena, path, NULL, NULL);
  return text && strstr(text, "hip/hip_runtime") ? DIALECT_HIP : DIALECT_CUDA;
}
