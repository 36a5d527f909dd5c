#include "tool/toolchain/leading_lines.h"

#include <string.h>

#include "base/file.h"
#include "base/pattern.h"
#include "base/text.h"
#include "tool/toolchain/characters.h"

static const char *skip_blanks(const char *at) { return at + strspn(at, " \t"); }

static const char *skip_to_code(const char *at) {
  for (at += strspn(at, " \t\r\n"); text_starts_with(at, "//") || text_starts_with(at, "/*");
       at += strspn(at, " \t\r\n"))
    at = characters_skip_piece(at);
  return at;
}

static bool is_users(Arena *arena, const char *name, const char *beside, const Strings *folders) {
  for (size_t i = 0; i < folders->count; i++)
    if (file_exists(path_join(arena, folders->items[i], name))) return true;
  return *name == '/' || strstr(name, "..") ||
         (beside && file_exists(path_join(arena, beside, name)));
}

// `at` is what follows "#include". Returns the header's name, or NULL.
static const char *system_header(Arena *arena, const char *at, const char *source,
                                 const Strings *folders) {
  size_t length = *at == '<' || *at == '"' ? strcspn(at + 1, "<>\"\\\r\n") : 0;
  if (!length || at[1 + length] != (*at == '<' ? '>' : '"')) return NULL;
  const char *name = arena_string(arena, at + 1, length);
  return is_users(arena, name, *at == '"' ? path_folder(arena, source) : NULL, folders) ? NULL
                                                                                        : name;
}

LeadingLines leading_lines_find(Arena *arena, const char *source, const Strings *folders) {
  static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
  LeadingLines found = {0};
  Strings waiting = {0}; // #defines count only once an #include follows
  const char *text = file_read(arena, source, NULL, NULL), *at = text, *counted = text;
  if (!text) return found;
  if (text_starts_with(at, BYTE_ORDER_MARK)) at += strlen(BYTE_ORDER_MARK);
  for (unsigned number = 1; *(at = skip_to_code(at)) == '#';) {
    const char *line = arena_string(arena, at, strcspn(at, "\r\n")), *word = skip_blanks(line + 1);
    bool is_continued = strstr(line, "/*") && !pattern_matches("*[*]/", line);
    for (at += strlen(line); counted < at; counted++) {
      number += *counted == '\n';
      is_continued |= *counted == '\\' && strchr("\r\n", *skip_blanks(counted + 1));
    }
    if (is_continued) break;
    const char *header =
        text_starts_with(word, "include")
            ? system_header(arena, skip_blanks(word + strlen("include")), source, folders)
            : NULL;
    if (!header && !text_starts_with(word, "define")) break;
    strings_add(arena, &found.places, arena_format(arena, "%s:%u:", source, number));
    strings_add(arena, &waiting, header ? arena_format(arena, "#include <%s>", header) : line);
    if (!header) continue;
    strings_add_all(arena, &found.lines, waiting.items);
    waiting = (Strings){0};
    found.bytes = (size_t)(at - text);
    found.names_cccl |= pattern_matches("thrust/* cub/* cuda/*", header);
  }
  return found;
}
