// Instructions on half and bfloat16. Each number becomes a float, which computes and is rounded
// back. The halves of a pair take steps of their own, so an undefined one does not spoil the other.
#include "gpu/ir/narrow.h"
#include "gpu/ir/lower/lower.h"

static bool is_pair(PtxType type) { return type == PTX_F16X2 || type == PTX_BF16X2; }
static PtxType element_of(PtxType type) { return is_pair(type) ? type - 1 : type; }

// A subnormal half is a normal float, so it is flushed while it is still a half.
static Value flush_narrow(Lowering *l, bool ftz, Value bits, PtxType type) {
  if (!ftz) return bits;
  Value exponent = COMPUTE(l, OP_and_u32, bits, constant32(l, type == PTX_F16 ? 0x7c00 : 0x7f80));
  return COMPUTE(l, OP_selp_u32, bits, COMPUTE(l, OP_and_u32, bits, constant32(l, NARROW_SIGN)),
                 COMPUTE(l, OP_ne_u32, exponent, constant32(l, 0)));
}

static Value widen(Lowering *l, Value bits, PtxType type) {
  return COMPUTE(l, type == PTX_F16 ? OP_widen_f16 : OP_to_f32_bf16, bits);
}

// The number, or one half of the pair, that is operand `index`.
static Value widened(Lowering *l, size_t index, PtxType type, unsigned half, bool ftz) {
  Value bits = source(l, index, type);
  if (!is_narrow_float(type)) return flush_if(l, ftz, bits, type);
  Site cost = l->cost; // it belongs to the step that computes
  l->cost = (Site){0};
  if (is_pair(type))
    bits = half ? COMPUTE(l, OP_shr_u32, bits, constant32(l, 16)) : COMPUTE(l, OP_extend_u16, bits);
  Value value = widen(l, flush_narrow(l, ftz, bits, element_of(type)), element_of(type));
  l->cost = cost;
  return value;
}

static Value clamped(Lowering *l, Value value, uint32_t lowest, uint32_t highest) {
  Value inside = COMPUTE(l, OP_max_f32, value, constant32(l, lowest));
  inside = COMPUTE(l, OP_min_f32, inside, constant32(l, highest));
  return COMPUTE(l, OP_selp_u32, value, inside, COMPUTE(l, OP_notanumber_f32, value));
}

// A card rounds to all of the format's digits before it looks for a subnormal.
static Value flush_tiny(Lowering *l, Value value, PtxType type) {
  Value least = constant32(l, type == PTX_F16 ? 0x387ff000 : 0x007fc000);
  return COMPUTE(l, OP_selp_u32, COMPUTE(l, OP_and_u32, value, constant32(l, 0x80000000)), value,
                 COMPUTE(l, OP_lt_f32, COMPUTE(l, OP_abs_f32, value), least));
}

// Rounds a float to `type`, under the instruction's modifiers.
static Value narrowed(Lowering *l, Value value, PtxType type, bool ftz) {
  const uint32_t infinity = 0x7f800000, largest = type == PTX_F16 ? 0x477fe000 : 0x7f7f0000;
  int mode = take_one(l, "rn rz rm rp");
  if (take(l, "sat")) value = COMPUTE(l, OP_sat_f32, value);
  if (take(l, "relu")) value = clamped(l, value, 0, infinity);
  if (take(l, "satfinite")) value = clamped(l, value, largest | 0x80000000, largest);
  if (ftz) value = flush_tiny(l, value, type);
  if (mode < 0) mode = NARROW_NEAREST;
  if (mode == NARROW_NEAREST && type == PTX_F16) return COMPUTE(l, OP_nearest_f16, value);
  return COMPUTE_AS(l, "from_f32", type, value, constant32(l, (unsigned)mode));
}

// Lowers the instruction once for each half of `type`, each time with all its modifiers.
static void for_each_half(Lowering *l, PtxType type, Value (*lower)(Lowering *, unsigned),
                          Value results[2]) {
  results[0] = lower(l, 0);
  if (!is_pair(type)) return;
  l->taken_modifiers = 0;
  results[1] = lower(l, 1);
}

static void write_halves(Lowering *l, PtxType type, Value (*lower)(Lowering *, unsigned)) {
  Value halves[2];
  for_each_half(l, type, lower, halves);
  result(l, is_pair(type) ? COMPUTE(l, OP_pack_u16, halves[0], halves[1]) : halves[0]);
}

