// A linked program comes in, and an error goes out if a kernel needs a device function or variable
// that no file defines. The host's linker cannot tell, since the runtime links device code.
#pragma once
#include "base/strings.h"

// NULL if nothing is missing. The shared libraries among `linked` may define it too.
const char *device_link_check(Arena *arena, const char *executable, const Strings *linked);
