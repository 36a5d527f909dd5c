#include "tool/grade/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "tool/report/report.h"

static const char LOCK[] = ".warplab-grading";

static int open_lock(Arena *arena, const char *out, Diag *diag) {
  const char *path = path_join(arena, out, LOCK);
  int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) diag_error(diag, "cannot write %s: %s", path, strerror(errno));
  return descriptor;
}

bool store_open(Arena *arena, const char *out, Diag *diag) {
  static const char *const ours[] = {"grades.csv", "grades.json", "junit.xml",
                                     "index.html", "students",    "results"};
  // The lock is looked for last, since a grading that starts beside this one makes it first.
  for (size_t i = 0; i < COUNT_OF(ours); i++)
    if (file_exists(path_join(arena, out, ours[i])) && !file_exists(path_join(arena, out, LOCK)))
      return diag_error(diag,
                        "%s is not from warplab, and was left as it is; give --out a new folder",
                        path_join(arena, out, ours[i]));
  int descriptor = folder_make(out, diag) ? open_lock(arena, out, diag) : -1;
  return descriptor >= 0 && close(descriptor) == 0;
}

int store_lock(Arena *arena, const char *out, bool is_shared, Diag *diag) {
  enum { PAUSE_MICROSECONDS = 100000 };
  int descriptor = open_lock(arena, out, diag);
  // On a cluster's file system that has no locks, the files are still each replaced whole.
  for (bool has_said = false;
       descriptor >= 0 && flock(descriptor, (is_shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0 &&
       errno == EWOULDBLOCK;
       has_said = true) {
    if (!has_said) fprintf(stderr, "warplab: waiting for another grading into %s to end\n", out);
    usleep(PAUSE_MICROSECONDS);
    if (!process_interrupt()) continue;
    diag_error(diag, "interrupted");
    close(descriptor);
    descriptor = -1;
  }
  return descriptor;
}

static const char *result_path(Arena *arena, const char *out, const Student *student,
                               const Lab *lab) {
  return path_join(arena, out, arena_format(arena, "results/%s/%s.json", student->key, lab->name));
}

json_t *store_load(const char *out, const Student *student, const Lab *lab, const char *inputs) {
  Arena arena = {0};
  json_t *result = json_load_file(result_path(&arena, out, student, lab), JSON_ALLOW_NUL, NULL);
  arena_free(&arena);
  const char *stored = json_string_at(result, "inputs");
  if (json_integer_at(result, "format") == RESULT_FORMAT && stored && !strcmp(stored, inputs) &&
      json_string_at(result, "reason"))
    return result;
  json_decref(result);
  return NULL;
}

bool store_save(const char *out, const Student *student, const Lab *lab, const json_t *result,
                Diag *diag) {
  Arena arena = {0};
  const char *path = result_path(&arena, out, student, lab);
  bool is_saved =
      folder_make(path_folder(&arena, path), diag) && report_write_json(result, path, diag);
  arena_free(&arena);
  return is_saved;
}
