// The calls and constants that CUDA's runtime once had. Each warns, and names today's form.
#pragma once
#include "../cuda_runtime_api.h"

#define WARPLAB_RENAMED(name, today, parameters, arguments)                                        \
  WARPLAB_REMOVED(#today) static WARPLAB_WRAPPER cudaError_t name parameters {                     \
    return today arguments;                                                                        \
  }
WARPLAB_RENAMED(cudaThreadSynchronize, cudaDeviceSynchronize, (void), ())
WARPLAB_RENAMED(cudaThreadExit, cudaDeviceReset, (void), ())
WARPLAB_RENAMED(cudaThreadSetLimit, cudaDeviceSetLimit, (cudaLimit limit, size_t value),
                (limit, value))
WARPLAB_RENAMED(cudaThreadGetLimit, cudaDeviceGetLimit, (size_t * value, cudaLimit limit),
                (value, limit))
WARPLAB_RENAMED(cudaThreadSetCacheConfig, cudaDeviceSetCacheConfig, (cudaFuncCache config),
                (config))
WARPLAB_RENAMED(cudaThreadGetCacheConfig, cudaDeviceGetCacheConfig, (cudaFuncCache * config),
                (config))
#undef WARPLAB_RENAMED
