// A warp's addresses to offsets in the region that an access aims at, if all of them are valid
// there.
#pragma once
#include "gpu/engine/interpret/access.h"
#include "gpu/engine/interpret/simd/simd.h"

// GCC would unroll so short a loop before it tries to vectorize it.
#define FOR_SEGMENT_LANES(lane)                                                                    \
  _Pragma("GCC unroll 4") for (size_t lane = 0; lane < SEGMENT_LANES; lane++)

// Defines a function that says whether the active indices of each segment are 1 << shift apart, or
// with `spread` 0 all alike. It gives each segment's first index, whether that lane is active or
// not. An empty segment starts where the first active one does.
#define DEFINE_IS_REGULAR(name, T)                                                                 \
  ALWAYS_INLINE bool name(const T *index, LaneMask active, unsigned shift, T spread, T *start) {   \
    static const T ramp[SEGMENT_LANES] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};   \
    T misfits[SEGMENT_LANES];                                                                      \
    if (__builtin_expect(active == ALL_LANES, 1)) {                                                \
      FOR_EACH_SEGMENT (s) start[s] = index[s * SEGMENT_LANES];                                    \
      FOR_SEGMENT_LANES (lane) {                                                                   \
        T step = ramp[lane] << shift & spread, misfit = 0;                                         \
        FOR_EACH_SEGMENT (s) misfit |= (index[s * SEGMENT_LANES + lane] - step) ^ start[s];        \
        misfits[lane] = misfit;                                                                    \
      }                                                                                            \
    } else {                                                                                       \
      FOR_EACH_SEGMENT (s) {                                                                       \
        LaneMask own = segment_lanes(active, s);                                                   \
        unsigned first = own ? s * SEGMENT_LANES + first_lane(own) : first_lane(active);           \
        start[s] = index[first] - (ramp[first % SEGMENT_LANES] << shift & spread);                 \
      }                                                                                            \
      FOR_SEGMENT_LANES (lane) {                                                                   \
        T step = ramp[lane] << shift & spread, misfit = 0;                                         \
        FOR_EACH_SEGMENT (s)                                                                       \
          misfit |= ((index[s * SEGMENT_LANES + lane] - step) ^ start[s]) &                        \
                    (T)lane_fill(segment_lanes(active, s), lane);                                  \
        misfits[lane] = misfit;                                                                    \
      }                                                                                            \
    }                                                                                              \
    return are_all_zero(misfits, sizeof misfits);                                                  \
  }
DEFINE_IS_REGULAR(is_regular_32, uint32_t)
DEFINE_IS_REGULAR(is_regular_64, uint64_t)

// An address that lies in a region without being wrapped is the same with it.
ALWAYS_INLINE uint64_t offset_of_index_zero(const Warp *w, const Insn *in, uint64_t origin) {
  const AccessDetail *detail = &in->detail.access;
  return detail->window + reg(w, in->in[ACCESS_BASE])->u64[0] + detail->offset - origin;
}

// For the target's pattern.
ALWAYS_INLINE bool locate_regular(const Warp *w, const Insn *in, const Target *target,
                                  uint32_t bytes, Place *at) {
  if (target->pattern == PATTERN_SCATTERED) return false;
  const AccessDetail *detail = &in->detail.access;
  const Reg *index = reg(w, in->in[ACCESS_INDEX]);
  uint64_t start[WARP_SEGMENTS], spread = target->pattern == PATTERN_CONTIGUOUS ? UINT64_MAX : 0;
  unsigned shift = in->shortcuts.step_shift;
  if (slot_width(in->in[ACCESS_INDEX]) == WIDTH_64) {
    if (!is_regular_64(index->u64, w->active, shift, spread, start)) return false;
  } else {
    uint32_t narrow[WARP_SEGMENTS], bias = (uint32_t)detail->signed_index << 31;
    if (!is_regular_32(index->u32, w->active, shift, (uint32_t)spread, narrow)) return false;
    // An index that overflows inside a segment is not next to its neighbour.
    uint32_t highest = UINT32_MAX - ((SEGMENT_LANES - 1U) << shift);
    FOR_EACH_SEGMENT (s) {
      if (narrow[s] + bias > highest) return false;
      start[s] = (uint64_t)(narrow[s] + bias) - bias;
    }
  }
  Region *region = target->region;
  uint64_t base = reg(w, in->in[ACCESS_BASE])->u64[0], misaligned = 0;
  uint64_t last = region->size - bytes - ((SEGMENT_LANES - 1) * bytes & spread), outside = last;
  FOR_EACH_SEGMENT (s) {
    uint64_t address = access_address(detail, base, start[s]);
    start[s] = address - region->address;
    outside |= start[s] | (last - start[s]); // whichever is out of range has its sign bit set
    misaligned |= address & (bytes - 1);
  }
  if (outside >> 63 || misaligned) return false;
  *at = (Place){region, .watchers = target->watchers, .is_uniform = !spread};
  FOR_EACH_SEGMENT (s) at->start[s] = region->bytes + start[s];
  return true;
}

