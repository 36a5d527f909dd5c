// A name or a file comes in, and what it says of the lab that it is meant for goes out.
#include "base/file.h"
#include "base/pattern.h"
#include "tool/course/tokens.h"
#include "tool/grade/picking.h"

bool pick_is_chosen(const Picking *picking, const char *name) {
  const char *chosen = picking->chosen;
  size_t length = strlen(name), wanted = strlen(chosen);
  while (length && name[length - 1] == '/') length--;
  while (wanted && chosen[wanted - 1] == '/') wanted--;
  return wanted <= length && !strncmp(name + length - wanted, chosen, wanted) &&
         (wanted == length || name[length - wanted - 1] == '/');
}

bool pick_is_in_folder(const char *path, const char *lab_name) {
  Arena arena = {0};
  uint64_t suffix = 0;
  bool is_in = false;
  for (const char *slash; !is_in && (slash = strchr(path, '/')); path = slash + 1) {
    const char *name = arena_string(&arena, path, (size_t)(slash - path)),
               *plain = pack_after_number(name);
    is_in = name_matches(plain ? plain : name, lab_name, &suffix);
  }
  arena_free(&arena);
  return is_in;
}

bool pick_is_for_other_use(const Lab *lab, const char *path) {
  const Pack *pack = lab->pack;
  bool is_own = pick_is_in_folder(path, lab->name);
  for (const Lab *other = pack->labs; !is_own && other < pack->labs + pack->lab_count; other++)
    if (pick_is_in_folder(path, other->name)) return true;
  return pick_is_in_folder(path, "backups");
}

const char *pick_without_txt(Arena *arena, const char *name) {
  return pack_has_extension(name, ".txt") ? arena_string(arena, name, strlen(name) - strlen(".txt"))
                                          : name;
}

// definition = name "(" parameters ")" "{"
static Strings defined_functions(Arena *arena, const char *path) {
  Tokens tokens = {0};
  Diag not_text;
  const char *text = pack_read_text(arena, path, &not_text);
  if (text) tokens_read(&tokens, text);
  Strings names = {0};
  const SourceToken *name = NULL;
  int depth = 0;
  for (size_t i = 1; i + 1 < tokens.count; i++) {
    const SourceToken *token = &tokens.items[i];
    if (token_is(token, "(") && !depth++) name = token - 1;
    if (!depth || !token_is(token, ")") || --depth || !token_is(token + 1, "{")) continue;
    const char *word = arena_string(arena, name->text, name->length);
    if (name->kind == TOKEN_WORD && !pattern_matches("main if for while switch catch", word))
      strings_add(arena, &names, word);
  }
  VEC_FREE(&tokens);
  return names;
}

bool pick_resembles(const char *path, const char *original) {
  Arena arena = {0};
  Strings given = defined_functions(&arena, original), own = defined_functions(&arena, path);
  bool is_shared = false;
  for (size_t i = 0; i < given.count; i++) is_shared |= strings_have(&own, given.items[i]);
  arena_free(&arena);
  return is_shared;
}

bool pick_same_content(const char *first, const char *second) {
  Arena arena = {0};
  size_t length = 0, other_length = 0;
  const char *a = first ? file_read(&arena, first, &length, NULL) : NULL;
  const char *b = second ? file_read(&arena, second, &other_length, NULL) : NULL;
  bool is_same = a && b && length == other_length && !memcmp(a, b, length);
  arena_free(&arena);
  return is_same;
}
