// Elements from memory to the lanes of a register, and back.
#pragma once
#include "gpu/engine/interpret/simd/locate.h"

// The accesses with handlers of their own: SHAPE(name, bytes of an element, elements of a lane).
#define COMMON_SHAPES(SHAPE)                                                                       \
  SHAPE(1, 1, 1) SHAPE(2, 2, 1) SHAPE(4, 4, 1) SHAPE(8, 8, 1) SHAPE(4x2, 4, 2) SHAPE(4x4, 4, 4)

static inline bool has_shape(const Insn *in, unsigned size, unsigned count) {
  return in->detail.access.element_bytes == size && in->detail.access.elements == count;
}

ALWAYS_INLINE void read_lane(Reg *to, size_t lane, const uint8_t *from, unsigned size) {
  if (size == 8)
    to->u64[lane] = *(const uint64_t *)from;
  else
    to->u32[lane] = size == 4   ? *(const uint32_t *)from
                    : size == 2 ? *(const uint16_t *)from
                                : *from;
}

ALWAYS_INLINE void write_lane(uint8_t *to, const Reg *from, size_t lane, unsigned size) {
  if (size == 8)
    *(uint64_t *)to = from->u64[lane];
  else if (size == 4)
    *(uint32_t *)to = from->u32[lane];
  else if (size == 2)
    *(uint16_t *)to = (uint16_t)from->u32[lane];
  else
    *to = (uint8_t)from->u32[lane];
}

// `step` is the distance between lanes: all the access's bytes, or none.
ALWAYS_INLINE void read_segment(Reg *restrict to, unsigned first, const uint8_t *restrict from,
                                unsigned size, size_t step) {
  INDEPENDENT FOR_SEGMENT_LANES (lane) read_lane(to, first + lane, from + lane * step, size);
}

ALWAYS_INLINE void write_segment(uint8_t *restrict to, const Reg *restrict value, unsigned first,
                                 unsigned size, size_t step) {
  INDEPENDENT FOR_SEGMENT_LANES (lane) write_lane(to + lane * step, value, first + lane, size);
}

#define UNROLLED _Pragma("GCC unroll 8")

// These move element `k` of the `count` that each lane of a whole warp has.
ALWAYS_INLINE void read_regular(Reg *to, Place at, unsigned k, unsigned size, unsigned count) {
  if (at.is_uniform) {
    UNROLLED FOR_EACH_SEGMENT (s)
        read_segment(to, s * SEGMENT_LANES, at.start[s] + k * size, size, 0);
  } else {
    UNROLLED FOR_EACH_SEGMENT (s)
        read_segment(to, s * SEGMENT_LANES, at.start[s] + k * size, size, size * count);
  }
}

ALWAYS_INLINE void write_regular(Place at, const Reg *value, unsigned k, unsigned size,
                                 unsigned count) {
  UNROLLED FOR_EACH_SEGMENT (s)
      write_segment(at.start[s] + k * size, value, s * SEGMENT_LANES, size, size * count);
}

// The processor's own prefetcher does not run far enough ahead of so slow a reader.
ALWAYS_INLINE void prefetch(Place at, size_t bytes) {
  enum { WARPS_AHEAD = 12 };
  if (at.start[1] != at.start[0] + SEGMENT_LANES * bytes) return;
  uintptr_t ahead = (uintptr_t)at.start[0] + WARPS_AHEAD * WARP_SIZE * bytes;
  for (size_t done = 0; done < WARP_SIZE * bytes; done += 64)
    __builtin_prefetch((void *)(ahead + done));
}
