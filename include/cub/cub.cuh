// CUB is the system's. Its texture iterators, which the virtual GPU does not support, name these
// even in a program that does not use them.
#pragma once
#pragma clang system_header

#include "../cuda_runtime.h"

namespace cub {
typedef unsigned long long cudaTextureObject_t;
enum { cudaResourceTypeLinear, cudaReadModeElementType };
struct cudaChannelFormatDesc {};
struct cudaTextureDesc {
  int readMode;
};
struct cudaResourceDesc {
  int resType;
  struct {
    struct {
      void *devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
  } res;
};
extern "C" cudaError_t cudaCreateTextureObject(cudaTextureObject_t *, const cudaResourceDesc *,
                                               const cudaTextureDesc *, const void *);
extern "C" cudaError_t cudaDestroyTextureObject(cudaTextureObject_t);
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc();
template <class T> __device__ T tex1Dfetch(cudaTextureObject_t, int);
} // namespace cub

#include_next <cub/cub.cuh>
