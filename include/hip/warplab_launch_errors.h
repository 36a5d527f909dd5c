// On a real NVIDIA card, CUDA 13 calls a bad launch shape an invalid value, where HIP calls it an
// invalid configuration. To tell it from other invalid values, each <<<...>>> is sent through a
// function that looks at the shape on its way to the toolkit.
#pragma once
#include "warplab_names.h"

#ifndef __CUDA_ARCH__
inline bool &__warplab_saw_bad_shape() {
  static __thread bool seen;
  return seen;
}

extern "C" {
unsigned __warplab_toolkit_push(dim3, dim3, size_t,
                                cudaStream_t) __asm__("__cudaPushCallConfiguration");
__host__ __device__ unsigned __cudaPushCallConfiguration(dim3, dim3, size_t,
                                                         cudaStream_t) __asm__("__warplab_push");

__attribute__((weak)) unsigned __warplab_push(dim3 grid, dim3 block, size_t shared_bytes,
                                              cudaStream_t stream) {
  unsigned long long threads = 1ULL * block.x * block.y * block.z;
  bool bad_block = threads == 0 || threads > 1024 || block.z > 64;
  bool bad_grid = grid.x - 1 >= 0x7fffffff || grid.y - 1 >= 65535 || grid.z - 1 >= 65535;
  if (bad_block || bad_grid) __warplab_saw_bad_shape() = true;
  return __warplab_toolkit_push(grid, block, shared_bytes, stream);
}
}
#endif

static inline hipError_t __warplab_hip_error(cudaError_t error, bool forget) {
#ifndef __CUDA_ARCH__
  if (error == cudaErrorInvalidValue && __warplab_saw_bad_shape())
    error = cudaErrorInvalidConfiguration;
  if (forget) __warplab_saw_bad_shape() = false;
#endif
  return error;
}

#undef hipGetLastError
static inline hipError_t hipGetLastError() { return __warplab_hip_error(cudaGetLastError(), true); }

#undef hipPeekAtLastError
static inline hipError_t hipPeekAtLastError() {
  return __warplab_hip_error(cudaPeekAtLastError(), false);
}
