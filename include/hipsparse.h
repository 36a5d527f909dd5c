// The place that this header had before ROCm 6.
#include "hipsparse/hipsparse.h"
