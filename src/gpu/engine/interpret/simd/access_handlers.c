// One warp's loads, stores and atomics whose lanes all reach written bytes of the region that the
// instruction reached last. Each tries its memo, the regular pattern that fitted last time, and any
// pattern, and then leaves the access to access_slowly, before any effect.
#include "gpu/engine/interpret/access.h"
#include "gpu/engine/interpret/simd/move.h"
#include "gpu/engine/interpret/simd/variants.h"

ALWAYS_INLINE Target *target_of(const Warp *w, const Insn *in) {
  return &w->block->targets[in->shortcuts.target];
}

ALWAYS_INLINE bool admit_regular(Warp *w, const Insn *in, uint32_t bytes, bool stores, Place *at) {
  *at = *memo_of(w, in);
  if (!at->region) {
    const Target *target = target_of(w, in);
    if ((stores && target->pattern != PATTERN_CONTIGUOUS) ||
        !locate_regular(w, in, target, bytes, at))
      return false;
    if (in->shortcuts.memo && w->active == ALL_LANES) *memo_of(w, in) = *at;
  }
  return !access_needs_admitting(at->region, at->watchers) || access_admit_regular(w, in, at);
}

ALWAYS_INLINE bool load_regular(Warp *w, const Insn *in, unsigned size, unsigned count) {
  Place at;
  if (!admit_regular(w, in, size * count, false, &at)) return false;
  prefetch(at, size * count);
  for (unsigned k = 0; k < count; k++) {
    read_regular(result_reg(w, in, k), at, k, size, count);
    finish_result(w, in, k);
  }
  return true;
}

// Other cores may be writing the bytes of idle lanes, so only whole warps are stored at once.
ALWAYS_INLINE bool store_regular(Warp *w, const Insn *in, unsigned size, unsigned count) {
  Place at;
  if (!admit_regular(w, in, size * count, true, &at)) return false;
  for (unsigned k = 0; k < count; k++) {
    const Reg *value = reg(w, in->in[ACCESS_DATA + k]);
    if (w->active == ALL_LANES)
      write_regular(at, value, k, size, count);
    else
      FOR_EACH_LANE (lane, w->active)
        write_lane(at.start[lane / SEGMENT_LANES] + (lane % SEGMENT_LANES * count + k) * size,
                   value, lane, size);
  }
  return true;
}

// Returns the region, or NULL.
ALWAYS_INLINE Region *admit_scattered(const Warp *w, const Insn *in, uint32_t bytes,
                                      uint64_t *offsets) {
  Target *target = target_of(w, in);
  bool is_admitted = locate_scattered(w, in, target, bytes, offsets) &&
                     (!access_needs_admitting(target->region, target->watchers) ||
                      access_admit_scattered(w, in, target, offsets));
  return is_admitted ? target->region : NULL;
}

ALWAYS_INLINE bool load_scattered(Warp *w, const Insn *in, unsigned size, unsigned count) {
  uint64_t offsets[WARP_SIZE];
  const Region *region = admit_scattered(w, in, size * count, offsets);
  for (unsigned k = 0; region && k < count; k++) {
    const uint8_t *bytes = region->bytes + k * size;
    Reg *to = reg(w, in->out[k]);
    FOR_EACH_LANE (lane, w->active) read_lane(to, lane, bytes + offsets[lane], size);
  }
  return region;
}

ALWAYS_INLINE bool store_scattered(Warp *w, const Insn *in, unsigned size, unsigned count) {
  uint64_t offsets[WARP_SIZE];
  const Region *region = admit_scattered(w, in, size * count, offsets);
  for (unsigned k = 0; region && k < count; k++) {
    uint8_t *bytes = region->bytes + k * size;
    const Reg *value = reg(w, in->in[ACCESS_DATA + k]);
    FOR_EACH_LANE (lane, w->active) write_lane(bytes + offsets[lane], value, lane, size);
  }
  return region;
}

static const Insn *exec_atomic(Warp *w, const Insn *in) {
  uint64_t offsets[WARP_SIZE];
  Region *region = admit_scattered(w, in, in->detail.access.element_bytes, offsets);
  if (!region) return access_slowly(w, in);
  atomic_perform(w, in, region, offsets, w->active);
  return in + 1;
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
