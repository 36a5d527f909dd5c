// What a lanewise step does to patterns. Sums and multiples keep them. So do shifts and masks, if
// the pattern is *low*: it fits into the zero bits that its scalar ends in.
#include "gpu/engine/compile/plan/blueprint.h"

enum { LARGEST_STEP = 1 << 24, MOST_LOW_BITS = 24 };

typedef struct {
  const Blueprint *plan;
  LaneShape in[4], out;
  bool is_known[4];
  uint64_t bits[4];
  unsigned width; // of the first operand
  bool is_too_wide;
} PatternStep;

static uint8_t least(unsigned a, unsigned b) { return (uint8_t)(a < b ? a : b); }

static bool fits_bits(const LaneShape *shape, unsigned bits) {
  PatternRange range = shape_range(shape);
  return range.least == 0 && range.most < 1 << least(bits, MOST_LOW_BITS);
}

static bool is_low(const LaneShape *shape) { return fits_bits(shape, shape->zero_bits); }

#define SET_PATTERN(o, lane, expression)                                                           \
  for (unsigned lane = 0; lane < (o)->plan->options.chunk_lanes; lane++) {                         \
    int64_t step = (expression);                                                                   \
    (o)->is_too_wide |= step < -LARGEST_STEP || step > LARGEST_STEP;                               \
    (o)->out.pattern[lane] = (int32_t)step;                                                        \
  }

static ScalarRule add(PatternStep *o, LaneShape a, LaneShape b, int sign) {
  o->out.zero_bits = least(a.zero_bits, b.zero_bits);
  SET_PATTERN(o, lane, a.pattern[lane] + sign * b.pattern[lane]);
  return SCALAR_SAME_OP;
}

static ScalarRule scale(PatternStep *o, const LaneShape *a, int64_t factor, unsigned zero_bits) {
  o->out.zero_bits = least(a->zero_bits + zero_bits, 64);
  if (shape_is_flat(a)) return SCALAR_SAME_OP;
  if (factor < -LARGEST_STEP || factor > LARGEST_STEP) return SCALAR_NONE;
  SET_PATTERN(o, lane, a->pattern[lane] * factor);
  return SCALAR_SAME_OP;
}

static ScalarRule multiply(PatternStep *o, bool is_signed) {
  unsigned lanes = shape_is_flat(&o->in[0]), other = 1 - lanes;
  if (!shape_is_flat(&o->in[lanes]) && !o->is_known[other]) return SCALAR_NONE;
  int64_t factor = is_signed && o->width == 32 ? (int32_t)o->bits[other] : (int64_t)o->bits[other];
  return scale(o, &o->in[lanes], factor, o->in[other].zero_bits);
}

// Whether widening the operands keeps their lanes in line.
static ScalarRule widen(const PatternStep *o, ScalarRule rule, bool is_signed) {
  if (rule == SCALAR_NONE || (is_low(&o->in[0]) && is_low(&o->in[1]))) return rule;
  bool has_large_factor = !is_signed && (o->bits[0] | o->bits[1]) > INT32_MAX;
  return o->plan->options.is_cautious || has_large_factor ? SCALAR_NONE : SCALAR_WIDENED;
}

static ScalarRule shift_right(PatternStep *o, bool is_signed) {
  const LaneShape *a = &o->in[0];
  uint64_t count = o->bits[1];
  if (!o->is_known[1] || count >= o->width || !is_low(a)) return SCALAR_NONE;
  // A signed division by a power of two begins so, and adds what is left of the sign.
  if (is_signed && count == o->width - 1 && !shape_is_flat(a) && !o->plan->options.is_cautious) {
    o->out.zero_bits = 64;
    return SCALAR_SIGN_OF_LANE;
  }
  o->out.zero_bits =
      a->zero_bits == 64 ? 64 : (uint8_t)(a->zero_bits - least(a->zero_bits, (unsigned)count));
  SET_PATTERN(o, lane, (int64_t)a->pattern[lane] >> count);
  return SCALAR_SAME_OP;
}

// A constant is taken apart: its low bits join the pattern.
static ScalarRule combine_bits(PatternStep *o, char op) {
  unsigned bits = MOST_LOW_BITS;
  for (unsigned k = 0; k < 2; k++)
    if (!o->is_known[k]) bits = least(bits, o->in[k].zero_bits);
  LaneShape *a = &o->in[0], *b = &o->in[1];
  uint8_t most_zeros = a->zero_bits > b->zero_bits ? a->zero_bits : b->zero_bits;
  o->out.zero_bits = op == '&' ? most_zeros : least(a->zero_bits, b->zero_bits);
  if (shape_is_flat(a) && shape_is_flat(b)) return SCALAR_SAME_OP;
  if (!fits_bits(a, bits) || !fits_bits(b, bits)) return SCALAR_NONE;
  int32_t low[2];
  for (unsigned k = 0; k < 2; k++)
    low[k] = o->is_known[k] ? (int32_t)(o->bits[k] & ((1U << bits) - 1)) : 0;
  for (unsigned lane = 0; lane < o->plan->options.chunk_lanes; lane++) {
    int32_t x = a->pattern[lane] | low[0], y = b->pattern[lane] | low[1];
    o->out.pattern[lane] = op == '&' ? x & y : op == '|' ? x | y : x ^ y;
  }
  if (op == '&') return SCALAR_SAME_OP;
  o->out.zero_bits = (uint8_t)bits;
  return SCALAR_HIGH_BITS;
}

