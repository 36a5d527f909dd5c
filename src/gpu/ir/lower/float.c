// Floating-point arithmetic. Each modifier is a step of its own around the plain operation.
#include <fenv.h>

#include "gpu/ir/lower/lower.h"

int take_rounding(Lowering *l) {
  static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
  int choice = take_one(l, "rn rz rm rp");
  return modes[choice < 0 ? 0 : choice];
}

void set_rounding(Lowering *l, int mode) {
  if (mode == FE_TONEAREST && !l->is_rounding) return;
  add_step(l, OP_SET_ROUNDING)->detail.rounding = mode;
  l->is_rounding = mode != FE_TONEAREST;
}

Value flush_if(Lowering *l, bool ftz, Value value, PtxType type) {
  return ftz ? COMPUTE_AS(l, "ftz", type, value) : value;
}

static void set_cost(Lowering *l, Unit unit, uint8_t flops) {
  bool is_double = l->insn->types[0] == PTX_F64;
  if (unit == UNIT_FP32 && is_double) unit = UNIT_FP64;
  l->cost = (Site){.unit = (uint8_t)unit, .flops = flops, .is_double = is_double};
}

// The row that flushes its own result, for an operation whose subnormal results can be inexact.
static Op flushing_twin(Op op) {
  switch (op) {
  case OP_mul_f32: return OP_mul_ftz_f32;
  case OP_div_f32: return OP_div_ftz_f32;
  case OP_rcp_f32: return OP_rcp_ftz_f32;
  case OP_fma_f32: return OP_fma_ftz_f32;
  default: return OP_NONE;
  }
}

// name{.rounding}{.ftz}{.sat}.type d, a{, b{, c}}
static void lower_rounded(Lowering *l, const char *name) {
  PtxType type = l->insn->types[0];
  bool ftz = take(l, "ftz");
  Value operands[4] = {0};
  for (size_t k = 1; k < l->insn->operand_count && k < 4; k++)
    operands[k - 1] = flush_if(l, ftz, source(l, k, type), type);
  Op op = op_find(name, type), flushing = ftz ? flushing_twin(op) : OP_NONE;
  set_rounding(l, take_rounding(l));
  Value value = compute_op(l, flushing ? flushing : op, operands);
  set_rounding(l, FE_TONEAREST);
  value = flush_if(l, ftz && !flushing, value, type);
  result(l, take(l, "sat") ? COMPUTE_AS(l, "sat", type, value) : value);
}

static void lower_basic(Lowering *l) {
  set_cost(l, UNIT_FP32, 1);
  lower_rounded(l, l->insn->opcode);
}

static void lower_fused(Lowering *l) {
  set_cost(l, UNIT_FP32, 2);
  lower_rounded(l, "fma");
}

static void lower_sign(Lowering *l) {
  set_cost(l, UNIT_FP32, 0);
  lower_rounded(l, l->insn->opcode);
}

static void lower_special(Lowering *l) {
  set_cost(l, UNIT_SPECIAL, 1);
  bool approximates = take_one(l, "full approx") == 1;
  lower_rounded(l, approximates && is_opcode(l, "div") ? "div_approx" : l->insn->opcode);
}

// From 8192 radians on, the result has fewer than three digits.
static void lower_circular(Lowering *l) {
  l->cost = (Site){0};
  Value size = COMPUTE(l, OP_abs_f32, source(l, 1, PTX_F32));
  Value limit = constant32(l, 0x46000000);
  add_test(l, (Check){.kind = CHECK_ANGLE}, COMPUTE(l, OP_le_f32, limit, size), size, limit);
  lower_special(l);
}

// It has the sign of a * b, unless it is NaN.
static Value extreme_magnitude(Lowering *l, Value a, Value b) {
  Value magnitude =
      COMPUTE_AS(l, l->insn->opcode, PTX_F32, COMPUTE(l, OP_abs_f32, a), COMPUTE(l, OP_abs_f32, b));
  Value with_sign = COMPUTE(l, OP_copysign_f32, COMPUTE(l, OP_xor_u32, a, b), magnitude);
  return COMPUTE(l, OP_selp_u32, magnitude, with_sign, COMPUTE(l, OP_notanumber_f32, magnitude));
}

Value float_extreme(Lowering *l, Value a, Value b, PtxType type) {
  Value value;
  if (type == PTX_F32 && take(l, "xorsign") && take(l, "abs"))
    value = extreme_magnitude(l, a, b);
  else
    value = COMPUTE_AS(l, l->insn->opcode, type, a, b);
  if (type == PTX_F32 && take(l, "NaN"))
    value = COMPUTE(l, OP_selp_u32, constant32(l, INT32_MAX), value, COMPUTE(l, OP_nan_f32, a, b));
  return value;
}

// min{.ftz}{.NaN}{.xorsign.abs}.type d, a, b, and max likewise
static void lower_extreme(Lowering *l) {
  PtxType type = l->insn->types[0];
  if (l->insn->operand_count != 3) refuse_instruction(l);
  set_cost(l, UNIT_FP32, 0);
  bool ftz = take(l, "ftz");
  Value a = flush_if(l, ftz, source(l, 1, type), type);
  Value b = flush_if(l, ftz, source(l, 2, type), type);
  result(l, float_extreme(l, a, b, type));
}

// testp.property.type p, a
static void lower_test(Lowering *l) {
  PtxType type = l->insn->types[0];
  take_one(l, "finite infinite number notanumber normal subnormal");
  const char *property = l->taken_modifiers == 1 ? l->insn->modifiers[0] : "";
  result(l, COMPUTE_AS(l, property, type, source(l, 1, type)));
}

const LoweringRule FLOAT_RULES[] = {
    {"add", lower_basic, 3},     {"sub", lower_basic, 3},
    {"mul", lower_basic, 3},     {"fma", lower_fused, 4},
    {"mad", lower_fused, 4},     {"abs", lower_sign, 2},
    {"neg", lower_sign, 2},      {"min", lower_extreme, 3},
    {"max", lower_extreme, 3},   {"div", lower_special, 3},
    {"rcp", lower_special, 2},   {"sqrt", lower_special, 2},
    {"rsqrt", lower_special, 2}, {"sin", lower_circular, 2},
    {"cos", lower_circular, 2},  {"ex2", lower_special, 2},
    {"lg2", lower_special, 2},   {"tanh", lower_special, 2},
    {"testp", lower_test, 2},    {0},
};
