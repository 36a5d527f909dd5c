// The shuffles and votes without a mask, which CUDA has removed. The active lanes take part.
#pragma once

#include "warp.h"

#define __WARPLAB_REMOVED(name)                                                                    \
  __attribute__((deprecated("CUDA has removed it; use " #name                                      \
                            "_sync, with a mask of the lanes that take part")))

#define __WARPLAB_OLD_SHUFFLE(name, Lane)                                                          \
  template <class _Tp>                                                                             \
  __WARPLAB_REMOVED(name)                                                                          \
  __WARPLAB_DEVICE auto name(_Tp __value, Lane __lane, int __width = 32)->decltype(+__value) {     \
    return name##_sync(__activemask(), __value, __lane, __width);                                  \
  }

#define __WARPLAB_OLD_VOTE(name, T)                                                                \
  __WARPLAB_REMOVED(name) __WARPLAB_DEVICE T name(int __predicate) {                               \
    return name##_sync(__activemask(), __predicate);                                               \
  }

__WARPLAB_OLD_SHUFFLE(__shfl, int)
__WARPLAB_OLD_SHUFFLE(__shfl_up, unsigned int)
__WARPLAB_OLD_SHUFFLE(__shfl_down, unsigned int)
__WARPLAB_OLD_SHUFFLE(__shfl_xor, int)
__WARPLAB_OLD_VOTE(__all, int)
__WARPLAB_OLD_VOTE(__any, int)
__WARPLAB_OLD_VOTE(__ballot, unsigned int)

#undef __WARPLAB_OLD_VOTE
#undef __WARPLAB_OLD_SHUFFLE
#undef __WARPLAB_REMOVED