static ScalarRule keep(PatternStep *o) { return add(o, o->in[0], (LaneShape){.zero_bits = 64}, 1); }

static bool is_short(const LaneShape *shape) { return is_low(shape) && fits_bits(shape, 15); }

static ScalarRule extract_bits(PatternStep *o) {
  if (!o->is_known[2] || o->bits[2] >= 32 || !shift_right(o, false)) return SCALAR_NONE;
  SET_PATTERN(o, lane, o->out.pattern[lane] & ((INT64_C(1) << o->bits[2]) - 1));
  return SCALAR_SAME_OP;
}

static ScalarRule apply(PatternStep *o, Op op) {
  const LaneShape zero = {.zero_bits = 64}, *in = o->in;
  switch (op) {
  case OP_mov_u32:
  case OP_mov_u64:
  case OP_low_u64: return keep(o);
  case OP_extend_u16: return is_short(in) ? keep(o) : SCALAR_NONE;
  case OP_widen_u32:
  case OP_widen_s32: return widen(o, keep(o), op == OP_widen_s32);
  case OP_add_u32:
  case OP_add_u64: return add(o, in[0], in[1], 1);
  case OP_sub_u32:
  case OP_sub_u64: return add(o, in[0], in[1], -1);
  case OP_neg_u32:
  case OP_neg_u64: return add(o, zero, in[0], -1);
  case OP_not_u32:
  case OP_not_u64: return add(o, (LaneShape){0}, in[0], -1);
  case OP_mul_lo_u32:
  case OP_mul_lo_u64: return multiply(o, true);
  case OP_mul_wide_u16:
    return is_short(in) && o->bits[1] <= UINT16_MAX && shape_is_flat(&in[1]) ? multiply(o, false)
                                                                             : SCALAR_NONE;
  case OP_mul_wide_u32:
  case OP_mul_wide_s32: return widen(o, multiply(o, op == OP_mul_wide_s32), op == OP_mul_wide_s32);
  case OP_mad_lo_u32: return multiply(o, true) ? add(o, o->out, in[2], 1) : SCALAR_NONE;
  case OP_shl_u32:
  case OP_shl_u64:
    if (!o->is_known[1]) return shape_is_flat(&in[1]) ? scale(o, in, INT64_MAX, 0) : SCALAR_NONE;
    return o->bits[1] < 63 ? scale(o, in, INT64_C(1) << o->bits[1], (unsigned)o->bits[1])
                           : SCALAR_NONE;
  case OP_shr_u16: return is_short(in) && o->bits[1] < 16 ? shift_right(o, false) : SCALAR_NONE;
  case OP_shr_u32:
  case OP_shr_u64: return shift_right(o, false);
  case OP_shr_s32:
  case OP_shr_s64: return shift_right(o, true);
  case OP_bfe_u32: return extract_bits(o);
  case OP_and_u16: return is_short(in) && is_short(in + 1) ? combine_bits(o, '&') : SCALAR_NONE;
  case OP_and_u32:
  case OP_and_u64: return combine_bits(o, '&');
  case OP_or_u32:
  case OP_or_u64: return combine_bits(o, '|');
  case OP_xor_u32:
  case OP_xor_u64: return combine_bits(o, '^');
  case OP_selp_u32:
  case OP_selp_u64:
    if (!shape_is_flat(&in[2]) || memcmp(in[0].pattern, in[1].pattern, sizeof in->pattern) != 0)
      return SCALAR_NONE;
    return add(o, in[0], (LaneShape){.zero_bits = in[1].zero_bits}, 1);
  default: return SCALAR_NONE;
  }
}

ScalarRule pattern_of_step(const Blueprint *plan, const Step *step, uint32_t run, LaneShape *out) {
  PatternStep o = {.plan = plan, .out = {.kind = SHAPE_PATTERN, .is_common = true}};
  o.width = graph_value(plan->graph, step->in[0])->width == WIDTH_64 ? 64 : 32;
  bool is_flat = true;
  *out = (LaneShape){.kind = SHAPE_VECTOR};
  for (unsigned k = 0; k < step->in_count; k++) {
    o.in[k] = shape_at(plan, step->in[k], run);
    if (o.in[k].kind != SHAPE_PATTERN) return SCALAR_NONE;
    o.is_known[k] = known_bits(plan, step->in[k], &o.bits[k]);
    o.out.is_common &= o.in[k].is_common;
    is_flat &= shape_is_flat(&o.in[k]);
  }
  LaneShape plain = o.out;
  ScalarRule rule = apply(&o, step->op);
  if (rule != SCALAR_NONE && !o.is_too_wide) return *out = o.out, rule;
  if (is_flat) *out = plain;
  return is_flat ? SCALAR_SAME_OP : SCALAR_NONE;
}
