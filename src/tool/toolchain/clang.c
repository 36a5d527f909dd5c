#include "tool/toolchain/clang.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/process.h"

enum { NEWEST_CLANG_SOUGHT = 40 };

// Starting clang to ask would cost a cached run more than all the rest, so the version is read from
// the real path, as in /usr/lib/llvm-14/bin/clang or bin/clang-19. Returns 0 if it is not there.
static long version_in_path(Arena *arena, const char *path) {
  const char *real = path_resolve(arena, path);
  if (!real) return 0;
  const char *mark = strrchr(path_name(real), '-');
  if (!mark && (mark = strstr(real, "/llvm-"))) mark = strchr(mark, '-');
  return mark ? strtol(mark + 1, NULL, 10) : 0;
}

static bool is_too_old(Arena *arena, const char *path) {
  long version = version_in_path(arena, path);
  return version > 0 && version < OLDEST_CLANG;
}

static const char *find_chosen(Arena *arena, const char *choice, Diag *diag) {
  bool is_version = strspn(choice, "0123456789") == strlen(choice);
  const char *name = is_version ? arena_format(arena, "clang++-%s", choice) : choice;
  const char *path = process_find(arena, name);
  if (path && !is_too_old(arena, path)) return path;
  if (path)
    diag_error(diag, "WARPLAB_CLANG names %s, but clang %d or later is needed", name, OLDEST_CLANG);
  else
    diag_error(diag, "WARPLAB_CLANG names %s, which was not found", name);
  return NULL;
}

const char *clang_find(Arena *arena, Diag *diag) {
  const char *choice = getenv("WARPLAB_CLANG");
  if (choice && *choice) return find_chosen(arena, choice, diag);
  const char *path = process_find(arena, "clang++");
  if (path && !is_too_old(arena, path)) return path;
  for (int version = NEWEST_CLANG_SOUGHT; version >= OLDEST_CLANG; version--)
    if ((path = process_find(arena, arena_format(arena, "clang++-%d", version)))) return path;
  diag_error(diag,
             "the virtual GPU needs clang %d or later, which was not found; on Debian or Ubuntu, "
             "run `sudo apt install clang`",
             OLDEST_CLANG);
  return NULL;
}

const char *clang_find_openmp(Arena *arena, Diag *diag) {
  const char *clang = clang_find(arena, diag), *real = clang ? path_resolve(arena, clang) : NULL;
  if (!real) return NULL;
  const char *path =
      path_join(arena, path_folder(arena, path_folder(arena, real)), "lib/libomp.so");
  if (file_exists(path)) return path;
  diag_error(diag,
             "OpenMP in GPU source needs clang's library; on Debian or Ubuntu, run `sudo apt "
             "install libomp-%ld-dev`",
             version_in_path(arena, clang));
  return NULL;
}

const char *clang_conda_headers(Arena *arena, const char *clang) {
  const char *prefix = path_folder(arena, path_folder(arena, clang));
  return file_is_folder(path_join(arena, prefix, "conda-meta"))
             ? path_join(arena, prefix, "include")
             : NULL;
}
