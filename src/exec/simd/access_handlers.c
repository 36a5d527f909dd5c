// Loads, stores and atomics whose lanes all reach written bytes of the region that the instruction
// reached last. Anything else goes to access_slowly, before any effect.
#include "exec/marks.h"
#include "exec/run/access.h"
#include "exec/simd/simd.h"
#include "exec/simd/variants.h"

#define FOR_HALF(lane) for (unsigned lane = 0; lane < HALF_WARP; lane++)

// Defines a function that says whether the active indices of each half of the warp are `step`
// apart, and gives the index that the half's first lane has, or would have. Rows of a 16-wide
// block are not next to each other, which is why halves are tested.
#define DEFINE_IS_REGULAR(name, T)                                                                 \
  ALWAYS_INLINE bool name(const T *index, LaneMask active, T step, T start[2]) {                   \
    T misfit = 0;                                                                                  \
    if (active == ALL_LANES) {                                                                     \
      start[0] = index[0], start[1] = index[HALF_WARP];                                            \
      T low = start[0], high = start[1];                                                           \
      FOR_HALF(lane) {                                                                             \
        misfit |= (index[lane] ^ low) | (index[HALF_WARP + lane] ^ high);                          \
        low += step, high += step;                                                                 \
      }                                                                                            \
      return !misfit;                                                                              \
    }                                                                                              \
    unsigned first = first_lane(active), last = last_lane(active);                                 \
    T low = start[0] = index[first] - first % HALF_WARP * step;                                    \
    T high = start[1] = index[last] - last % HALF_WARP * step;                                     \
    FOR_HALF(lane) {                                                                               \
      misfit |= (index[lane] ^ low) & (T)lane_fill(active, lane);                                  \
      misfit |= (index[HALF_WARP + lane] ^ high) & (T)lane_fill(active, HALF_WARP + lane);         \
      low += step, high += step;                                                                   \
    }                                                                                              \
    return !misfit;                                                                                \
  }
DEFINE_IS_REGULAR(is_regular_32, uint32_t)
DEFINE_IS_REGULAR(is_regular_64, uint64_t)

ALWAYS_INLINE bool find_starts(const Warp *w, const Insn *in, uint32_t step, uint64_t start[2]) {
  const Reg *index = reg(w, in->in[ACCESS_INDEX]);
  if (slot_width(in->in[ACCESS_INDEX]) == WIDTH_64)
    return is_regular_64(index->u64, w->active, step, start);
  uint32_t narrow[2];
  if (!is_regular_32(index->u32, w->active, step, narrow)) return false;
  // An index that overflows inside a half is not next to its neighbour.
  const AccessDetail *detail = &in->detail.access;
  uint32_t bias = detail->signed_index ? UINT32_C(1) << 31 : 0;
  uint32_t highest = UINT32_MAX - (HALF_WARP - 1) * step;
  for (int half = 0; half < 2; half++) start[half] = access_index(detail, narrow[half]);
  return narrow[0] + bias <= highest && narrow[1] + bias <= highest;
}

ALWAYS_INLINE bool locate_regular(const Warp *w, const Insn *in, Pattern pattern, Access *at) {
  const AccessDetail *detail = &in->detail.access;
  const Region *region = at->region;
  uint64_t start[2], base = reg(w, in->in[ACCESS_BASE])->u64[0];
  if (!find_starts(w, in, pattern == PATTERN_CONTIGUOUS ? detail->step : 0, start)) return false;
  uint64_t span = pattern == PATTERN_CONTIGUOUS ? HALF_WARP * at->bytes : at->bytes;
  uint64_t low = access_address(detail, base, start[0]),
           high = access_address(detail, base, start[1]);
  at->pattern = pattern;
  at->half_start[0] = low - region->address;
  at->half_start[1] = high - region->address;
  return region->size >= span && at->half_start[0] <= region->size - span &&
         at->half_start[1] <= region->size - span && !((low | high) & (at->bytes - 1));
}

// Idle lanes get offset 0, which any region that reaches this point has.
ALWAYS_INLINE bool locate_scattered(const Warp *w, const Insn *in, Access *at, uint64_t *offsets) {
  const AccessDetail detail = in->detail.access;
  const Reg *index = reg(w, in->in[ACCESS_INDEX]);
  const Region *region = at->region;
  if (region->size < at->bytes) return false;
  if (slot_width(in->in[ACCESS_INDEX]) == WIDTH_64)
    FOR_ALL_LANES (lane) offsets[lane] = index->u64[lane] * detail.scale;
  else if (detail.signed_index)
    FOR_ALL_LANES (lane)
      offsets[lane] = (uint64_t)((int64_t)(int32_t)index->u32[lane] * (int32_t)detail.scale);
  else
    FOR_ALL_LANES (lane) offsets[lane] = (uint64_t)index->u32[lane] * detail.scale;
  uint64_t base = reg(w, in->in[ACCESS_BASE])->u64[0] + detail.offset;
  uint64_t origin = region->address - detail.window, last = region->size - at->bytes;
  uint64_t outside = 0, addresses = 0;
  LaneMask active = w->active;
  FOR_ALL_LANES (lane) {
    uint64_t address = (base + offsets[lane]) & detail.wrap;
    uint64_t is_active = (uint64_t)(int64_t)lane_fill(active, lane);
    offsets[lane] = (address - origin) & is_active;
    addresses |= address & is_active;
    outside |= offsets[lane] | (last - offsets[lane]); // in the sign bit
  }
  at->pattern = PATTERN_SCATTERED;
  at->offsets = offsets;
  return !(outside >> 63) && !(addresses & (at->bytes - 1));
}

