// Block barriers, and memory fences.
#pragma once

#include "device_defines.h"

// The optimizer would merge the barriers of an `if` and its `else` into one, and hide that bug. So
// each barrier's text carries its place in the source, as a comment.
#define __WARPLAB_PLACE (__builtin_LINE() * 1000ull + __builtin_COLUMN())

template <unsigned long long __place> __WARPLAB_DEVICE void __warplab_syncthreads() {
  asm volatile("bar.sync 0; // %0" : : "n"(__place) : "memory");
}

#define __WARPLAB_REDUCING_BARRIER(name, instructions)                                             \
  template <unsigned long long __place> __WARPLAB_DEVICE int name(int __predicate) {               \
    int __result;                                                                                  \
    asm volatile("{ .reg .pred %%vote; setp.ne.u32 %%vote, %1, 0; " instructions " } // %2"        \
                 : "=r"(__result)                                                                  \
                 : "r"(__predicate), "n"(__place)                                                  \
                 : "memory");                                                                      \
    return __result;                                                                               \
  }
__WARPLAB_REDUCING_BARRIER(__warplab_syncthreads_count, "bar.red.popc.u32 %0, 0, %%vote;")
__WARPLAB_REDUCING_BARRIER(__warplab_syncthreads_and,
                           "bar.red.and.pred %%vote, 0, %%vote; selp.u32 %0, 1, 0, %%vote;")
__WARPLAB_REDUCING_BARRIER(__warplab_syncthreads_or,
                           "bar.red.or.pred %%vote, 0, %%vote; selp.u32 %0, 1, 0, %%vote;")
#undef __WARPLAB_REDUCING_BARRIER

#define __syncthreads() __warplab_syncthreads<__WARPLAB_PLACE>()
#define __syncthreads_count(...) __warplab_syncthreads_count<__WARPLAB_PLACE>(__VA_ARGS__)
#define __syncthreads_and(...) __warplab_syncthreads_and<__WARPLAB_PLACE>(__VA_ARGS__)
#define __syncthreads_or(...) __warplab_syncthreads_or<__WARPLAB_PLACE>(__VA_ARGS__)

__WARPLAB_DEVICE void __barrier_sync(unsigned int __number) {
  asm volatile("barrier.sync %0;" : : "r"(__number) : "memory");
}
__WARPLAB_DEVICE void __barrier_sync_count(unsigned int __number, unsigned int __threads) {
  asm volatile("barrier.sync %0, %1;" : : "r"(__number), "r"(__threads) : "memory");
}

__WARPLAB_DEVICE void __threadfence_block() { asm volatile("membar.cta;" : : : "memory"); }
__WARPLAB_DEVICE void __threadfence() { asm volatile("membar.gl;" : : : "memory"); }
__WARPLAB_DEVICE void __threadfence_system() { asm volatile("membar.sys;" : : : "memory"); }

// A kernel starts only when those before it in its stream have ended, so these have nothing to do.
__WARPLAB_DEVICE void cudaGridDependencySynchronize() {}
__WARPLAB_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {}
