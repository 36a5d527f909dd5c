// Loads and stores that nobody watches, of whole warps, where each half of a warp is contiguous or
// uniform within written memory. Other warps are left to access_handlers.c.
#include "exec/marks.h"
#include "exec/simd/locate.h"
#include "exec/simd/move.h"
#include "exec/simd/variants.h"

typedef struct {
  bool stores;
  unsigned size, count; // of a lane's elements
} Shape;

typedef struct {
  GangReg of[MAX_OUTPUTS];
} Elements;

ALWAYS_INLINE Elements elements_of(const Block *block, const Insn *in, Shape shape) {
  Elements elements;
  for (unsigned k = 0; k < shape.count; k++)
    elements.of[k] = gang_reg(block, shape.stores ? in->in[ACCESS_DATA + k] : in->out[k]);
  return elements;
}

ALWAYS_INLINE void move(const Elements *elements, unsigned warp, Memo at, Shape shape) {
  unsigned size = shape.size;
  for (unsigned k = 0; k < shape.count; k++, at.low += size, at.high += size) {
    Reg *value = reg_of_warp(elements->of[k], warp);
    if (shape.stores) {
      write_half(at.low, value, 0, size, size * shape.count);
      write_half(at.high, value, HALF_WARP, size, size * shape.count);
    } else if (at.is_uniform) {
      read_halves(value, 0, at.low, at.high, size, 0);
    } else {
      read_halves(value, 0, at.low, at.high, size, size * shape.count);
    }
  }
}

// These return the warps that they have not served.
ALWAYS_INLINE WarpMask move_by_memos(const Block *block, const Insn *in, WarpMask warps,
                                     const Region *region, Shape shape) {
  Elements elements = elements_of(block, in, shape);
  const Memo *memos = memo_of(block->warps, in);
  WarpMask left = 0;
  FOR_EACH_WARP (i, warps) {
    if (memos[i].region == region)
      move(&elements, i, memos[i], shape);
    else
      left |= warp_bit(i);
  }
  return left;
}

ALWAYS_INLINE WarpMask move_by_indices(const Block *block, const Insn *in, WarpMask warps,
                                       const Region *region, Shape shape, bool is_uniform) {
  enum { HIGHEST_INDEX = INT32_MAX - UINT16_MAX }; // so that no half overflows, signed or not
  const AccessDetail *detail = &in->detail.access;
  uint64_t bytes = shape.size * shape.count, span = is_uniform ? bytes : HALF_WARP * bytes;
  uint64_t scale = is_uniform ? detail->scale : bytes >> detail->step_shift;
  if (region->size < span || region->address % bytes) return warps;
  uint64_t last = region->size - span;
  // An address that lies in the region without being wrapped is the same with it.
  uint64_t origin = detail->window + reg(block->warps, in->in[ACCESS_BASE])->u64[0] +
                    detail->offset - region->address;
  uint8_t *contents = region->bytes;
  unsigned shift = detail->step_shift;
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
    if (!shape.stores && !is_uniform) prefetch(contents, (Halves){low, high}, bytes);
    move(&elements, i, (Memo){NULL, contents + low, contents + high, is_uniform}, shape);
  }
  return warps;
}

ALWAYS_INLINE void serve(Block *block, const Insn *in, WarpMask warps, Shape shape) {
  const Target *target = &block->targets[in->detail.access.target];
  const Region *region = target->region;
  WarpMask whole = warps & ~block->gang.partial;
  if (whole && !target->watchers && marks_prefix(region) >= region->size) {
    WarpMask left = whole;
    bool is_narrow = slot_width(in->in[ACCESS_INDEX]) == WIDTH_32;
    if (in->detail.access.memo)
      left = move_by_memos(block, in, whole, region, shape);
    else if (is_narrow && target->pattern == PATTERN_CONTIGUOUS)
      left = move_by_indices(block, in, whole, region, shape, false);
    else if (is_narrow && target->pattern == PATTERN_UNIFORM && !shape.stores)
      left = move_by_indices(block, in, whole, region, shape, true);
    if (shape.stores && block->kernel->info.polls)
      FOR_EACH_WARP (i, whole & ~left) block->warps[i].effects++;
    warps = (warps & ~whole) | left;
  }
  if (warps)
    gang_step_each(block, in, warps);
  else
    gang_run_next(block, in);
}

#define DEFINE_HANDLERS(name, size, count)                                                         \
  static void gang_load_##name(Block *block, const Insn *in, WarpMask warps) {                     \
    serve(block, in, warps, (Shape){false, size, count});                                          \
  }                                                                                                \
  static void gang_store_##name(Block *block, const Insn *in, WarpMask warps) {                    \
    serve(block, in, warps, (Shape){true, size, count});                                           \
  }
COMMON_SHAPES(DEFINE_HANDLERS)

GangHandler *SIMD_NAME(gang_access_handler)(const Insn *in) {
  if (in->op == OP_ATOMIC) return gang_step_each;
#define CHOOSE(name, size, count)                                                                  \
  if (has_shape(in, size, count)) return in->op == OP_LOAD ? gang_load_##name : gang_store_##name;
  COMMON_SHAPES(CHOOSE)
  return gang_step_each;
}
