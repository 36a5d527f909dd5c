// Included before and again after a header of libcu++. In between, the library sees a card without
// `mbarrier`, and no shared address. So it builds its barriers from atomics, at which every thread
// arrives for itself, and whose order the race checker can follow.
#ifndef __WARPLAB_LEAVING
#include <cuda/atomic>
#include <nv/target>
#pragma push_macro("__CUDA_ARCH__")
#pragma push_macro("__isShared")
#pragma push_macro("NV_PROVIDES_SM_80")
#ifdef __CUDA_ARCH__
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 700
#endif
#undef __isShared
#define __isShared(address) false
#undef NV_PROVIDES_SM_80
#define NV_PROVIDES_SM_80 NV_NO_TARGET
#else
#undef __WARPLAB_LEAVING
#pragma pop_macro("NV_PROVIDES_SM_80")
#pragma pop_macro("__isShared")
#pragma pop_macro("__CUDA_ARCH__")
#endif
