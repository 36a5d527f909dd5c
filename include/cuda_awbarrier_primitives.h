// Barriers in shared memory at which arriving and waiting are separate steps.
#pragma once
#pragma GCC system_header

#include <stdint.h>

#include "cuda_runtime.h"

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#if defined(__clang__) && defined(__CUDA__)
__WARPLAB_DEVICE uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }

__WARPLAB_DEVICE void __mbarrier_init(__mbarrier_t *__barrier, uint32_t __count) {
  asm volatile("mbarrier.init.b64 [%0], %1;" : : "l"(__barrier), "r"(__count) : "memory");
}

__WARPLAB_DEVICE void __mbarrier_inval(__mbarrier_t *__barrier) {
  asm volatile("mbarrier.inval.b64 [%0];" : : "l"(__barrier) : "memory");
}

#define __WARPLAB_ARRIVE(name, action)                                                             \
  __WARPLAB_DEVICE __mbarrier_token_t name(__mbarrier_t *__barrier) {                              \
    __mbarrier_token_t __token;                                                                    \
    asm volatile("mbarrier." action ".b64 %0, [%1];" : "=l"(__token) : "l"(__barrier) : "memory"); \
    return __token;                                                                                \
  }
__WARPLAB_ARRIVE(__mbarrier_arrive, "arrive")
__WARPLAB_ARRIVE(__mbarrier_arrive_and_drop, "arrive_drop")
#undef __WARPLAB_ARRIVE

// The try_wait forms may give up at any time before their limit, and here they do so at once.
#define __WARPLAB_TEST(suffix, modifier, T, operand)                                               \
  __WARPLAB_DEVICE bool __mbarrier_test_wait##suffix(__mbarrier_t *__barrier, T __phase) {         \
    unsigned int __is_over;                                                                        \
    asm volatile("{ .reg .pred p; mbarrier.test_wait" modifier ".b64 p, [%1], %2; "                \
                 "selp.u32 %0, 1, 0, p; }"                                                         \
                 : "=r"(__is_over)                                                                 \
                 : "l"(__barrier), operand                                                         \
                 : "memory");                                                                      \
    return __is_over;                                                                              \
  }                                                                                                \
  __WARPLAB_DEVICE bool __mbarrier_try_wait##suffix(__mbarrier_t *__barrier, T __phase,            \
                                                    uint32_t) {                                    \
    return __mbarrier_test_wait##suffix(__barrier, __phase);                                       \
  }
__WARPLAB_TEST(, "", __mbarrier_token_t, "l"(__phase))
__WARPLAB_TEST(_parity, ".parity", bool, "r"((unsigned int)__phase))
#undef __WARPLAB_TEST

__WARPLAB_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t __token) {
  uint32_t __count;
  asm("mbarrier.pending_count.b64 %0, %1;" : "=r"(__count) : "l"(__token));
  return __count;
}
#endif
