// Programs include this by habit.
#include "curand_kernel.h"
