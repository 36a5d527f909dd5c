#include "toolchain/install.h"

#include "base/file.h"

char *install_path(Arena *arena, const char *relative) {
  const char *executable = path_resolve(arena, "/proc/self/exe");
  const char *prefix = executable ? path_folder(arena, path_folder(arena, executable)) : "/usr";
  return path_join(arena, prefix, relative);
}
