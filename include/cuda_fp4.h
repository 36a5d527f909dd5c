// CCCL asks whether this header exists, and must not find a toolkit's. Including it is refused.
#include <unsupported/cuda_fp4.h>
