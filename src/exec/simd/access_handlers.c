// One warp's loads, stores and atomics whose lanes all reach written bytes of the region that the
// instruction reached last. Each tries its memo, the regular pattern that fitted last time, and any
// pattern, and then leaves the access to access_slowly, before any effect.
#include "exec/marks.h"
#include "exec/run/access.h"
#include "exec/simd/move.h"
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

ALWAYS_INLINE void read_regular(const Warp *w, const Insn *in, Memo at, unsigned size,
                                unsigned count) {
  LaneMask kept = w->idle & in->keeps_idle;
  for (unsigned k = 0; k < count; k++, at.low += size, at.high += size) {
    Reg *to = reg(w, in->out[k]);
    if (at.is_uniform && kept)
      read_halves(to, kept, at.low, at.high, size, 0);
    else if (at.is_uniform)
      read_halves(to, 0, at.low, at.high, size, 0);
    else if (kept)
      read_halves(to, kept, at.low, at.high, size, size * count);
    else
      read_halves(to, 0, at.low, at.high, size, size * count);
  }
}

ALWAYS_INLINE Memo remember(Warp *w, const Insn *in, const Target *target, Halves at) {
  uint8_t *bytes = target->region->bytes;
  Memo memo = {target->region, bytes + at.low, bytes + at.high, target->pattern == PATTERN_UNIFORM};
  if (in->detail.access.memo && w->active == ALL_LANES && !target->watchers) *memo_of(w, in) = memo;
  return memo;
}

ALWAYS_INLINE bool is_usable(const Memo *memo) {
  return memo->region && marks_prefix(memo->region) >= memo->region->size;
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
  if (!is_uniform) prefetch(region->bytes, at, size * count);
  read_regular(w, in, remember(w, in, target, at), size, count);
  return true;
}

// Other cores may be writing the bytes of idle lanes, so only whole warps are stored at once.
ALWAYS_INLINE void write_contiguous(const Warp *w, const Insn *in, Memo at, unsigned size,
                                    unsigned count) {
  size_t step = size * count;
  for (unsigned k = 0; k < count; k++, at.low += size, at.high += size) {
    const Reg *value = reg(w, in->in[ACCESS_DATA + k]);
    if (w->active == ALL_LANES) {
      write_half(at.low, value, 0, size, step);
      write_half(at.high, value, HALF_WARP, size, step);
    } else {
      FOR_EACH_LANE (lane, w->active)
        write_lane((lane < HALF_WARP ? at.low : at.high) + lane % HALF_WARP * step, value, lane,
                   size);
    }
  }
}

ALWAYS_INLINE bool store_regular(Warp *w, const Insn *in, unsigned size, unsigned count) {
  const Target *target = target_of(w, in);
  Region *region = target->region;
  size_t bytes = size * count;
  Halves at;
  if (w->active != ALL_LANES || target->pattern != PATTERN_CONTIGUOUS ||
      !locate_regular(w, in, target, size * count, &at))
    return false;
  announce(w, in, target, size * count, PATTERN_CONTIGUOUS, (uint64_t[]){at.low, at.high});
  write_contiguous(w, in, remember(w, in, target, at), size, count);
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
  return update(w, in) ? in + 1 : access_slowly(w, in);
}

// Each case is a function of its own, so that the simpler ones need no stack frame.
#define STAGE(name) __attribute__((noinline)) static const Insn *name(Warp *w, const Insn *in)
#define DEFINE_HANDLERS(name, size, count)                                                         \
  STAGE(gather_##name) {                                                                           \
    return load_scattered(w, in, size, count) ? in + 1 : access_slowly(w, in);                     \
  }                                                                                                \
  STAGE(scatter_##name) {                                                                          \
    return store_scattered(w, in, size, count) ? in + 1 : access_slowly(w, in);                    \
  }                                                                                                \
  STAGE(load_##name) { return load_regular(w, in, size, count) ? in + 1 : gather_##name(w, in); }  \
  STAGE(store_##name) {                                                                            \
    return store_regular(w, in, size, count) ? in + 1 : scatter_##name(w, in);                     \
  }                                                                                                \
  static const Insn *exec_load_##name(Warp *w, const Insn *in) {                                   \
    const Memo *memo = memo_of(w, in);                                                             \
    if (!is_usable(memo)) return load_##name(w, in);                                               \
    read_regular(w, in, *memo, size, count);                                                       \
    return in + 1;                                                                                 \
  }                                                                                                \
  static const Insn *exec_store_##name(Warp *w, const Insn *in) {                                  \
    w->effects++;                                                                                  \
    const Memo *memo = memo_of(w, in);                                                             \
    if (!is_usable(memo)) return store_##name(w, in);                                              \
    write_contiguous(w, in, *memo, size, count);                                                   \
    return in + 1;                                                                                 \
  }
COMMON_SHAPES(DEFINE_HANDLERS)
DEFINE_HANDLERS(any, (unsigned)in->detail.access.element_bytes, in->detail.access.elements)

Handler *SIMD_NAME(access_handler)(const Insn *in) {
  if (in->op == OP_ATOMIC) return exec_atomic;
#define CHOOSE(name, size, count)                                                                  \
  if (has_shape(in, size, count)) return in->op == OP_LOAD ? exec_load_##name : exec_store_##name;
  COMMON_SHAPES(CHOOSE)
  return in->op == OP_LOAD ? exec_load_any : exec_store_any;
}
