// HIP's shuffles, votes, matches and reductions on AMD's devices, as in ROCm 7.0. A mask has 64
// bits whatever the width. Without one, the active lanes take part. `.wave` is the virtual GPU's
// own.
#pragma once

#include "warp.h"

// It can size an array, as it could until ROCm 7.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++17-extensions"
inline constexpr __device__ int warpSize = __WARPLAB_LANES;
#pragma clang diagnostic pop

namespace __warplab_wave {

typedef unsigned long long __lanes;

// In the place of a mask.
struct __active {};

template <class _Mask, class _Result>
using __if_wide =
    typename std::enable_if<std::is_integral<_Mask>::value && sizeof(_Mask) == 8, _Result>::type;

// What a shuffle gives: small integers are promoted, and of structs only the halves may travel.
template <class _Tp, bool = std::is_scalar<_Tp>::value> struct __carried {
  static_assert(sizeof(_Tp) <= 4, "HIP shuffles only numbers; shuffle each member by itself");
  typedef _Tp type;
};
template <class _Tp> struct __carried<_Tp, true> { typedef decltype(+_Tp()) type; };
template <class _Tp> using __moved = typename __carried<_Tp>::type;

__WARPLAB_DEVICE __lanes __checked(__lanes __mask) {
  if (__WARPLAB_LANES == 32 && __builtin_constant_p(__mask) && __mask == 0xffffffffu)
    asm volatile("check.mask.u32 0, 0;");
  return __mask;
}

// The instruction's last operand holds the mask of a segment's lane bits above bit 8, and below it
// the `limit`: the furthest lane of a segment that this mode may read.
#define __WARPLAB_MODE(mode, limit)                                                                \
  struct __##mode {                                                                                \
    static __device__ __WARPLAB_INLINE int __clamp(int __width) {                                  \
      __warplab_check_width(__width, warpSize);                                                    \
      return (warpSize - __width) << 8 | (limit);                                                  \
    }                                                                                              \
    __WARPLAB_DEVICE void __move(__active, int &__word, int __by, int __width) {                   \
      asm volatile("shfl.wave." #mode ".b32 %0, %0, %1, %2;"                                       \
                   : "+r"(__word)                                                                  \
                   : "r"(__by), "r"(__clamp(__width))                                              \
                   : "memory");                                                                    \
    }                                                                                              \
    __WARPLAB_DEVICE void __move(__lanes __mask, int &__word, int __by, int __width) {             \
      asm volatile("shfl.wave." #mode ".b32 %0, %0, %1, %2, %3;"                                   \
                   : "+r"(__word)                                                                  \
                   : "r"(__by), "r"(__clamp(__width)), "l"(__checked(__mask))                      \
                   : "memory");                                                                    \
    }                                                                                              \
  };
__WARPLAB_MODE(idx, warpSize - 1)
__WARPLAB_MODE(up, 0)
__WARPLAB_MODE(down, warpSize - 1)
__WARPLAB_MODE(bfly, warpSize - 1)
#undef __WARPLAB_MODE

// A distance beyond the wavefront leaves each lane its own value, where PTX's would wrap.
template <class _Mode, class _Mask, class _Tp>
__WARPLAB_DEVICE _Tp __shuffle(_Mask __mask, _Tp __value, unsigned int __by, int __width) {
  if (!std::is_same<_Mode, __idx>::value && __by >= warpSize) __by = 0;
  int __words[(sizeof(_Tp) + 3) / 4] = {};
  __builtin_memcpy(__words, (const void *)__builtin_addressof(__value), sizeof(_Tp));
#pragma unroll
  for (int &__word : __words) _Mode::__move(__mask, __word, __by, __width);
  __builtin_memcpy((void *)__builtin_addressof(__value), __words, sizeof(_Tp));
  return __value;
}

} // namespace __warplab_wave

#define __WARPLAB_SHUFFLE(name, mode, Lane)                                                        \
  template <class _Tp>                                                                             \
  __WARPLAB_DEVICE __warplab_wave::__moved<_Tp> name(_Tp __value, Lane __lane,                     \
                                                     int __width = warpSize) {                     \
    using namespace __warplab_wave;                                                                \
    return __shuffle<mode>(__active(), __moved<_Tp>(__value), __lane, __width);                    \
  }                                                                                                \
  template <class _Mask, class _Tp, __warplab_wave::__if_wide<_Mask, int> = 0>                     \
  __WARPLAB_DEVICE __warplab_wave::__moved<_Tp> name##_sync(_Mask __mask, _Tp __value,             \
                                                            Lane __lane, int __width = warpSize) { \
    using namespace __warplab_wave;                                                                \
    return __shuffle<mode>(__lanes(__mask), __moved<_Tp>(__value), __lane, __width);               \
  }
__WARPLAB_SHUFFLE(__shfl, __idx, int)
__WARPLAB_SHUFFLE(__shfl_up, __up, unsigned int)
__WARPLAB_SHUFFLE(__shfl_down, __down, unsigned int)
__WARPLAB_SHUFFLE(__shfl_xor, __bfly, int)
#undef __WARPLAB_SHUFFLE

