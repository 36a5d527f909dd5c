// Loads and stores of whole warps, where each segment of a warp is contiguous or uniform. Other
// warps are left to access_handlers.c.
#include "gpu/engine/interpret/simd/move.h"
#include "gpu/engine/interpret/simd/variants.h"

typedef struct {
  bool stores;
  unsigned size, count; // of a lane's elements
} AccessShape;

typedef struct {
  GangReg of[MAX_OUTPUTS];
} Elements;

ALWAYS_INLINE Elements elements_of(const Block *block, const Insn *in, AccessShape shape) {
  Elements elements;
  for (unsigned k = 0; k < shape.count; k++)
    elements.of[k] = gang_reg(block, shape.stores ? in->in[ACCESS_DATA + k] : in->out[k]);
  return elements;
}

ALWAYS_INLINE void move(const Elements *elements, unsigned warp, Place at, AccessShape shape) {
  for (unsigned k = 0; k < shape.count; k++) {
    Reg *value = reg_of_warp(elements->of[k], warp);
    if (shape.stores)
      write_regular(at, value, k, shape.size, shape.count);
    else
      read_regular(value, at, k, shape.size, shape.count);
  }
}

// These return the warps that they have not served.
ALWAYS_INLINE WarpMask move_by_memos(const Block *block, const Insn *in, WarpMask warps,
                                     const Target *target, AccessShape shape, bool admits) {
  Elements elements = elements_of(block, in, shape);
  const Place *memos = memo_of(block->warps, in);
  const Region *region = target->region;
  WarpMask left = 0;
  FOR_EACH_WARP (i, warps) {
    if (memos[i].region == region &&
        (!admits || access_admit_regular(&block->warps[i], in, &memos[i])))
      move(&elements, i, memos[i], shape);
    else
      left |= warp_bit(i);
  }
  return left;
}

ALWAYS_INLINE WarpMask move_by_indices(const Block *block, const Insn *in, WarpMask warps,
                                       const Target *target, AccessShape shape, bool is_uniform,
                                       bool admits) {
  enum { HIGHEST_INDEX = INT32_MAX - UINT16_MAX }; // so that no segment overflows, signed or not
  const AccessDetail *detail = &in->detail.access;
  Region *region = target->region;
  uint64_t bytes = shape.size * shape.count, span = is_uniform ? bytes : SEGMENT_LANES * bytes;
  uint64_t scale = is_uniform ? detail->scale : bytes >> in->shortcuts.step_shift;
  if (region->size < span || region->address % bytes) return warps;
  uint64_t last = region->size - span;
  uint64_t origin = offset_of_index_zero(block->warps, in, region->address);
  uint8_t *contents = region->bytes;
  unsigned shift = in->shortcuts.step_shift;
  GangReg index = gang_reg(block, in->in[ACCESS_INDEX]);
  Elements elements = elements_of(block, in, shape);
  for (; warps; warps &= warps - 1) {
    unsigned i = first_warp(warps);
    uint32_t start[WARP_SEGMENTS];
    if (!is_regular_32(reg_of_warp(index, i)->u32, ALL_LANES, shift, is_uniform ? 0 : ~0U, start))
      break;
    Place at = {region, .watchers = target->watchers, .is_uniform = is_uniform};
    FOR_EACH_SEGMENT (s) {
      uint64_t offset = origin + start[s] * scale;
      if (start[s] > HIGHEST_INDEX || offset > last || offset % bytes) return warps;
      at.start[s] = contents + offset;
    }
    if (admits && !access_admit_regular(&block->warps[i], in, &at)) break;
    if (!shape.stores && !is_uniform) prefetch(at, bytes);
    move(&elements, i, at, shape);
  }
  return warps;
}

ALWAYS_INLINE void serve(Block *block, const Insn *in, WarpMask warps, AccessShape shape,
                         bool admits) {
  const Target *target = &block->targets[in->shortcuts.target];
  WarpMask whole = warps & ~block->gang.partial, left = whole;
  bool is_narrow = slot_width(in->in[ACCESS_INDEX]) == WIDTH_32;
  if (in->shortcuts.memo)
    left = move_by_memos(block, in, whole, target, shape, admits);
  else if (is_narrow && target->pattern == PATTERN_CONTIGUOUS)
    left = move_by_indices(block, in, whole, target, shape, false, admits);
  else if (is_narrow && target->pattern == PATTERN_UNIFORM && !shape.stores)
    left = move_by_indices(block, in, whole, target, shape, true, admits);
  if (shape.stores && block->info->polls)
    FOR_EACH_WARP (i, whole & ~left) block->warps[i].effects++;
  warps = (warps & ~whole) | left;
  if (warps)
    gang_step_each(block, in, warps);
  else
    gang_run_next(block, in);
}

// A call in the loop would cost the plain case its registers, so the other is a function apart.
#define DEFINE_HANDLER(name, ...)                                                                  \
  __attribute__((noinline)) static void admit_##name(Block *block, const Insn *in,                 \
                                                     WarpMask warps) {                             \
    serve(block, in, warps, (AccessShape){__VA_ARGS__}, true);                                     \
  }                                                                                                \
  static void gang_##name(Block *block, const Insn *in, WarpMask warps) {                          \
    const Target *target = &block->targets[in->shortcuts.target];                                  \
    if (access_needs_admitting(target->region, target->watchers))                                  \
      admit_##name(block, in, warps);                                                              \
    else                                                                                           \
      serve(block, in, warps, (AccessShape){__VA_ARGS__}, false);                                  \
  }
#define DEFINE_HANDLERS(name, size, count)                                                         \
  DEFINE_HANDLER(load_##name, false, size, count)                                                  \
  DEFINE_HANDLER(store_##name, true, size, count)
COMMON_SHAPES(DEFINE_HANDLERS)

GangHandler *SIMD_NAME(gang_access_handler)(const Insn *in) {
  if (in->op == OP_ATOMIC) return gang_step_each;
#define CHOOSE(name, size, count)                                                                  \
  if (has_shape(in, size, count)) return in->op == OP_LOAD ? gang_load_##name : gang_store_##name;
  COMMON_SHAPES(CHOOSE)
  return gang_step_each;
}
