// The vector functions for floats.
#define VECTOR_SYMBOL(name) "__warplab_" #name "f"
#define VECTOR_FIND math_find_floats
#include "gpu/ir/math/vectors.h"
