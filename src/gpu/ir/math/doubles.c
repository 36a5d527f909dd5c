// The vector functions for doubles.
#define REAL_IS_DOUBLE
#define VECTOR_SYMBOL(name) "__warplab_" #name
#define VECTOR_FIND math_find_doubles
#include "gpu/ir/math/vectors.h"
