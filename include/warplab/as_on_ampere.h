// Included before a header of CCCL, which then takes the card for one with asynchronous copies and
// barriers in hardware; as_on_the_card.h follows it. On an older card a copy is over when it
// returns, so a program that does not wait for it would pass here, and fail on any newer one.
#pragma GCC system_header

#include <cuda/std/detail/__config>
#include <nv/target>

#pragma push_macro("__CUDA_ARCH__")
#pragma push_macro("_NV_TARGET_BOOL___NV_PROVIDES_SM_80")
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
#undef __CUDA_ARCH__
#undef _NV_TARGET_BOOL___NV_PROVIDES_SM_80
#define __CUDA_ARCH__ 800
#define _NV_TARGET_BOOL___NV_PROVIDES_SM_80 1
#endif
