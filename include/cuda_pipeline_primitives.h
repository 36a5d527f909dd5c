// Asynchronous copies from global to shared memory, in groups that a thread commits and waits for.
#pragma once
#pragma GCC system_header

#include "cuda_awbarrier_primitives.h"

#if defined(__clang__) && defined(__CUDA__)
// `__size` is 4, 8 or 16, and the last `__zeros` of those bytes are not read.
__WARPLAB_DEVICE void __pipeline_memcpy_async(void *__restrict__ __to,
                                              const void *__restrict__ __from, size_t __size,
                                              size_t __zeros = 0) {
  unsigned int __shared = (unsigned int)__cvta_generic_to_shared(__to);
#define __WARPLAB_COPY(bytes)                                                                      \
  case bytes:                                                                                      \
    if (__builtin_constant_p(__zeros) && __zeros == 0)                                             \
      asm volatile("cp.async.ca.shared.global [%0], [%1], " #bytes ";"                             \
                   :                                                                               \
                   : "r"(__shared), "l"(__from)                                                    \
                   : "memory");                                                                    \
    else                                                                                           \
      asm volatile("cp.async.ca.shared.global [%0], [%1], " #bytes ", %2;"                         \
                   :                                                                               \
                   : "r"(__shared), "l"(__from), "r"((unsigned int)(bytes - __zeros))              \
                   : "memory");                                                                    \
    break;
  switch (__size) {
    __WARPLAB_COPY(4)
    __WARPLAB_COPY(8)
    __WARPLAB_COPY(16)
  default:
    __assert_fail("the size of an asynchronous copy is 4, 8 or 16", "cuda_pipeline.h", 0,
                  "__pipeline_memcpy_async");
  }
#undef __WARPLAB_COPY
}

__WARPLAB_DEVICE void __pipeline_commit() { asm volatile("cp.async.commit_group;" : : : "memory"); }

// The instruction takes only a constant. Beyond 8 this waits for more than it must, as CUDA may.
__WARPLAB_DEVICE void __pipeline_wait_prior(size_t __groups) {
#define __WARPLAB_WAIT(groups)                                                                     \
  case groups: asm volatile("cp.async.wait_group " #groups ";" : : : "memory"); break;
  switch (__groups < 8 ? __groups : 8) {
    __WARPLAB_WAIT(0)
    __WARPLAB_WAIT(1)
    __WARPLAB_WAIT(2)
    __WARPLAB_WAIT(3)
    __WARPLAB_WAIT(4)
    __WARPLAB_WAIT(5)
    __WARPLAB_WAIT(6)
    __WARPLAB_WAIT(7)
    __WARPLAB_WAIT(8)
  }
#undef __WARPLAB_WAIT
}

// The barrier's phase does not end before the thread's copies so far have.
__WARPLAB_DEVICE void __pipeline_arrive_on(__mbarrier_t *__barrier) {
  asm volatile("cp.async.mbarrier.arrive.b64 [%0];" : : "l"(__barrier) : "memory");
}
#endif
