// Where warplab's own files are. All are found from the executable, and the build tree is laid out
// as an installation is: bin/warplab, lib/libwarplab.so, share/warplab/.
#pragma once
#include "base/arena.h"
#include "base/diag.h"

// Linked programs find src/gpu/api/stand_ins here, ahead of a card's own driver.
#define INSTALL_DRIVER_FOLDER "lib/warplab/driver"
// Thrust, CUB and libcu++: the folders thrust/, cub/, cuda/ and nv/.
#define INSTALL_CCCL_FOLDER "share/warplab/cccl"

// The folder that holds bin/, lib/ and share/.
const char *install_prefix(Arena *arena);
// The absolute path of, for instance, "share/warplab/include". It need not exist.
char *install_path(Arena *arena, const char *relative);
// The same for a file that must exist. With NULL, `diag` says that it is missing.
char *install_find(Arena *arena, const char *relative, Diag *diag);
