#include "tool/toolchain/clang.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/process.h"
#include "tool/toolchain/install.h"

enum { OLDEST_CLANG = 19 };

// Starting clang to ask would cost a cached run more than all the rest, so the version is read from
// the real path, as in /usr/lib/llvm-19/bin/clang or bin/clang-19. It is 0 if it is not there.
static long version_in_path(Arena *arena, const char *clang) {
  const char *real = path_resolve(arena, clang);
  const char *mark = real ? strrchr(path_name(real), '-') : NULL;
  if (!mark && real && (mark = strstr(real, "/llvm-"))) mark = strchr(mark, '-');
  return mark ? strtol(mark + 1, NULL, 10) : 0;
}

static long version_of(Arena *arena, const char *clang) {
  long version = version_in_path(arena, clang);
  const char *said = version > 0 ? NULL : process_output(arena, STRINGS(clang, "-dumpversion"));
  return said ? strtol(said, NULL, 10) : version;
}

static const char *find_chosen(Arena *arena, const char *choice, Diag *diag) {
  bool is_version = strspn(choice, "0123456789") == strlen(choice);
  const char *name = is_version ? arena_format(arena, "clang++-%s", choice) : choice;
  const char *path = process_find(arena, name);
  if (!path) diag_error(diag, "WARPLAB_CLANG names %s, which was not found", name);
  return path;
}

// A copy of warplab may be on another machine than the one that built it.
static const char *find_default(Arena *arena, const char *as_built, const char *command,
                                const char *package, Diag *diag) {
  const char *path = process_find(arena, as_built);
  if (!path && !(path = process_find(arena, command)))
    diag_error(diag,
               "the virtual GPU needs %s, which was not found; on Debian or Ubuntu, run `sudo apt "
               "install %s`, or else build warplab here with scripts/setup",
               command, package);
  return path;
}

const char *clang_find(Arena *arena, Diag *diag) {
  const char *choice = getenv("WARPLAB_CLANG");
  if (choice && *choice) return find_chosen(arena, choice, diag);
  return find_default(arena, DEFAULT_CLANG, arena_format(arena, "clang++-%d", DEFAULT_VERSION),
                      arena_format(arena, "clang-%d", DEFAULT_VERSION), diag);
}

const char *clang_find_linker(Arena *arena, Diag *diag) {
  return find_default(arena, GXX, "g++", "g++", diag);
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
             version_of(arena, clang));
  return NULL;
}

const char *clang_find_plugin(Arena *arena, const char *clang, Diag *diag) {
  long version = version_of(arena, clang);
  const char *name = arena_format(arena, "lib/warplab/rewrite-%ld.so", version);
  if (version == DEFAULT_VERSION || file_exists(install_path(arena, name)))
    return install_find(arena, name, diag);
  if (version <= 0)
    diag_error(diag, "%s does not run as a clang", clang);
  else if (version < OLDEST_CLANG)
    diag_error(diag, "%s is clang %ld, but clang %d or later is needed", clang, version,
               OLDEST_CLANG);
  else
    diag_error(diag,
               "%s is clang %ld, and this warplab was not built for it. Use clang %d, or install "
               "LLVM %ld's headers (llvm-%ld-dev) and build warplab again with scripts/setup",
               clang, version, DEFAULT_VERSION, version, version);
  return NULL;
}

// NULL if the tool is in no conda environment.
static const char *environment_of(Arena *arena, const char *tool) {
  const char *prefix = path_folder(arena, path_folder(arena, tool));
  return file_is_folder(path_join(arena, prefix, "conda-meta")) ? prefix : NULL;
}

void clang_activate_environment(Arena *arena) {
  const char *prefix = environment_of(arena, GXX), *path = getenv("PATH");
  const char *folder = prefix ? path_join(arena, prefix, "bin") : NULL;
  if (folder && path && !strstr(path, folder))
    setenv("PATH", arena_format(arena, "%s:%s", folder, path), 1);
}

void clang_add_system_flags(Arena *arena, const char *clang, Strings *command) {
  if (file_is_folder(GCC_FOLDER))
    STRINGS_ADD(arena, command, TARGET_FLAGS, ("--gcc-install-dir=" GCC_FOLDER));
  // Clang does not search its own conda environment.
  const char *prefix = environment_of(arena, clang);
  if (prefix) STRINGS_ADD(arena, command, "-idirafter", path_join(arena, prefix, "include"));
}
