// The functions of the math library that work on whole vectors. In: a symbol. Out: its function for
// this processor, or NULL.
#pragma once
#include "gpu/ir/math_library.h"

const MathFunction *math_find_floats(const char *symbol);
const MathFunction *math_find_doubles(const char *symbol);
