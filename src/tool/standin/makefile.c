#include "tool/standin/makefile.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/pattern.h"
#include "base/vec.h"
#include "tool/standin/toolkit.h"

enum { MOST_MAKEFILES = 32 };

typedef struct {
  const char *place; // "Makefile:3"
  const char *name;  // of the variable that it sets, or NULL for a line of a recipe
  char how;          // what comes before the "=", as '?' or '+'
  const char *value; // or the recipe's command
} RuleLine;

typedef struct {
  Arena *arena;
  const char *folder;
  Strings paths;
  VEC(RuleLine) lines;
  bool names_bin;
} Makefiles;

static void add_makefile(Makefiles *m, const char *name) {
  bool is_whole = *name == '/' || !m->folder;
  const char *path = is_whole ? name : path_join(m->arena, m->folder, name);
  // A pipe is make's alone to read.
  if (m->paths.count < MOST_MAKEFILES && !pattern_matches("/dev/* /proc/* -", path) &&
      file_exists(path))
    strings_add(m->arena, &m->paths, path);
}

static void find_makefiles(Makefiles *m, const char *const *arguments) {
  Strings named = {0};
  for (; *arguments; arguments++) {
    const char *argument = *arguments;
    if (!pattern_matches("-[Cf]* --directory=* --file=*", argument)) continue;
    const char *value = argument[1] == '-' ? strchr(argument, '=') + 1 : argument + 2;
    if (!*value && arguments[1]) value = *++arguments;
    if (pattern_matches("-f* --file=*", argument))
      strings_add(m->arena, &named, value);
    else
      m->folder = *value == '/' || !m->folder ? value : path_join(m->arena, m->folder, value);
  }
  for (size_t i = 0; i < named.count; i++) add_makefile(m, named.items[i]);
  for (const char *const *usual = STRINGS("GNUmakefile", "makefile", "Makefile"); *usual; usual++)
    if (!named.count && !m->paths.count) add_makefile(m, *usual);
}

static const char *skip_blanks(const char *text) { return text + strspn(text, " \t"); }

// line = tab command | "include" path... | "export"? name [:?+]? "=" value
static void read_line(Makefiles *m, char *text, const char *place) {
  size_t length = strcspn(text, "#");
  while (length && strchr(" \t\r", text[length - 1])) length--;
  text[length] = '\0';
  const char *start = skip_blanks(text);
  if (text_starts_with(start, "export ")) start = skip_blanks(start + strlen("export"));
  const char *end = start + strcspn(start, " \t:?+="), *sign = skip_blanks(end);
  const char *name = arena_string(m->arena, start, (size_t)(end - start));
  if (pattern_matches("=* [:?+]=* ::=*", sign)) {
    VEC_PUSH(&m->lines, (RuleLine){place, name, *sign, skip_blanks(strchr(sign, '=') + 1)});
  } else if (*text == '\t') {
    VEC_PUSH(&m->lines, (RuleLine){.place = place, .value = start + strspn(start, "@-")});
  } else if (pattern_matches("include -include", name)) {
    Strings names = {0};
    strings_split_words(m->arena, &names, sign, "");
    for (size_t i = 0; i < names.count; i++)
      if (!pattern_matches("*.d", names.items[i])) add_makefile(m, names.items[i]);
  }
}

static void read_makefiles(Makefiles *m) {
  for (size_t i = 0; i < m->paths.count; i++) {
    char *rest = file_read(m->arena, m->paths.items[i], NULL, NULL);
    if (rest) rest += text_bom_length(rest);
    m->names_bin |= rest && (strstr(rest, "/bin") || strstr(rest, "/nvcc"));
    for (unsigned number = 1; rest; number++)
      read_line(m, strsep(&rest, "\n"), arena_format(m->arena, "%s:%u", m->paths.items[i], number));
  }
}

static const char *first_word(Arena *arena, const char *value) {
  return arena_string(arena, value, strcspn(value, " \t"));
}

static bool is_compiler(const char *path) {
  return pattern_matches("/*/nvcc /*/hipcc", path) && !strstr(path, "/warplab/toolkit/");
}

// What the value should be instead, or NULL if it names no toolkit.
static const char *replacement(const Makefiles *m, const char *value) {
  const char *word = first_word(m->arena, value), *rest = value + strlen(word);
  if (is_compiler(word)) return arena_format(m->arena, "%s%s", path_name(word), rest);
  if (*rest || *word != '/' || !m->names_bin) return NULL;
  char *folder = arena_format(m->arena, "%s", word);
  if (folder[1] && folder[strlen(folder) - 1] == '/') folder[strlen(folder) - 1] = '\0';
  bool is_bin = !strcmp(path_name(folder), "bin");
  if (is_bin) folder = path_folder(m->arena, folder);
  // A folder with such a name may also be the course's own.
  bool is_toolkit = pattern_matches("*/cuda */cuda[-/][0-9$]* */rocm */rocm[-/][0-9$]*", folder) &&
                    !pattern_matches("*/include */lib */lib64 *[sS]amples*", folder) &&
                    (!file_exists(folder) || file_exists(path_join(m->arena, folder, "bin/nvcc")) ||
                     file_exists(path_join(m->arena, folder, "bin/hipcc")));
  if (!is_toolkit) return NULL;
  return arena_format(m->arena, "%s%s", toolkit_path(m->arena, is_bin ? "bin" : ""),
                      word[strlen(word) - 1] == '/' ? "/" : "");
}

// An override silences every assignment, so none may say something else.
static bool can_override(const Makefiles *m, const RuleLine *line, const char *value) {
  VEC_FOR_EACH (other, &m->lines) {
    if (!other->name || strcmp(other->name, line->name) != 0) continue;
    const char *others = replacement(m, other->value);
    if (other->how == '+' || (*value != '/' && strcmp(others ? others : other->value, value) != 0))
      return false;
  }
  return true;
}

static bool is_assigned(Arena *arena, const char *name, const char *const *arguments) {
  const char *assignment = arena_format(arena, "%s=", name), *inherited = getenv("MAKEFLAGS");
  for (; arguments && *arguments; arguments++)
    if (text_starts_with(*arguments, assignment)) return true;
  return inherited && strstr(inherited, arena_format(arena, " %s", assignment));
}

Strings makefile_overrides(Arena *arena, const char *const *arguments, Text *notes) {
  Makefiles m = {.arena = arena};
  Strings overrides = {0};
  bool has_warned = false;
  find_makefiles(&m, arguments);
  read_makefiles(&m);
  VEC_FOR_EACH (line, &m.lines) {
    const char *value = replacement(&m, line->value), *word = first_word(arena, line->value);
    if (!value || (line->name && ((line->how == '?' && toolkit_sets(line->name)) ||
                                  is_assigned(arena, line->name, arguments) ||
                                  is_assigned(arena, line->name, overrides.items))))
      continue;
    if (line->name && can_override(&m, line, value)) {
      strings_add(arena, &overrides, arena_format(arena, "%s=%s", line->name, value));
      text_format(notes, "%s: note: warplab's stand-in takes the place of %s\n", line->place, word);
    } else if (is_compiler(word) && !has_warned) {
      has_warned = true;
      text_format(notes,
                  "%s: warning: %s passes over warplab's stand-in\nhelp: write plain `%s` there\n",
                  line->place, word, path_name(word));
    }
  }
  VEC_FREE(&m.lines);
  return overrides;
}
