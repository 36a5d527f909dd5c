// Where warplab's own files are. All are found from the executable, and the build tree is laid out
// as an installation is: bin/warplab, lib/libwarplab.so, share/warplab/.
#pragma once
#include "base/arena.h"

// The absolute path of, for instance, "share/warplab/include". It need not exist.
char *install_path(Arena *arena, const char *relative);
