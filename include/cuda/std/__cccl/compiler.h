// CCCL learns here which compiler reads it. Programs see nvcc's and NVRTC's macros, but CCCL must
// see clang.
#pragma GCC system_header

#include "../../../cuda.h"

#define CCCL_DISABLE_NVFP8_SUPPORT
// Its ranges for profilers would do nothing, and only take time to compile.
#define CCCL_DISABLE_NVTX

#include <warplab/as_cuda.h>

#pragma push_macro("__NVCC__")
#undef __NVCC__
#pragma push_macro("__CUDACC_RTC__")
#undef __CUDACC_RTC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__CUDACC_RTC__")
#pragma pop_macro("__NVCC__")
