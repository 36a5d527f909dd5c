// A kernel's PTX, with the functions that it calls, to code for the interpreter.
#pragma once
#include "gpu/engine/link.h"

// The kernel lives in `arena`. NULL if it needs something unsupported, which `diag` then names.
const Kernel *decode_kernel(Arena *arena, LinkedFunction kernel, Diag *diag);
