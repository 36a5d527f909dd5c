// Arrays of 16-bit floats, which OpenCL reads and writes through functions.
#pragma once

#ifdef __CUDACC__
#include <cuda_fp16.h>
#define vload_half(i, array) __half2float((array)[i])
#define vstore_half(value, i, array) ((array)[i] = __float2half(value))
#endif
