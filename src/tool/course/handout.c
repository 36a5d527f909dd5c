#include "tool/course/handout.h"

#include <string.h>

#include "base/file.h"
#include "tool/course/leaks.h"

static bool opens_hidden_case(const Lab *lab, int line) {
  for (size_t i = 0; i < lab->case_count; i++)
    if (lab->cases[i].line == line) return lab->cases[i].is_hidden;
  return false;
}

// Comments go too: they are the instructor's, and may be about a hidden case.
static const char *public_settings(Arena *arena, const Lab *lab, Diag *diag) {
  const char *text = pack_read_text(arena, pack_path(arena, lab->folder, "lab.ini"), diag);
  if (!text) return NULL;
  char *kept = arena_alloc(arena, strlen(text) + 2), *to = kept,
       *rest = arena_format(arena, "%s", text);
  bool is_hidden = false;
  for (int number = 1; rest && *rest; number++) {
    const char *line = strsep(&rest, "\n"), first = line[strspn(line, " \t")];
    if (first == '[') is_hidden = opens_hidden_case(lab, number);
    if (!is_hidden && first != ';' && first != '#') to = stpcpy(stpcpy(to, line), "\n");
  }
  return kept;
}

static bool has_public_case(const Lab *lab) {
  for (size_t i = 0; i < lab->case_count; i++)
    if (!lab->cases[i].is_hidden) return true;
  return lab->kind == LAB_FUNCTION;
}

bool handout_list_lab(Arena *arena, const Lab *lab, Files *files, Diag *diag) {
  for (const char **name = lab->given.items; name && *name; name++)
    if (!files_add(arena, files, lab, DIALECT_CUDA, *name, *name, diag)) return false;
  for (const char *const *name = STRINGS("lesson.md", "hints.md", lab->starter, "data"); *name;
       name++) {
    const char *path = pack_path(arena, lab->folder, *name);
    if (file_exists(path) && !files_add_copy(arena, files, path, *name, diag)) return false;
  }
  return leaks_screen(arena, lab, DIALECT_CUDA, files, diag);
}

static bool add_lab(Arena *arena, const Lab *lab, Files *all, Diag *diag) {
  if (!has_public_case(lab))
    return diag_error(diag, "%s/lab.ini:%d: every case is hidden, so students could check nothing",
                      lab->folder, lab->cases[0].line);
  Files files = {0};
  const char *settings = public_settings(arena, lab, diag);
  if (!settings || !files_add_cases(arena, &files, lab, DIALECT_CUDA, diag) ||
      !handout_list_lab(arena, lab, &files, diag))
    return false;
  files_add_text(arena, &files, "lab.ini", settings);
  const char *place = lab->folder + strlen(lab->pack->folder) + 1;
  for (size_t i = 0; i < files.names.count; i++)
    files_add_from(arena, all, &files, i, path_join(arena, place, files.names.items[i]));
  return true;
}

bool handout_list(Arena *arena, const Pack *pack, Files *files, Diag *diag) {
  for (const char *const *name = STRINGS("pack.ini", "README.md"); *name; name++) {
    const char *path = pack_path(arena, pack->folder, *name);
    if (file_exists(path) && !files_add_copy(arena, files, path, *name, diag)) return false;
  }
  if (!leaks_screen(arena, pack->labs, DIALECT_CUDA, files, diag)) return false;
  for (const Lab *lab = pack->labs; lab < pack->labs + pack->lab_count; lab++)
    if (!add_lab(arena, lab, files, diag)) return false;
  return true;
}
