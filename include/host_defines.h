// CUDA's function and variable qualifiers. Under clang's CUDA mode they are attributes; for a plain
// C or C++ compiler, which sees only host code, they vanish.
#ifndef __HOST_DEFINES_H__ // Thrust and CUB test for this spelling
#define __HOST_DEFINES_H__

#if defined(__clang__) && defined(__CUDA__)

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif

// Programs and build systems tell the compiler, and its age, by nvcc's own macros.
#if !defined(__NVCC__) && !defined(__HIPCC__)
#define __NVCC__ 1
#endif
#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
#define __CUDACC_VER_BUILD__ 0
#endif

// The annotations show src/tool/toolchain/ir/nvcc what was written, since clang infers more.
#define __host__ __attribute__((host, annotate("__host__")))
#define __device__ __attribute__((device, annotate("__device__")))
#define __global__ __attribute__((global, annotate("__global__")))
#define __constant__ __attribute__((constant, annotate("__constant__")))
#define __shared__ __attribute__((shared, annotate("__shared__")))

// Clang ignores the `managed` attribute. The runtime knows a managed variable by its section, and
// binds the device's symbol to the host's address.
#ifdef __CUDA_ARCH__
#define __managed__ __attribute__((device, annotate("__managed__")))
#else
#define __managed__ __attribute__((device, annotate("__managed__"), section("warplab_managed")))
#endif

#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))

#define __maxnreg__(count) __attribute__((annotate("__maxnreg__", count)))

// A hint about where a parameter lives, which changes no result.
#define __grid_constant__

#else

#define __host__
#define __device__
#define __global__
#define __constant__
#define __shared__
#define __managed__
#define __launch_bounds__(...)
#define __grid_constant__
#define __maxnreg__(count)

#endif

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __inline_hint__ __inline__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define __cudart_builtin__

// Calling conventions, which only Windows needs.
#define CUDARTAPI
#define CUDART_CB

#endif
