// C++ symbol names to the names that users wrote.
#pragma once
#include "base/arena.h"

// A function's name without return type or parameters: "_Z4scanILi4EEvPf" gives "scan<4>".
// A name that is not mangled comes back as it is.
const char *demangle_function(Arena *arena, const char *symbol);
// A variable's own name, without the function that holds it: "_ZZ6matmulPfE4tile" gives "tile".
const char *demangle_variable(Arena *arena, const char *symbol);
