// What groups need to know of a warp: its width, and the masks that have a bit for each lane.
#pragma once
#pragma clang system_header

#include "../warp.h"

namespace cooperative_groups {
namespace __detail {

#ifdef __WARPLAB_WAVEFRONTS
typedef unsigned long long __bits;
enum : unsigned int { __width = __WARPLAB_LANES, __largest_tile = __width };
using __warplab_wave::__lane;
__WARPLAB_DEVICE unsigned int __count(__bits __mask) { return __popcll(__mask); }

// The lane of the mask that has this rank, or a number beyond the last.
__WARPLAB_DEVICE unsigned int __lane_ranked(__bits __mask, unsigned int __rank) {
  unsigned int __low = __popc(__mask);
  if (__rank >= __count(__mask)) return ~0u;
  return __rank < __low ? __fns(__mask, 0, __rank + 1)
                        : 32 + __fns(__mask >> 32, 0, __rank - __low + 1);
}
#else
typedef unsigned int __bits;
enum : unsigned int { __width = 32, __largest_tile = 1024 };
__WARPLAB_DEVICE unsigned int __lane() { return __nvvm_read_ptx_sreg_laneid(); }
__WARPLAB_DEVICE unsigned int __count(__bits __mask) { return __popc(__mask); }
__WARPLAB_DEVICE unsigned int __lane_ranked(__bits __mask, unsigned int __rank) {
  return __rank < 32 ? __fns(__mask, 0, __rank + 1) : ~0u;
}
#endif

__WARPLAB_DEVICE __bits __first_lanes(unsigned int __number) {
  return __number < __width ? (__bits(1) << __number) - 1 : ~__bits(0);
}

} // namespace __detail
} // namespace cooperative_groups
