#include "tool/standin/toolkit.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "tool/toolchain/install.h"

static const struct {
  const char *name, *path;
  bool is_list; // the path goes before what is there
} variables[] = {
    {"PATH", "host", true},
    {"PATH", "bin", true},
    // For a compiler that is called by another name or by its path.
    {"C_INCLUDE_PATH", "include", true},
    {"CPLUS_INCLUDE_PATH", "cccl", true},
    {"CPLUS_INCLUDE_PATH", "include", true},
    {"LIBRARY_PATH", "lib64", true},
    // For a program that opens libcuda by name, as Python's packages do.
    {"LD_LIBRARY_PATH", "../driver", true},
    {"CMAKE_PREFIX_PATH", "", true},
    {"CUDA_HOME", "", false},
    {"CUDA_PATH", "", false},
    {"CUDA_ROOT", "", false},
    {"CUDA_INSTALL_PATH", "", false},
    {"CUDAToolkit_ROOT", "", false},
    {"CUDACXX", "bin/nvcc", false},
    {"HIP_PATH", "", false},
    {"ROCM_PATH", "", false},
    {"HIPCXX", "bin/amdclang++", false}, // CMake will not take a compiler called hipcc
};

const char *toolkit_path(Arena *arena, const char *relative) {
  const char *root = install_path(arena, TOOLKIT);
  return *relative ? path_join(arena, root, relative) : root;
}

// The variable's list without the entries that are in a toolkit. NULL if that leaves none.
static const char *outside_toolkit(Arena *arena, const char *name) {
  Strings entries = {0};
  strings_split(arena, &entries, getenv(name), ":");
  const char *kept = NULL;
  for (const char **entry = entries.items; entry && *entry; entry++)
    if (!strstr(*entry, "/" TOOLKIT))
      kept = kept ? arena_format(arena, "%s:%s", kept, *entry) : *entry;
  return kept;
}

const char **toolkit_environment(Arena *arena) {
  Strings entries = {0};
  const char *value = NULL;
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *name = variables[i].name, *path = toolkit_path(arena, variables[i].path);
    if (i && !strcmp(name, variables[i - 1].name))
      entries.count--;
    else
      value = variables[i].is_list ? outside_toolkit(arena, name) : NULL;
    if (!value && !strcmp(name, "PATH")) value = "/usr/bin:/bin";
    value = value && *value ? arena_format(arena, "%s:%s", path, value) : path;
    strings_add(arena, &entries, arena_format(arena, "%s=%s", name, value));
  }
  return entries.items;
}

bool toolkit_sets(const char *variable) {
  for (size_t i = 0; i < COUNT_OF(variables); i++)
    if (!strcmp(variables[i].name, variable)) return true;
  return false;
}

void toolkit_leave(void) {
  Arena arena = {0};
  for (size_t i = 0; i < COUNT_OF(variables); i++) {
    const char *name = variables[i].name, *kept = outside_toolkit(&arena, name);
    if (kept)
      setenv(name, kept, 1);
    else
      unsetenv(name);
  }
  arena_free(&arena);
}
