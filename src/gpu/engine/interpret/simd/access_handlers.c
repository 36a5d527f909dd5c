// One warp's loads, stores and atomics whose lanes all reach written bytes of the region that the
// instruction reached last. Each tries its memo, the regular pattern that fitted last time, and any
// pattern, and then leaves the access to access_slowly, before any effect.
#include "gpu/engine/interpret/access.h"
#include "gpu/engine/interpret/simd/move.h"
#include "gpu/engine/interpret/simd/variants.h"

ALWAYS_INLINE Target *target_of(const Warp *w, const Insn *in) {
  return &w->block->targets[in->shortcuts.target];
}

ALWAYS_INLINE void read_regular(Warp *w, const Insn *in, Place at, unsigned size, unsigned count) {
  for (unsigned k = 0; k < count; k++, at.low += size, at.high += size) {
    Reg *to = result_reg(w, in, k);
    if (at.is_uniform)
      read_halves(to, at.low, at.high, size, 0);
    else
      read_halves(to, at.low, at.high, size, size * count);
    finish_result(w, in, k);
  }
}

// Other cores may be writing the bytes of idle lanes, so only whole warps are stored at once.
ALWAYS_INLINE void write_contiguous(const Warp *w, const Insn *in, Place at, unsigned size,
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

ALWAYS_INLINE bool find_place(Warp *w, const Insn *in, uint32_t bytes, Place *place) {
  const Target *target = target_of(w, in);
  Halves at;
  if (!locate_regular(w, in, target, bytes, &at)) return false;
  uint8_t *contents = target->region->bytes;
  *place = (Place){target->region, contents + at.low, contents + at.high, target->watchers,
                   target->pattern == PATTERN_UNIFORM};
  if (in->shortcuts.memo && w->active == ALL_LANES) *memo_of(w, in) = *place;
  return true;
}

ALWAYS_INLINE bool passes(const Warp *w, const Insn *in, const Place *at) {
  return !access_needs_vetting(at->region, at->watchers) || access_vet(w, in, at);
}

ALWAYS_INLINE bool load_regular(Warp *w, const Insn *in, unsigned size, unsigned count) {
  Place at = *memo_of(w, in);
  if (!at.region && !find_place(w, in, size * count, &at)) return false;
  if (!passes(w, in, &at)) return false;
  prefetch(at, size * count);
  read_regular(w, in, at, size, count);
  return true;
}

ALWAYS_INLINE bool store_regular(Warp *w, const Insn *in, unsigned size, unsigned count) {
  Place at = *memo_of(w, in);
  if (!at.region &&
      (target_of(w, in)->pattern != PATTERN_CONTIGUOUS || !find_place(w, in, size * count, &at)))
    return false;
  if (!passes(w, in, &at)) return false;
  write_contiguous(w, in, at, size, count);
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
  if (target->watchers) access_announce_scattered(w, in, target, offsets);
  for (unsigned k = 0; k < count; k++) {
    const uint8_t *bytes = target->region->bytes + k * size;
    Reg *to = reg(w, in->out[k]);
    FOR_EACH_LANE (lane, w->active) read_lane(to, lane, bytes + offsets[lane], size);
  }
  return true;
}

ALWAYS_INLINE bool store_scattered(Warp *w, const Insn *in, unsigned size, unsigned count) {
  Target *target = target_of(w, in);
  Region *region = target->region;
  uint64_t offsets[WARP_SIZE];
  if (!locate_scattered(w, in, target, size * count, offsets)) return false;
  if (target->watchers) access_announce_scattered(w, in, target, offsets);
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
  if (target->watchers) access_announce_scattered(w, in, target, offsets);
  atomic_perform(w, in, target->region, offsets, w->active);
  return true;
}

static const Insn *exec_atomic(Warp *w, const Insn *in) {
  return update(w, in) ? in + 1 : access_slowly(w, in);
}

// The general case is a function of its own, so that the regular one needs little stack.
#define STAGE(name) __attribute__((noinline)) static const Insn *name(Warp *w, const Insn *in)
#define DEFINE_HANDLERS(name, size, count)                                                         \
  STAGE(gather_##name) {                                                                           \
    return load_scattered(w, in, size, count) ? in + 1 : access_slowly(w, in);                     \
  }                                                                                                \
  STAGE(scatter_##name) {                                                                          \
    return store_scattered(w, in, size, count) ? in + 1 : access_slowly(w, in);                    \
  }                                                                                                \
  STAGE(exec_load_##name) {                                                                        \
    return load_regular(w, in, size, count) ? in + 1 : gather_##name(w, in);                       \
  }                                                                                                \
  STAGE(exec_store_##name) {                                                                       \
    w->effects++;                                                                                  \
    return store_regular(w, in, size, count) ? in + 1 : scatter_##name(w, in);                     \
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
