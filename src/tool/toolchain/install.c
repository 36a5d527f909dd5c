#include "tool/toolchain/install.h"

#include "base/file.h"

char *install_path(Arena *arena, const char *relative) {
  const char *executable = path_resolve(arena, "/proc/self/exe");
  const char *prefix = executable ? path_folder(arena, path_folder(arena, executable)) : "/usr";
  return path_join(arena, prefix, relative);
}

char *install_find(Arena *arena, const char *relative, Diag *diag) {
  char *path = install_path(arena, relative);
  if (file_exists(path)) return path;
  diag_error(diag, "%s is missing; build or install warplab again", path);
  return NULL;
}
