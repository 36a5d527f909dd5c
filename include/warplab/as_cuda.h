// Gives a HIP source for AMD's devices the macros that cuda_runtime.h took from it, since CCCL
// cannot do without them.
#if defined(__WARPLAB_AMD) && !defined(__CUDACC__)
#define __CUDACC__ 1
#ifdef __HIP_DEVICE_COMPILE__
#define __CUDA_ARCH__ __CUDA_ARCH_LIST__
#endif
#endif
