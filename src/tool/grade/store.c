#include "tool/grade/store.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "tool/grade/seed.h"
#include "tool/report/report.h"

static const char LOCK[] = ".warplab-grading", SEED[] = "seed";

static int open_lock(Arena *arena, const char *out, Diag *diag) {
  const char *path = path_join(arena, out, LOCK);
  int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) diag_error(diag, "cannot write %s: %s", path, strerror(errno));
  return descriptor;
}

bool store_is_ours(Arena *arena, const char *out) {
  return file_exists(path_join(arena, out, LOCK));
}

bool store_open(Arena *arena, const char *out, Diag *diag) {
  static const char *const ours[] = {"grades.csv", "grades.json", "junit.xml", "index.html",
                                     "students",   "results",     "kept"};
  // The lock is looked for last, since a grading that starts beside this one makes it first.
  for (size_t i = 0; i < COUNT_OF(ours); i++)
    if (file_exists(path_join(arena, out, ours[i])) && !store_is_ours(arena, out))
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

const char *store_kept_path(Arena *arena, const char *out, const char *name) {
  return path_join(arena, path_join(arena, out, "kept"), name);
}

// A link fails if its name is taken, also between the machines of a cluster, where a lock may not
// work. A disk that has no links serves one machine.
bool store_keep_first(const char *out, const char *name, const char *text, Diag *diag) {
  Arena arena = {0};
  const char *path = store_kept_path(&arena, out, name), *kept = path_folder(&arena, path);
  bool is_kept = file_exists(path);
  const char *folder = !is_kept && folder_make(kept, diag)
                           ? folder_make_temporary(&arena, kept, ".first", diag)
                           : NULL;
  const char *draft = folder ? path_join(&arena, folder, name) : NULL;
  if (draft && file_write(draft, text, strlen(text), diag))
    is_kept = link(draft, path) == 0 || file_exists(path) || rename(draft, path) == 0 ||
              diag_error(diag, "cannot write %s: %s", path, strerror(errno));
  if (folder) folder_remove(folder);
  arena_free(&arena);
  return is_kept;
}

static bool read_seed_member(const char *path, uint64_t *seed) {
  json_t *stored = json_load_file(path, JSON_ALLOW_NUL, NULL);
  bool has_seed = json_is_integer(json_object_get(stored, "seed"));
  *seed = (uint64_t)json_integer_at(stored, "seed");
  json_decref(stored);
  return has_seed;
}

static bool find_seed_of_results(Arena *arena, const char *out, uint64_t *seed) {
  if (read_seed_member(path_join(arena, out, "grades.json"), seed)) return true;
  const char **keys = folder_list(arena, store_results_path(arena, out, ""), NULL);
  for (; keys && *keys; keys++) {
    const char *folder = store_results_path(arena, out, *keys);
    for (const char **name = folder_list(arena, folder, NULL); name && *name; name++)
      if (read_seed_member(path_join(arena, folder, *name), seed)) return true;
  }
  return false;
}

bool store_seed(const char *out, uint64_t *seed, Diag *diag) {
  Arena arena = {0};
  const char *path = store_kept_path(&arena, out, SEED);
  bool is_kept = file_exists(path) ||
                 ((find_seed_of_results(&arena, out, seed) || seed_draw(seed, diag)) &&
                  store_keep_first(out, SEED, arena_format(&arena, "%" PRIu64 "\n", *seed), diag));
  const char *text = is_kept ? file_read(&arena, path, NULL, diag) : NULL;
  char *end = NULL;
  if (text) *seed = strtoull(text, &end, 10);
  is_kept = text && ((end != text && *seed <= INT64_MAX) ||
                     diag_error(diag, "%s holds no seed; delete it, or give --seed", path));
  arena_free(&arena);
  return is_kept;
}

bool store_set_seed(const char *out, uint64_t seed, Diag *diag) {
  Arena arena = {0};
  const char *path = store_kept_path(&arena, out, SEED),
             *text = arena_format(&arena, "%" PRIu64 "\n", seed);
  bool is_set =
      folder_make(path_folder(&arena, path), diag) && file_write(path, text, strlen(text), diag);
  arena_free(&arena);
  return is_set;
}

const char *store_results_path(Arena *arena, const char *out, const char *key) {
  return path_join(arena, path_join(arena, out, "results"), key);
}

const char *store_result_path(Arena *arena, const char *out, const char *key, const char *lab) {
  return arena_format(arena, "%s/%s.json", store_results_path(arena, out, key), lab);
}

json_t *store_load(const char *out, const char *key, const char *lab) {
  Arena arena = {0};
  json_t *result = json_load_file(store_result_path(&arena, out, key, lab), JSON_ALLOW_NUL, NULL);
  arena_free(&arena);
  if (json_integer_at(result, "format") == RESULT_FORMAT && json_string_is(result, "name", lab) &&
      json_string_at(result, "reason"))
    return result;
  json_decref(result);
  return NULL;
}

bool store_save(const char *out, const char *key, const char *lab, const json_t *result,
                Diag *diag) {
  Arena arena = {0};
  const char *path = store_result_path(&arena, out, key, lab);
  bool is_saved =
      folder_make(path_folder(&arena, path), diag) && report_write_json(result, path, diag);
  arena_free(&arena);
  return is_saved;
}