// An H100 rounds each of these correctly in both formats, which a float's result cannot give. PTX
// has only ex2 and tanh for them; the other opcodes are between the virtual GPU and its headers.
#define NARROW_FUNCTIONS(X)                                                                        \
  X(exp, exp)                                                                                      \
  X(ex2, exp2)                                                                                     \
  X(ex10, exp10) X(log, log) X(lg2, log2) X(lg10, log10) X(sin, sin) X(cos, cos) X(tanh, tanh)

static Value call_in_double(Lowering *l, const char *symbol, Value operand) {
  Value precise = COMPUTE(l, OP_to_f64_f32, operand);
  Step *step = add_step(l, OP_MATH);
  step->detail.math = math_library_find(symbol);
  add_input(step, precise);
  return COMPUTE(l, OP_to_odd_f64, add_output(l, step, WIDTH_64));
}

static Value compute_float(Lowering *l, const Value operands[4]) {
#define OPCODE(opcode, function) {#opcode, "__warplab_" #function},
  static const struct { const char *opcode, *symbol; } functions[] = {NARROW_FUNCTIONS(OPCODE)};
  for (size_t i = 0; i < COUNT_OF(functions); i++) {
    if (!is_opcode(l, functions[i].opcode)) continue;
    take(l, "approx");
    return call_in_double(l, functions[i].symbol, operands[0]);
  }
  if (is_opcode(l, "min") || is_opcode(l, "max"))
    return float_extreme(l, operands[0], operands[1], PTX_F32);
  Op fused = element_of(l->insn->types[0]) == PTX_F16 ? OP_fma_odd_f16 : OP_fma_odd_f32;
  return compute_op(l, is_opcode(l, "fma") ? fused : op_find(l->insn->opcode, PTX_F32), operands);
}

static Value compute_half(Lowering *l, unsigned half) {
  PtxType type = l->insn->types[0];
  bool ftz = take(l, "ftz");
  Value operands[4] = {0};
  for (size_t k = 1; k < l->insn->operand_count && k < 4; k++)
    operands[k - 1] = widened(l, k, type, half, ftz);
  return narrowed(l, compute_float(l, operands), element_of(type), ftz);
}

// name{.rn}{.ftz}{.sat|.relu}.type d, a{, b{, c}}
static void lower_costing(Lowering *l, Unit unit, unsigned flops) {
  PtxType type = l->insn->types[0];
  l->cost = (Site){.unit = (uint8_t)unit, .flops = (uint8_t)(flops << is_pair(type))};
  write_halves(l, type, compute_half);
}

static void lower_basic(Lowering *l) { lower_costing(l, UNIT_FP32, 1); }
static void lower_fused(Lowering *l) { lower_costing(l, UNIT_FP32, 2); }
static void lower_choice(Lowering *l) { lower_costing(l, UNIT_FP32, 0); }
static void lower_special(Lowering *l) { lower_costing(l, UNIT_SPECIAL, 1); }

static Value compare_half(Lowering *l, unsigned half) {
  PtxType type = l->insn->types[is_opcode(l, "set")];
  bool ftz = take(l, "ftz");
  Value a = widened(l, 1, type, half, ftz), b = widened(l, 2, type, half, ftz);
  Value outcome = compare_values(l, a, b, is_narrow_float(type) ? PTX_F32 : type);
  return combine(l, take_combination(l), outcome);
}

// setp.comparison{.combination}{.ftz}.type p, a, b{, c}, with p|q for a pair
static void lower_setp(Lowering *l) {
  const PtxOperand *to = &l->insn->operands[0];
  bool of_pair = is_pair(l->insn->types[0]);
  if (of_pair != (to->kind == OPERAND_PAIR)) {
    refuse_instruction(l);
    return;
  }
  Value outcomes[2] = {0};
  for_each_half(l, l->insn->types[0], compare_half, outcomes);
  write_operand(l, of_pair ? &to->items[0] : to, outcomes[0], PTX_PRED);
  if (of_pair) write_operand(l, &to->items[1], outcomes[1], PTX_PRED);
}

