// CUDA's driver API. Valid C, so that the driver itself is compiled against it.
#ifndef __cuda_cuda_h__ // sample helpers test for this spelling
#define __cuda_cuda_h__

#include <stdint.h>
#include <stdlib.h>

#include "warplab/driver/attributes.h"
#include "warplab/driver/texture_types.h"

#define CUDA_VERSION 13000

// Calling conventions, which only Windows needs.
#define CUDAAPI
#define CUDA_CB

// Findings locate a call by its return address, so each call must keep one of its own.
#ifdef __clang__
#define WARPLAB_DRIVER_API __attribute__((visibility("default"), not_tail_called, nomerge))
#else
#define WARPLAB_DRIVER_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

#include "warplab/driver/calls.def"

#define WARPLAB_TWIN(name, needs, parameters, call) WARPLAB_DRIVER_API CUresult name parameters;
#include "warplab/driver/twins.def"
#undef WARPLAB_TWIN

#define WARPLAB_REFUSED(name, feature, parameters) WARPLAB_DRIVER_API CUresult name parameters;
#include "warplab/driver/refused.def"
#undef WARPLAB_REFUSED

#ifdef __cplusplus
}
#endif

// These calls have changed their parameters, and both forms compile. The number of arguments tells
// which is meant.
#ifndef WARPLAB_DEFINES_DRIVER
#define WARPLAB_SIXTH(a, b, c, d, e, sixth, ...) sixth
#define cuCtxCreate(...) WARPLAB_SIXTH(__VA_ARGS__, , cuCtxCreate_v4, cuCtxCreate, )(__VA_ARGS__)
#define cuGetProcAddress(...)                                                                      \
  WARPLAB_SIXTH(__VA_ARGS__, cuGetProcAddress_v2, cuGetProcAddress, )(__VA_ARGS__)
#define cuMemPrefetchAsync(...)                                                                    \
  WARPLAB_SIXTH(__VA_ARGS__, cuMemPrefetchAsync_v2, cuMemPrefetchAsync, )(__VA_ARGS__)
#define cuGraphInstantiate(...)                                                                    \
  WARPLAB_SIXTH(__VA_ARGS__, cuGraphInstantiate_v2, , cuGraphInstantiateWithFlags, )(__VA_ARGS__)
#ifdef __cplusplus
extern "C++" __attribute__((always_inline)) inline CUresult
cuMemAdvise(CUdeviceptr address, size_t bytes, CUmem_advise advice, CUmemLocation location) {
  return cuMemAdvise_v2(address, bytes, advice, location);
}
#else
#define cuMemAdvise cuMemAdvise_v2
#endif
#endif

#endif