#define __WARPLAB_WITH_MASK(Result)                                                                \
  template <class _Mask> __WARPLAB_DEVICE __warplab_wave::__if_wide<_Mask, Result>
#define __WARPLAB_LANE_BITS_WITH_MASK(...)                                                         \
  template <class _Mask, ##__VA_ARGS__>                                                            \
  __WARPLAB_LANE_BITS __WARPLAB_DEVICE __warplab_wave::__if_wide<_Mask, unsigned long long>

__WARPLAB_LANE_BITS __WARPLAB_DEVICE unsigned long long __activemask() {
  unsigned long long __mask;
  asm volatile("activemask.wave.b64 %0;" : "=l"(__mask) : : "memory");
  return __mask;
}

__WARPLAB_DEVICE void __syncwarp() {
  asm volatile("{ .reg .b64 %%m; activemask.wave.b64 %%m; bar.warp.wave %%m; }" : : : "memory");
}
__WARPLAB_WITH_MASK(void) __syncwarp(_Mask __mask) {
  asm volatile("bar.warp.wave %0;" : : "l"(__warplab_wave::__checked(__mask)) : "memory");
}

#define __WARPLAB_BALLOT(mask)                                                                     \
  "{ .reg .pred %%v; setp.ne.u32 %%v, %1, 0; vote.wave.ballot.b64 %0, %%v" mask "; }"
__WARPLAB_LANE_BITS __WARPLAB_DEVICE unsigned long long __ballot(int __predicate) {
  unsigned long long __votes;
  asm volatile(__WARPLAB_BALLOT("") : "=l"(__votes) : "r"(__predicate) : "memory");
  return __votes;
}
__WARPLAB_LANE_BITS_WITH_MASK() __ballot_sync(_Mask __mask, int __predicate) {
  unsigned long long __votes;
  asm volatile(__WARPLAB_BALLOT(", %2")
               : "=l"(__votes)
               : "r"(__predicate), "l"(__warplab_wave::__checked(__mask))
               : "memory");
  return __votes;
}
#undef __WARPLAB_BALLOT
#define __ballot64 __ballot

__WARPLAB_DEVICE int __any(int __predicate) { return __ballot(__predicate) != 0; }
__WARPLAB_DEVICE int __all(int __predicate) { return __ballot(!__predicate) == 0; }
__WARPLAB_WITH_MASK(int) __any_sync(_Mask __mask, int __predicate) {
  return __ballot_sync(__mask, __predicate) != 0;
}
__WARPLAB_WITH_MASK(int) __all_sync(_Mask __mask, int __predicate) {
  return __ballot_sync(__mask, !__predicate) == 0;
}

#define __WARPLAB_MATCH(mode)                                                                      \
  static_assert(sizeof(_Tp) == 4 || sizeof(_Tp) == 8, "HIP matches values of 32 or 64 bits");      \
  unsigned long long __bits = 0, __peers;                                                          \
  __builtin_memcpy(&__bits, &__value, sizeof __value);                                             \
  asm volatile("match." #mode ".wave.b64 %0, %1, %2;"                                              \
               : "=l"(__peers)                                                                     \
               : "l"(__bits), "l"(__warplab_wave::__checked(__mask))                               \
               : "memory")
__WARPLAB_LANE_BITS_WITH_MASK(class _Tp) __match_any_sync(_Mask __mask, _Tp __value) {
  __WARPLAB_MATCH(any);
  return __peers;
}
__WARPLAB_LANE_BITS_WITH_MASK(class _Tp) __match_all_sync(_Mask __mask, _Tp __value, int *__same) {
  __WARPLAB_MATCH(all);
  *__same = __peers != 0;
  return __peers;
}
#undef __WARPLAB_MATCH
template <class _Tp>
__WARPLAB_LANE_BITS __WARPLAB_DEVICE unsigned long long __match_any(_Tp __value) {
  return __match_any_sync(__activemask(), __value);
}
template <class _Tp>
__WARPLAB_LANE_BITS __WARPLAB_DEVICE unsigned long long __match_all(_Tp __value, int *__same) {
  return __match_all_sync(__activemask(), __value, __same);
}

#define __WARPLAB_REDUCE(operation, T, type)                                                       \
  __WARPLAB_WITH_MASK(T) __reduce_##operation##_sync(_Mask __mask, T __value) {                    \
    asm volatile("redux.wave." #operation "." #type " %0, %0, %1;"                                 \
                 : "+r"(__value)                                                                   \
                 : "l"(__warplab_wave::__checked(__mask))                                          \
                 : "memory");                                                                      \
    return __value;                                                                                \
  }
__WARPLAB_REDUCTIONS
#undef __WARPLAB_REDUCE
#undef __WARPLAB_LANE_BITS_WITH_MASK
#undef __WARPLAB_WITH_MASK