static Value set_half(Lowering *l, unsigned half) {
  PtxType to = element_of(l->insn->types[0]);
  uint32_t yes = to == PTX_F16    ? 0x3c00
                 : to == PTX_BF16 ? 0x3f80
                                  : UINT32_MAX >> (ptx_type_bits(to) == 16 ? 16 : 0);
  return COMPUTE(l, OP_selp_u32, constant32(l, yes), constant32(l, 0), compare_half(l, half));
}

// set.comparison{.combination}{.ftz}.dtype.stype d, a, b{, c}
static void lower_set(Lowering *l) {
  if (l->insn->types[0] >= PTX_TF32) refuse_instruction(l);
  write_halves(l, l->insn->types[1], set_half);
}

// Unlike a float, a double that is NaN passes on its sign and its first digits.
static Value narrow_double(Lowering *l, Value value, PtxType to) {
  Value single = COMPUTE(l, OP_to_f32_f64, value);
  Value nan = COMPUTE(l, OP_shr_u32, single, constant32(l, 16));
  if (to == PTX_F16)
    nan = COMPUTE(l, OP_bfi_u32, COMPUTE(l, OP_shr_u32, single, constant32(l, 13)), nan,
                  constant32(l, 0), constant32(l, 10));
  Value number = narrowed(l, COMPUTE(l, OP_to_odd_f64, value), to, false);
  return strstr(l->insn->spelling, ".sat")
             ? number
             : COMPUTE(l, OP_selp_u32, nan, number, COMPUTE(l, OP_notanumber_f64, value));
}

// The first source of a pair goes to its upper half. A card ignores .ftz here.
static Value convert_half(Lowering *l, unsigned half) {
  PtxType to = l->insn->types[0], from = l->insn->types[1];
  Value value = widened(l, is_pair(to) ? 2 - half : 1, from, 0, false);
  take(l, "ftz");
  if (from == PTX_F64) return narrow_double(l, value, element_of(to));
  if (from == to) {
    value = round_to_whole(l, value, PTX_F32, false);
  } else if (ptx_type_class(from) != 'f') {
    bool is_short = ptx_type_bits(from) < 32;
    value = is_short ? COMPUTE(l, OP_to_f32_s32, extend(l, value, from, WIDTH_32))
                     : COMPUTE_AS(l, "to_odd", from, value);
  }
  return narrowed(l, value, element_of(to), false);
}

static Value convert_from_narrow(Lowering *l, PtxType to, PtxType from) {
  Value bits = source(l, 1, from);
  Value value = to == PTX_F64 ? widen(l, bits, from) : COMPUTE_AS(l, "to_f32", from, bits);
  if (ptx_type_class(to) != 'f')
    return extend(l, float_to_integer(l, value, to, PTX_F32), to, width_of(to));
  if (take(l, "ftz")) value = COMPUTE(l, OP_mul_ftz_f32, value, constant32(l, 0x3f800000));
  if (take(l, "sat")) value = COMPUTE(l, OP_sat_f32, value);
  return to == PTX_F32 ? value : COMPUTE(l, OP_to_f64_f32, value);
}

// cvt{.rounding}{.ftz}{.sat|.relu}{.satfinite}.dtype.atype d, a{, b}
static void lower_cvt(Lowering *l) {
  PtxType to = l->insn->types[0], from = l->insn->types[1];
  if (is_pair(from) || to == PTX_TF32 || from == PTX_TF32 || !from) refuse_instruction(l);
  l->cost.unit = to == PTX_F32 || from == PTX_F32 ? UNIT_FP32 : UNIT_SPECIAL;
  if (is_narrow_float(to))
    write_halves(l, to, convert_half);
  else
    write_operand(l, &l->insn->operands[0], convert_from_narrow(l, to, from), to);
}

#define FUNCTION_RULE(opcode, function) {#opcode, lower_special, 2},
const LoweringRule NARROW_RULES[] = {
    {"add", lower_basic, 3},  {"sub", lower_basic, 3},  {"mul", lower_basic, 3},
    {"fma", lower_fused, 4},  {"abs", lower_choice, 2}, {"neg", lower_choice, 2},
    {"min", lower_choice, 3}, {"max", lower_choice, 3}, {"setp", lower_setp, 3},
    {"set", lower_set, 3},    {"cvt", lower_cvt, 2},    NARROW_FUNCTIONS(FUNCTION_RULE){0},
};
