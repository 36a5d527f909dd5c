#include "tool/toolchain/install.h"

#include "base/file.h"

const char *install_prefix(Arena *arena) {
  const char *executable = path_resolve(arena, "/proc/self/exe");
  return executable ? path_folder(arena, path_folder(arena, executable)) : "/usr";
}

char *install_path(Arena *arena, const char *relative) {
  return path_join(arena, install_prefix(arena), relative);
}

char *install_find(Arena *arena, const char *relative, Diag *diag) {
  char *path = install_path(arena, relative);
  if (file_exists(path)) return path;
  diag_error(diag, "%s is missing; build or install warplab again", path);
  return NULL;
}
