// HIP's runtime API and kernel language, over CUDA's. Warps have 32 lanes.
#pragma once
#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "hip_runtime_api.h"
#include "hip_vector_types.h"

#ifdef __CUDACC__

#ifndef __HIPCC__
#define __HIPCC__ 1
#endif
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define hipLaunchKernelGGL(kernel, grid, block, shared_bytes, stream, ...)                         \
  do {                                                                                             \
    kernel<<<(grid), (block), (shared_bytes), (stream)>>>(__VA_ARGS__);                            \
  } while (0)

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

// HIP's shuffles and votes take no mask: the lanes that are active take part.
#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)
#define __any(...) __any_sync(__activemask(), __VA_ARGS__)
#define __all(...) __all_sync(__activemask(), __VA_ARGS__)
#define __ballot(...) ((unsigned long long)__ballot_sync(__activemask(), __VA_ARGS__))

#define unsafeAtomicAdd atomicAdd
#define safeAtomicAdd atomicAdd

#ifdef __clang__
#define WARPLAB_HIP_DEVICE static __device__ __inline__ __attribute__((always_inline, nodebug))
#else
#define WARPLAB_HIP_DEVICE static __device__ __forceinline__
#endif

WARPLAB_HIP_DEVICE unsigned __lane_id() {
  unsigned lane;
  __asm__("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

WARPLAB_HIP_DEVICE unsigned __bitextract_u32(unsigned value, unsigned offset, unsigned width) {
  return (value >> (offset & 31)) & ((1U << (width & 31)) - 1);
}

WARPLAB_HIP_DEVICE unsigned long long __bitextract_u64(unsigned long long value, unsigned offset,
                                                       unsigned width) {
  return (value >> (offset & 63)) & ((1ULL << (width & 63)) - 1);
}

#undef WARPLAB_HIP_DEVICE
#endif
