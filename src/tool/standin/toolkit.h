// The folder that stands in for a vendor's toolkit, and the environment that leads builds to it:
//
//   bin/      nvcc, hipcc and the other stand-ins, each a script that calls warplab
//   host/     gcc, g++ and their kin, and make, which keep the real ones from a real toolkit
//   include/  warplab's headers
//   lib64/    libcudart.so and the rest, each a linker script that names libwarplab
//   card/     the hipcc of `exec --gpu real` on an NVIDIA card, and its headers
#pragma once
#include <stdbool.h>

#include "base/strings.h"

#define TOOLKIT "lib/warplab/toolkit"

// The absolute path of, for instance, "bin/nvcc"; of the toolkit itself for "".
const char *toolkit_path(Arena *arena, const char *relative);

// The "NAME=value" entries that put the toolkit first, ending in NULL.
const char **toolkit_environment(Arena *arena);
bool toolkit_sets(const char *variable);

// Takes any warplab's toolkit out of this process's environment, so that it finds the real tools.
// Call it before there are threads.
void toolkit_leave(void);
