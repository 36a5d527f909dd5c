// What a CUDA program needs under hipcc besides the table of names, which the build puts above.
#define CUDART_CB

#if defined(__cplusplus) && !defined(__WARPLAB_HIP_SOURCE)
#include "cuda_warps.h"

// The host hears of the same 32 lanes as the kernels have. The member has the name that
// cuda_warp_names.h gives to `warpSize`.
#undef cudaDeviceProp
struct cudaDeviceProp : hipDeviceProp_t {
  int __warplab_warpSize = 32;
};

#undef cudaDeviceGetAttribute
inline hipError_t cudaDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device) {
  hipError_t error = hipDeviceGetAttribute(value, attribute, device);
  if (error == hipSuccess && attribute == hipDeviceAttributeWarpSize) *value = 32;
  return error;
}

#include "cuda_warp_names.h"
#endif

// HIP has only the five arguments of CUDA 10 and 11. CUDA 12 takes flags in place of the last
// three, and in C++ they may be left out.
#undef cudaGraphInstantiate
#define WARPLAB_SIXTH(a, b, c, d, e, sixth, ...) sixth
#define WARPLAB_INSTANTIATE(exec, graph) hipGraphInstantiate(exec, graph, NULL, NULL, 0)
#define cudaGraphInstantiate(...)                                                                  \
  WARPLAB_SIXTH(__VA_ARGS__, hipGraphInstantiate, hipGraphInstantiate,                             \
                hipGraphInstantiateWithFlags, WARPLAB_INSTANTIATE, hipGraphInstantiate, )          \
  (__VA_ARGS__)
