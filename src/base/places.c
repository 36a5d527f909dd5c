#include "base/places.h"

#include <dlfcn.h>
#include <stdlib.h>

#include "base/file.h"

const char *cache_usual_folder(Arena *arena) {
  const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
  if (base && *base == '/') return path_join(arena, base, "warplab");
  return home && *home == '/' ? path_join(arena, home, ".cache/warplab") : NULL;
}

const char *command_beside_library(Arena *arena) {
  Dl_info own;
  const char *path = dladdr((void *)command_beside_library, &own) ? own.dli_fname : "";
  return path_join(arena, path_folder(arena, path), "../bin/warplab");
}
