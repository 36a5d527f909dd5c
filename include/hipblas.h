// The place that this header had before ROCm 6.
#include "hipblas/hipblas.h"
