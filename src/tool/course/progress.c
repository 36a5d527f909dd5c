#include "tool/course/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

enum { VALUE_BYTES = 256 };

static const char *fact_path(Arena *arena, const Workspace *workspace, const char *subject,
                             const char *fact) {
  return arena_format(arena, "%s/.warplab/progress/%s.%s", workspace->root, subject, fact);
}

// The file's first word, or "".
static void read_fact(const Workspace *workspace, const char *subject, const char *fact,
                      char value[VALUE_BYTES]) {
  Arena arena = {0};
  Diag unreadable;
  const char *text =
      pack_read_text(&arena, fact_path(&arena, workspace, subject, fact), &unreadable);
  snprintf(value, VALUE_BYTES, "%s", text ? text : "");
  value[strcspn(value, " \t\n")] = '\0';
  arena_free(&arena);
}

static bool write_fact(const Workspace *workspace, const char *subject, const char *fact,
                       const char *value, Diag *diag) {
  Arena arena = {0};
  const char *path = fact_path(&arena, workspace, subject, fact);
  const char *line = arena_format(&arena, "%s\n", value);
  bool written =
      folder_make(path_folder(&arena, path), diag) && file_write(path, line, strlen(line), diag);
  arena_free(&arena);
  return written;
}

bool progress_is_done(const Workspace *workspace, const Lab *lab) {
  char value[VALUE_BYTES];
  read_fact(workspace, lab->name, "done", value);
  return !strcmp(value, "yes");
}

bool progress_set_done(const Workspace *workspace, const Lab *lab, bool done, Diag *diag) {
  return progress_is_done(workspace, lab) == done ||
         write_fact(workspace, lab->name, "done", done ? "yes" : "no", diag);
}

size_t progress_done_count(const Workspace *workspace) {
  size_t count = 0;
  for (size_t i = 0; i < workspace->pack->lab_count; i++)
    count += progress_is_done(workspace, &workspace->pack->labs[i]);
  return count;
}

size_t progress_hints_shown(const Workspace *workspace, const Lab *lab) {
  char value[VALUE_BYTES];
  read_fact(workspace, lab->name, "hints", value);
  return strtoul(value, NULL, 10);
}

bool progress_set_hints_shown(const Workspace *workspace, const Lab *lab, size_t count,
                              Diag *diag) {
  char value[VALUE_BYTES];
  snprintf(value, sizeof value, "%zu", count);
  return write_fact(workspace, lab->name, "hints", value, diag);
}

const Lab *progress_next(const Workspace *workspace, const Lab *lab) {
  const Pack *pack = workspace->pack;
  for (size_t step = 1; step <= pack->lab_count; step++) {
    const Lab *next = &pack->labs[((size_t)(lab - pack->labs) + step) % pack->lab_count];
    if (!progress_is_done(workspace, next)) return next;
  }
  return NULL;
}

const Lab *progress_current(const Workspace *workspace) {
  char name[VALUE_BYTES];
  read_fact(workspace, "lab", "current", name);
  const Lab *lab = workspace->pack->labs;
  for (size_t i = 0; i < workspace->pack->lab_count; i++)
    if (!strcmp(workspace->pack->labs[i].name, name)) lab = &workspace->pack->labs[i];
  return progress_is_done(workspace, lab) ? progress_next(workspace, lab) : lab;
}

bool progress_set_current(const Workspace *workspace, const Lab *lab, Diag *diag) {
  return write_fact(workspace, "lab", "current", lab->name, diag);
}