// Both return all the offsets ORed, with the sign bit set if one is beyond `last`.
ALWAYS_INLINE uint64_t offsets_of_few(const Warp *w, const Insn *in, uint64_t origin, uint64_t last,
                                      uint64_t *offsets) {
  uint64_t base = reg(w, in->in[ACCESS_BASE])->u64[0], misfit = 0;
  FOR_EACH_LANE (lane, w->active) {
    offsets[lane] = access_address(&in->detail.access, base, access_index(w, in, lane)) - origin;
    misfit |= offsets[lane] | ((last - offsets[lane]) & UINT64_C(1) << 63);
  }
  return misfit;
}

ALWAYS_INLINE uint64_t offsets_of_many(const Warp *w, const Insn *in, uint64_t origin,
                                       uint64_t last, uint64_t *restrict offsets) {
  const AccessDetail detail = in->detail.access;
  const Reg *index = reg(w, in->in[ACCESS_INDEX]);
  if (slot_width(in->in[ACCESS_INDEX]) == WIDTH_64)
    FOR_ALL_LANES (lane) offsets[lane] = index->u64[lane] * detail.scale;
  else if (detail.signed_index)
    FOR_ALL_LANES (lane)
      offsets[lane] = (uint64_t)((int64_t)(int32_t)index->u32[lane] * (int32_t)detail.scale);
  else
    FOR_ALL_LANES (lane) offsets[lane] = (uint64_t)index->u32[lane] * detail.scale;
  uint64_t base = reg(w, in->in[ACCESS_BASE])->u64[0] + detail.offset, misfit = 0;
  LaneMask active = w->active;
  FOR_ALL_LANES (lane) {
    uint64_t offset = ((base + offsets[lane]) & detail.wrap) + detail.window - origin;
    offsets[lane] = offset &= (uint64_t)(int64_t)lane_fill(active, lane);
    misfit |= offset | ((last - offset) & UINT64_C(1) << 63);
  }
  return misfit;
}

// The usual case of many, where the highest index vouches for all. False if it cannot.
ALWAYS_INLINE bool offsets_of_all(const Warp *w, const Insn *in, uint64_t origin, uint64_t last,
                                  uint32_t bytes, uint64_t *restrict offsets) {
  if (w->active != ALL_LANES || slot_width(in->in[ACCESS_INDEX]) != WIDTH_32) return false;
  const uint32_t *index = reg(w, in->in[ACCESS_INDEX])->u32;
  uint32_t scale = in->detail.access.scale, highest = 0;
  uint64_t first = offset_of_index_zero(w, in, origin);
  FOR_ALL_LANES (lane) highest = index[lane] > highest ? index[lane] : highest;
  if (highest > INT32_MAX || first > last || (uint64_t)highest * scale > last - first ||
      (first | scale) & (bytes - 1))
    return false;
  FOR_ALL_LANES (lane) offsets[lane] = first + (uint64_t)index[lane] * scale;
  return true;
}

static bool move_into_stacks(const Warp *w, uint32_t bytes, uint64_t *offsets) {
  uint64_t outside = 0, start = stack_start(w, 0), stride = w->block->stack_bytes;
  FOR_EACH_LANE (lane, w->active) {
    outside |= w->stack_top[lane] - offsets[lane] - bytes;
    offsets[lane] += start + lane * stride;
  }
  return !(outside >> 63);
}

// For any pattern. It also guesses which one the access will have next time.
ALWAYS_INLINE bool locate_scattered(const Warp *w, const Insn *in, Target *target, uint32_t bytes,
                                    uint64_t *offsets) {
  enum { FEW_LANES = 8 };
  const Region *region = target->region;
  if (region->size < bytes || region->address & (bytes - 1)) return false;
  uint64_t last = region->size - bytes;
  if (!offsets_of_all(w, in, region->address, last, bytes, offsets)) {
    uint64_t misfit = count_lanes(w->active) <= FEW_LANES
                          ? offsets_of_few(w, in, region->address, last, offsets)
                          : offsets_of_many(w, in, region->address, last, offsets);
    if (misfit >> 63 || misfit & (bytes - 1)) return false;
  }
  if (region->kind == REGION_LOCAL) return move_into_stacks(w, bytes, offsets);
  LaneMask pairs = w->active & w->active >> 1;
  if (!pairs) return true;
  // The middle of a segment is the place least likely to be the edge of a row.
  unsigned lane = has_lane(pairs, SEGMENT_LANES / 2) ? SEGMENT_LANES / 2 : first_lane(pairs);
  uint64_t gap = offsets[lane + 1] - offsets[lane];
  target->pattern = !gap                                              ? PATTERN_UNIFORM
                    : gap == bytes && in->shortcuts.can_be_contiguous ? PATTERN_CONTIGUOUS
                                                                      : PATTERN_SCATTERED;
  return true;
}
