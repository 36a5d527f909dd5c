// CUDA's calls for a warp of 32 lanes, over the calls without a mask that every version of HIP has.
// On a card with 64 lanes, each half of a wavefront is one warp. cuda_warp_names.h puts them in the
// place of HIP's own, whose masks and results have 64 bits.
#pragma once
#define WARPLAB_WARP static __device__ inline __attribute__((always_inline))

constexpr int __warplab_warpSize = 32;

WARPLAB_WARP unsigned __warplab___ballot_sync(unsigned mask, int predicate) {
  return (unsigned)(__ballot(predicate) >> (__lane_id() & 32)) & mask;
}
WARPLAB_WARP unsigned __warplab___activemask() { return __warplab___ballot_sync(~0U, 1); }
WARPLAB_WARP int __warplab___any_sync(unsigned mask, int predicate) {
  return __warplab___ballot_sync(mask, predicate) != 0;
}
WARPLAB_WARP int __warplab___all_sync(unsigned mask, int predicate) {
  return __warplab___ballot_sync(mask, !predicate) == 0;
}
WARPLAB_WARP int __warplab___uni_sync(unsigned mask, int predicate) {
  return __warplab___all_sync(mask, predicate) | __warplab___all_sync(mask, !predicate);
}

// The lanes are in step already, so only the compiler must keep their accesses in order.
WARPLAB_WARP void __warplab___syncwarp(unsigned = ~0U) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

// A right program reads only lanes of its mask, so that changes no result.
#define WARPLAB_SHUFFLE(name, Lane, operand)                                                       \
  template <class T>                                                                               \
  WARPLAB_WARP auto __warplab_##name##_sync(unsigned, T value, Lane lane, int width = 32)          \
      ->decltype(name(value, lane, width)) {                                                       \
    return name(value, operand, width);                                                            \
  }
WARPLAB_SHUFFLE(__shfl, int, (lane & (width - 1)))
WARPLAB_SHUFFLE(__shfl_up, unsigned, lane & 31)
WARPLAB_SHUFFLE(__shfl_down, unsigned, lane & 31)
WARPLAB_SHUFFLE(__shfl_xor, int, lane & 31)

// Here and below, lanes that have left the kernel may be in the mask, and give nothing.
template <class T> WARPLAB_WARP unsigned __warplab___match_any_sync(unsigned mask, T value) {
  unsigned long long bits = 0;
  __builtin_memcpy(&bits, &value, sizeof value);
  unsigned same = 0;
  mask &= __warplab___activemask();
  for (int lane = 0; lane < 32; lane++)
    if (mask >> lane & 1) same |= (unsigned)(__shfl(bits, lane, 32) == bits) << lane;
  return same;
}
template <class T>
WARPLAB_WARP unsigned __warplab___match_all_sync(unsigned mask, T value, int *are_same) {
  *are_same = __warplab___match_any_sync(mask, value) == (mask & __warplab___activemask());
  return *are_same ? mask : 0;
}

#define WARPLAB_REDUCE(name, T, combined)                                                          \
  WARPLAB_WARP T __warplab___reduce_##name##_sync(unsigned mask, T value) {                        \
    mask &= __warplab___activemask();                                                              \
    T a = __shfl(value, __builtin_ctz(mask), 32);                                                  \
    for (int lane = __builtin_ctz(mask) + 1; lane < 32; lane++) {                                  \
      if (!(mask >> lane & 1)) continue;                                                           \
      T b = __shfl(value, lane, 32);                                                               \
      a = combined;                                                                                \
    }                                                                                              \
    return a;                                                                                      \
  }
WARPLAB_REDUCE(add, int, (int)((unsigned)a + (unsigned)b))
WARPLAB_REDUCE(min, int, a < b ? a : b)
WARPLAB_REDUCE(max, int, a > b ? a : b)
WARPLAB_REDUCE(add, unsigned, a + b)
WARPLAB_REDUCE(min, unsigned, a < b ? a : b)
WARPLAB_REDUCE(max, unsigned, a > b ? a : b)
WARPLAB_REDUCE(and, unsigned, (a & b))
WARPLAB_REDUCE(or, unsigned, a | b)
WARPLAB_REDUCE(xor, unsigned, a ^ b)

#undef WARPLAB_REDUCE
#undef WARPLAB_SHUFFLE
#undef WARPLAB_WARP
