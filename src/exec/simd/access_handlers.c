// Loads, stores and atomics whose lanes all reach written bytes of the region that the instruction
// reached last. Each tries the regular pattern that fitted last time, then any pattern, and then
// leaves the access to access_slowly, before any effect.
#include "exec/marks.h"
#include "exec/run/access.h"
#include "exec/simd/locate.h"
#include "exec/simd/variants.h"

ALWAYS_INLINE Target *target_of(const Warp *w, const Insn *in) {
  return &w->block->targets[in->detail.access.target];
}

ALWAYS_INLINE void announce(const Warp *w, const Insn *in, const Target *target, uint32_t bytes,
                            Pattern pattern, const uint64_t *offsets) {
  if (!target->watchers) return;
  Access access;
  access.actor.lanes = w->active;
  access.region = target->region;
  access.bytes = bytes;
  access.pattern = pattern;
  access.same_request = false;
  if (pattern != PATTERN_SCATTERED) memcpy(access.half_start, offsets, sizeof access.half_start);
  access.offsets = offsets;
  access_announce(w, in, &access, target->watchers);
}

ALWAYS_INLINE void read_lane(Reg *to, size_t lane, LaneMask kept, const uint8_t *from,
                             unsigned size) {
  if (size == 8)
    put_64(to, lane, kept, *(const uint64_t *)from);
  else
    put_32(to, lane, kept,
           size == 4   ? *(const uint32_t *)from
           : size == 2 ? *(const uint16_t *)from
                       : *from);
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
ALWAYS_INLINE void read_halves(Reg *restrict to, LaneMask kept, const uint8_t *restrict low,
                               const uint8_t *restrict high, unsigned size, size_t step) {
  ROLLED FOR_HALF (lane) {
    read_lane(to, lane, kept, low + lane * step, size);
    read_lane(to, HALF_WARP + lane, kept, high + lane * step, size);
  }
}

ALWAYS_INLINE bool load_regular(Warp *w, const Insn *in, unsigned size, unsigned count) {
  const Target *target = target_of(w, in);
  const Region *region = target->region;
  Halves at;
  if (!locate_regular(w, in, target, size * count, &at)) return false;
  bool is_uniform = target->pattern == PATTERN_UNIFORM;
  if (marks_prefix(region) < region->size) {
    uint64_t span = size * count * (is_uniform ? 1 : HALF_WARP);
    if (!marks_all_written(region, at.low, span) || !marks_all_written(region, at.high, span))
      return false;
  }
  announce(w, in, target, size * count, target->pattern, (uint64_t[]){at.low, at.high});
  LaneMask kept = w->idle & in->keeps_idle;
  for (unsigned k = 0; k < count; k++) {
    const uint8_t *low = region->bytes + at.low + k * size, *high = low - at.low + at.high;
    Reg *to = reg(w, in->out[k]);
    if (is_uniform)
      read_halves(to, kept, low, high, size, 0);
    else if (kept)
      read_halves(to, kept, low, high, size, size * count);
    else
      read_halves(to, 0, low, high, size, size * count);
  }
  return true;
}

ALWAYS_INLINE void write_half(uint8_t *restrict to, const Reg *restrict value, unsigned first,
                              unsigned size, size_t step) {
  FOR_HALF (lane) write_lane(to + lane * step, value, first + lane, size);
}

// Other cores may be writing the bytes of idle lanes, so only whole halves are stored at once.
ALWAYS_INLINE bool store_regular(Warp *w, const Insn *in, unsigned size, unsigned count) {
  const Target *target = target_of(w, in);
  Region *region = target->region;
  size_t bytes = size * count;
  Halves at;
  if (w->active != ALL_LANES || target->pattern != PATTERN_CONTIGUOUS ||
      !locate_regular(w, in, target, size * count, &at))
    return false;
  announce(w, in, target, size * count, PATTERN_CONTIGUOUS, (uint64_t[]){at.low, at.high});
  for (unsigned k = 0; k < count; k++) {
    const Reg *value = reg(w, in->in[ACCESS_DATA + k]);
    write_half(region->bytes + at.low + k * size, value, 0, size, bytes);
    write_half(region->bytes + at.high + k * size, value, HALF_WARP, size, bytes);
  }
  marks_set_written(region, at.low, HALF_WARP * bytes);
  marks_set_written(region, at.high, HALF_WARP * bytes);
  return true;
}

ALWAYS_INLINE bool are_written(const Region *region, const uint64_t *offsets, LaneMask lanes,
                               uint32_t bytes) {
  if (marks_prefix(region) >= region->size) return true;
  FOR_EACH_LANE (lane, lanes) {
    if (!marks_all_written(region, offsets[lane], bytes)) return false;
  }
  return true;
}

ALWAYS_INLINE bool load_scattered(Warp *w, const Insn *in, unsigned size, unsigned count) {
  Target *target = target_of(w, in);
  uint64_t offsets[WARP_SIZE];
  if (!locate_scattered(w, in, target, size * count, offsets) ||
      !are_written(target->region, offsets, w->active, size * count))
    return false;
  announce(w, in, target, size * count, PATTERN_SCATTERED, offsets);
  for (unsigned k = 0; k < count; k++) {
    const uint8_t *bytes = target->region->bytes + k * size;
    Reg *to = reg(w, in->out[k]);
    FOR_EACH_LANE (lane, w->active) read_lane(to, lane, 0, bytes + offsets[lane], size);
  }
  return true;
}

ALWAYS_INLINE bool store_scattered(Warp *w, const Insn *in, unsigned size, unsigned count) {
  Target *target = target_of(w, in);
  Region *region = target->region;
  uint64_t offsets[WARP_SIZE];
  if (!locate_scattered(w, in, target, size * count, offsets)) return false;
  announce(w, in, target, size * count, PATTERN_SCATTERED, offsets);
  for (unsigned k = 0; k < count; k++) {
    uint8_t *bytes = region->bytes + k * size;
    const Reg *value = reg(w, in->in[ACCESS_DATA + k]);
    FOR_EACH_LANE (lane, w->active) write_lane(bytes + offsets[lane], value, lane, size);
  }
  if (marks_prefix(region) < region->size)
    FOR_EACH_LANE (lane, w->active) marks_set_written(region, offsets[lane], size * count);
  return true;
}

ALWAYS_INLINE bool update(Warp *w, const Insn *in) {
  Target *target = target_of(w, in);
  uint32_t bytes = in->detail.access.element_bytes;
  uint64_t offsets[WARP_SIZE];
  if (!locate_scattered(w, in, target, bytes, offsets) ||
      !are_written(target->region, offsets, w->active, bytes))
    return false;
  announce(w, in, target, bytes, PATTERN_SCATTERED, offsets);
  atomic_perform(w, in, target->region, offsets, w->active);
  return true;
}

static const Insn *exec_atomic(Warp *w, const Insn *in) {
  return update(w, in) ? run_next(w, in) : access_slowly(w, in);
}

// The scattered cases are functions of their own, so that the regular ones need no stack frame.
#define DEFINE_HANDLERS(name, size, count)                                                         \
  __attribute__((noinline)) static const Insn *gather_##name(Warp *w, const Insn *in) {            \
    return load_scattered(w, in, size, count) ? run_next(w, in) : access_slowly(w, in);            \
  }                                                                                                \
  __attribute__((noinline)) static const Insn *scatter_##name(Warp *w, const Insn *in) {           \
    return store_scattered(w, in, size, count) ? run_next(w, in) : access_slowly(w, in);           \
  }                                                                                                \
  static const Insn *exec_load_##name(Warp *w, const Insn *in) {                                   \
    return load_regular(w, in, size, count) ? run_next(w, in) : gather_##name(w, in);              \
  }                                                                                                \
  static const Insn *exec_store_##name(Warp *w, const Insn *in) {                                  \
    if (--w->block->worker->stores_left == 0) return warp_preempt(w, in);                          \
    w->effects++;                                                                                  \
    return store_regular(w, in, size, count) ? run_next(w, in) : scatter_##name(w, in);            \
  }
DEFINE_HANDLERS(1, 1, 1)
DEFINE_HANDLERS(2, 2, 1)
DEFINE_HANDLERS(4, 4, 1)
DEFINE_HANDLERS(8, 8, 1)
DEFINE_HANDLERS(4x2, 4, 2)
DEFINE_HANDLERS(4x4, 4, 4)
DEFINE_HANDLERS(any, (unsigned)in->detail.access.element_bytes, in->detail.access.elements)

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
