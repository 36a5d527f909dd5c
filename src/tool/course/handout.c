#include "tool/course/handout.h"

#include <string.h>

#include "base/file.h"
#include "tool/course/files.h"

const char *handout_code(Arena *arena, const Lab *lab, const char *name, Diag *diag) {
  const char *path = pack_path(arena, lab->folder, name), *text = pack_read_text(arena, path, diag);
  if (!text) return NULL;
  char *kept = arena_alloc(arena, strlen(text) + 2), *to = kept,
       *rest = arena_format(arena, "%s", text);
  int hidden_from = 0, number = 0;
  while (rest && *rest) {
    const char *line = strsep(&rest, "\n");
    bool begins = strstr(line, "BEGIN HIDDEN"), ends = strstr(line, "END HIDDEN");
    number++;
    if (begins && hidden_from) break;
    if (ends && !hidden_from)
      return diag_error(diag, "%s:%d: END HIDDEN follows no BEGIN HIDDEN", path, number), NULL;
    if (!hidden_from && !begins) to = stpcpy(stpcpy(to, line), "\n");
    if (begins || ends) hidden_from = begins ? number : 0;
  }
  if (!hidden_from) return kept;
  return diag_error(diag, "%s:%d: BEGIN HIDDEN has no END HIDDEN", path, hidden_from), NULL;
}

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

static bool list_lab(Arena *arena, const Lab *lab, Files *files, Diag *diag) {
  if (!has_public_case(lab))
    return diag_error(diag, "%s/lab.ini:%d: every case is hidden, so students could check nothing",
                      lab->folder, lab->cases[0].line);
  const char *settings = public_settings(arena, lab, diag);
  if (!settings) return false;
  files_add_text(arena, files, "lab.ini", settings);
  for (size_t i = 0; i < lab->given.count; i++) {
    const char *code = handout_code(arena, lab, lab->given.items[i], diag);
    if (!code) return false;
    files_add_text(arena, files, lab->given.items[i], code);
  }
  for (const char *const *name = STRINGS("lesson.md", "hints.md", lab->starter, "data"); *name;
       name++) {
    const char *path = pack_path(arena, lab->folder, *name);
    if (file_exists(path) && !files_add_copy(arena, files, path, *name, diag)) return false;
  }
  return files_add_cases(arena, files, lab, DIALECT_CUDA, diag);
}

bool handout_write(Arena *arena, const Pack *pack, const char *folder, Diag *diag) {
  if (file_exists(folder)) return diag_error(diag, "%s exists already; name a new folder", folder);
  Files all = {0};
  for (const char *const *name = STRINGS("pack.ini", "README.md"); *name; name++) {
    const char *path = pack_path(arena, pack->folder, *name);
    if (file_exists(path) && !files_add_copy(arena, &all, path, *name, diag)) return false;
  }
  for (const Lab *lab = pack->labs; lab < pack->labs + pack->lab_count; lab++) {
    Files files = {0};
    if (!list_lab(arena, lab, &files, diag)) return false;
    const char *place = lab->folder + strlen(pack->folder) + 1;
    for (size_t i = 0; i < files.names.count; i++)
      files_add_bytes(arena, &all, path_join(arena, place, files.names.items[i]),
                      files.texts.items[i], files.lengths[i]);
  }
  return files_place_beside(arena, &all, folder, diag);
}
