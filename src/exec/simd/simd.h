// The files of this folder are compiled once for each instruction set, with SIMD_VARIANT naming
// it. They are plain loops over lanes, written so that the compiler can vectorize them.
#pragma once
#include <string.h>

#include "exec/run/warp.h"

#define SIMD_JOIN(name, variant) name##_##variant
#define SIMD_EXPAND(name, variant) SIMD_JOIN(name, variant)
#define SIMD_NAME(name) SIMD_EXPAND(name, SIMD_VARIANT)

#define ALWAYS_INLINE static inline __attribute__((always_inline))

// Testing a mask against a table vectorizes on every instruction set; shifting it does not.
#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t LANE_BITS[WARP_SIZE] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                              FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                              FOUR_BITS(24), FOUR_BITS(28)};

// All ones if the lane is among `lanes`, else zero.
ALWAYS_INLINE int32_t lane_fill(LaneMask lanes, unsigned lane) {
  return -(int32_t)((lanes & LANE_BITS[lane]) != 0);
}

ALWAYS_INLINE void write_32(const Warp *w, const Insn *in, unsigned k, const Reg *value) {
  Reg *to = reg(w, in->out[k]);
  LaneMask kept = w->idle & in->keeps_idle;
  if (kept)
    FOR_ALL_LANES (lane) {
      uint32_t fresh = value->u32[lane];
      to->u32[lane] = fresh ^ ((fresh ^ to->u32[lane]) & (uint32_t)lane_fill(kept, lane));
    }
  else
    FOR_ALL_LANES (lane) to->u32[lane] = value->u32[lane];
}

ALWAYS_INLINE void write_64(const Warp *w, const Insn *in, unsigned k, const Reg *value) {
  Reg *to = reg(w, in->out[k]);
  LaneMask kept = w->idle & in->keeps_idle;
  if (kept)
    FOR_ALL_LANES (lane) {
      uint64_t fresh = value->u64[lane];
      to->u64[lane] = fresh ^ ((fresh ^ to->u64[lane]) & (uint64_t)(int64_t)lane_fill(kept, lane));
    }
  else
    FOR_ALL_LANES (lane) to->u64[lane] = value->u64[lane];
}

ALWAYS_INLINE void write_mask(const Warp *w, const Insn *in, LaneMask value) {
  Reg *to = reg(w, in->out[0]);
  LaneMask kept = w->idle & in->keeps_idle;
  to->mask = (to->mask & kept) | (value & ~kept);
}
