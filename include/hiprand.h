// Where ROCm 5 had it.
#include "hiprand/hiprand.h"