static bool move_into_stacks(const Warp *w, uint32_t bytes, uint64_t *offsets) {
  uint64_t outside = 0, start = stack_start(w, 0), stride = w->block->stack_bytes;
  LaneMask active = w->active;
  FOR_ALL_LANES (lane) {
    outside |=
        (w->stack_top[lane] - offsets[lane] - bytes) & (uint64_t)(int64_t)lane_fill(active, lane);
    offsets[lane] += start + lane * stride;
  }
  return !(outside >> 63);
}

// The pattern that fitted last time is tried first.
ALWAYS_INLINE bool locate(Warp *w, const Insn *in, Target *target, uint32_t bytes, Access *at,
                          uint64_t *offsets) {
  at->region = target->region;
  at->bytes = bytes;
  if (target->pattern == PATTERN_CONTIGUOUS && in->detail.access.step &&
      locate_regular(w, in, PATTERN_CONTIGUOUS, at))
    return true;
  if (target->pattern == PATTERN_UNIFORM && locate_regular(w, in, PATTERN_UNIFORM, at)) return true;
  if (!locate_scattered(w, in, at, offsets)) return false;
  if (at->region->kind == REGION_LOCAL) return move_into_stacks(w, bytes, offsets);
  unsigned first = first_lane(w->active);
  uint64_t gap = offsets[(first + 1) % WARP_SIZE] - offsets[first];
  target->pattern = !has_lane(w->active >> 1, first) || !gap ? PATTERN_UNIFORM
                    : gap == bytes                           ? PATTERN_CONTIGUOUS
                                                             : PATTERN_SCATTERED;
  return true;
}

ALWAYS_INLINE bool is_written(const Access *at, LaneMask active) {
  const Region *region = at->region;
  if (marks_prefix(region) >= region->size) return true;
  if (at->pattern == PATTERN_CONTIGUOUS && active == ALL_LANES)
    return marks_all_written(region, at->half_start[0], HALF_WARP * (uint64_t)at->bytes) &&
           marks_all_written(region, at->half_start[1], HALF_WARP * (uint64_t)at->bytes);
  if (at->pattern == PATTERN_UNIFORM)
    active = lane_bit(first_lane(active)) | lane_bit(last_lane(active));
  FOR_EACH_LANE (lane, active) {
    if (!marks_all_written(region, access_offset(at, lane), at->bytes)) return false;
  }
  return true;
}

ALWAYS_INLINE void mark_written(const Access *at, LaneMask active) {
  Region *region = at->region;
  if (marks_prefix(region) >= region->size) return;
  if (at->pattern == PATTERN_CONTIGUOUS && active == ALL_LANES)
    for (int half = 0; half < 2; half++)
      marks_set_written(region, at->half_start[half], HALF_WARP * (uint64_t)at->bytes);
  else
    FOR_EACH_LANE (lane, active) marks_set_written(region, access_offset(at, lane), at->bytes);
}

// The event gets a copy, so that the handler's own can stay in registers.
ALWAYS_INLINE void announce(const Warp *w, const Insn *in, const Target *target, const Access *at) {
  if (!target->watchers) return;
  Access event = *at;
  event.actor.lanes = w->active;
  access_announce(w, in, &event, target->watchers);
}

ALWAYS_INLINE void read_lane(Reg *to, unsigned lane, const uint8_t *from, unsigned size) {
  if (size == 8)
    memcpy(&to->u64[lane], from, 8);
  else if (size == 4)
    memcpy(&to->u32[lane], from, 4);
  else
    to->u32[lane] = size == 2 ? *(const uint16_t *)from : *from;
}

ALWAYS_INLINE void write_lane(uint8_t *to, const Reg *from, unsigned lane, unsigned size) {
  if (size == 8)
    memcpy(to, &from->u64[lane], 8);
  else if (size == 4)
    memcpy(to, &from->u32[lane], 4);
  else if (size == 2)
    *(uint16_t *)to = (uint16_t)from->u32[lane];
  else
    *to = (uint8_t)from->u32[lane];
}

