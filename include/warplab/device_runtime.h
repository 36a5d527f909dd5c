// Calls of the runtime for device code, which the virtual GPU lacks. Thrust and CUB name them on
// paths that they take only when a kernel launches another.
#pragma once
#include "../driver_types.h"

extern "C" {
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
__device__ cudaError_t cudaLaunchDevice(void *func, void *parameters, dim3 grid, dim3 block,
                                        unsigned sharedMem, cudaStream_t stream);
__host__ __device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance(void);
}
