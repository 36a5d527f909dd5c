// Loads and stores of whole warps, where each half of a warp is contiguous or uniform. Other warps
// are left to access_handlers.c.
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
  unsigned size = shape.size;
  for (unsigned k = 0; k < shape.count; k++, at.low += size, at.high += size) {
    Reg *value = reg_of_warp(elements->of[k], warp);
    if (shape.stores) {
      write_half(at.low, value, 0, size, size * shape.count);
      write_half(at.high, value, HALF_WARP, size, size * shape.count);
    } else if (at.is_uniform) {
      read_halves(value, at.low, at.high, size, 0);
    } else {
      read_halves(value, at.low, at.high, size, size * shape.count);
    }
  }
}

// These return the warps that they have not served.
ALWAYS_INLINE WarpMask move_by_memos(const Block *block, const Insn *in, WarpMask warps,
                                     const Target *target, AccessShape shape, bool vets) {
  Elements elements = elements_of(block, in, shape);
  const Place *memos = memo_of(block->warps, in);
  const Region *region = target->region;
  WarpMask left = 0;
  FOR_EACH_WARP (i, warps) {
    if (memos[i].region == region && (!vets || access_vet(&block->warps[i], in, &memos[i])))
      move(&elements, i, memos[i], shape);
    else
      left |= warp_bit(i);
  }
  return left;
}

ALWAYS_INLINE WarpMask move_by_indices(const Block *block, const Insn *in, WarpMask warps,
                                       const Target *target, AccessShape shape, bool is_uniform,
                                       bool vets) {
  enum { HIGHEST_INDEX = INT32_MAX - UINT16_MAX }; // so that no half overflows, signed or not
  const AccessDetail *detail = &in->detail.access;
  Region *region = target->region;
  uint64_t bytes = shape.size * shape.count, span = is_uniform ? bytes : HALF_WARP * bytes;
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
    uint32_t start[2];
    if (!is_regular_32(reg_of_warp(index, i)->u32, ALL_LANES, shift, is_uniform ? 0 : ~0U, start) ||
        start[0] > HIGHEST_INDEX || start[1] > HIGHEST_INDEX)
      break;
    uint64_t low = origin + start[0] * scale, high = origin + start[1] * scale;
    if (low > last || high > last || (low | high) % bytes) break;
    Place at = {region, contents + low, contents + high, target->watchers, is_uniform};
    if (vets && !access_vet(&block->warps[i], in, &at)) break;
    if (!shape.stores && !is_uniform) prefetch(at, bytes);
    move(&elements, i, at, shape);
  }
  return warps;
}

ALWAYS_INLINE void serve(Block *block, const Insn *in, WarpMask warps, AccessShape shape,
                         bool vets) {
  const Target *target = &block->targets[in->shortcuts.target];
  WarpMask whole = warps & ~block->gang.partial, left = whole;
  bool is_narrow = slot_width(in->in[ACCESS_INDEX]) == WIDTH_32;
  if (in->shortcuts.memo)
    left = move_by_memos(block, in, whole, target, shape, vets);
  else if (is_narrow && target->pattern == PATTERN_CONTIGUOUS)
    left = move_by_indices(block, in, whole, target, shape, false, vets);
  else if (is_narrow && target->pattern == PATTERN_UNIFORM && !shape.stores)
    left = move_by_indices(block, in, whole, target, shape, true, vets);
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
  __attribute__((noinline)) static void vet_##name(Block *block, const Insn *in, WarpMask warps) { \
    serve(block, in, warps, (AccessShape){__VA_ARGS__}, true);                                     \
  }                                                                                                \
  static void gang_##name(Block *block, const Insn *in, WarpMask warps) {                          \
    const Target *target = &block->targets[in->shortcuts.target];                                  \
    if (access_needs_vetting(target->region, target->watchers))                                    \
      vet_##name(block, in, warps);                                                                \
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