ALWAYS_INLINE void load_element(const Warp *w, const Insn *in, const Access *at, unsigned k,
                                unsigned size) {
  const uint8_t *bytes = at->region->bytes + (size_t)k * size;
  const uint8_t *low = bytes + at->half_start[0], *high = bytes + at->half_start[1];
  Reg out;
  if (at->pattern == PATTERN_CONTIGUOUS) {
    FOR_HALF(lane) read_lane(&out, lane, low + (size_t)lane * at->bytes, size);
    FOR_HALF(lane) read_lane(&out, HALF_WARP + lane, high + (size_t)lane * at->bytes, size);
  } else if (at->pattern == PATTERN_UNIFORM) {
    FOR_HALF(lane) read_lane(&out, lane, low, size);
    FOR_HALF(lane) read_lane(&out, HALF_WARP + lane, high, size);
  } else {
    FOR_ALL_LANES (lane) read_lane(&out, lane, bytes + at->offsets[lane], size);
  }
  if (size == 8)
    write_64(w, in, k, &out);
  else
    write_32(w, in, k, &out);
}

ALWAYS_INLINE void store_element(const Warp *w, const Insn *in, const Access *at, unsigned k,
                                 unsigned size) {
  uint8_t *restrict bytes = at->region->bytes + (size_t)k * size;
  const Reg *restrict value = reg(w, in->in[ACCESS_DATA + k]);
  if (at->pattern == PATTERN_CONTIGUOUS && w->active == ALL_LANES) {
    for (unsigned half = 0; half < 2; half++) FOR_HALF(lane) {
        write_lane(bytes + at->half_start[half] + (size_t)lane * at->bytes, value,
                   half * HALF_WARP + lane, size);
      }
  } else {
    FOR_EACH_LANE (lane, w->active) write_lane(bytes + access_offset(at, lane), value, lane, size);
  }
}

ALWAYS_INLINE bool load(Warp *w, const Insn *in, unsigned size, unsigned count) {
  Target *target = &w->block->targets[in->detail.access.target];
  Access at = {0};
  uint64_t offsets[WARP_SIZE];
  if (!locate(w, in, target, size * count, &at, offsets) || !is_written(&at, w->active))
    return false;
  announce(w, in, target, &at);
  for (unsigned k = 0; k < count; k++) load_element(w, in, &at, k, size);
  return true;
}

ALWAYS_INLINE bool store(Warp *w, const Insn *in, unsigned size, unsigned count) {
  Target *target = &w->block->targets[in->detail.access.target];
  Access at = {0};
  uint64_t offsets[WARP_SIZE];
  if (!locate(w, in, target, size * count, &at, offsets)) return false;
  announce(w, in, target, &at);
  for (unsigned k = 0; k < count; k++) store_element(w, in, &at, k, size);
  mark_written(&at, w->active);
  w->effects++;
  return true;
}

ALWAYS_INLINE bool atomic(Warp *w, const Insn *in) {
  Target *target = &w->block->targets[in->detail.access.target];
  Access at = {.actor.lanes = w->active};
  uint64_t offsets[WARP_SIZE];
  if (!locate(w, in, target, in->detail.access.element_bytes, &at, offsets) ||
      !is_written(&at, w->active))
    return false;
  announce(w, in, target, &at);
  atomic_perform(w, in, &at);
  return true;
}

static const Insn *exec_atomic(Warp *w, const Insn *in) {
  return atomic(w, in) ? run_next(w, in) : access_slowly(w, in);
}

#define DEFINE_HANDLERS(name, size, count)                                                         \
  static const Insn *exec_load_##name(Warp *w, const Insn *in) {                                   \
    return load(w, in, size, count) ? run_next(w, in) : access_slowly(w, in);                      \
  }                                                                                                \
  static const Insn *exec_store_##name(Warp *w, const Insn *in) {                                  \
    if (--w->block->worker->stores_left == 0) return warp_preempt(w, in);                          \
    return store(w, in, size, count) ? run_next(w, in) : access_slowly(w, in);                     \
  }
DEFINE_HANDLERS(1, 1, 1)
DEFINE_HANDLERS(2, 2, 1)
DEFINE_HANDLERS(4, 4, 1)
DEFINE_HANDLERS(8, 8, 1)
DEFINE_HANDLERS(4x2, 4, 2)
DEFINE_HANDLERS(4x4, 4, 4)
DEFINE_HANDLERS(any, in->detail.access.element_bytes, in->detail.access.elements)

Handler *SIMD_NAME(access_handler)(const Insn *in) {
  if (in->op == OP_ATOMIC) return exec_atomic;
  bool loads = in->op == OP_LOAD;
  switch (in->detail.access.element_bytes << 4 | in->detail.access.elements) {
  case 0x11: return loads ? exec_load_1 : exec_store_1;
  case 0x21: return loads ? exec_load_2 : exec_store_2;
  case 0x41: return loads ? exec_load_4 : exec_store_4;
  case 0x81: return loads ? exec_load_8 : exec_store_8;
  case 0x42: return loads ? exec_load_4x2 : exec_store_4x2;
  case 0x44: return loads ? exec_load_4x4 : exec_store_4x4;
  default: return loads ? exec_load_any : exec_store_any;
  }
}
