// Integer arithmetic and bit operations.
#include "gpu/ir/lower/lower.h"

static bool is_signed(PtxType type) { return ptx_type_class(type) == 's'; }

// a + b or a - b, with the carry flag coming in (addc, subc, madc) and going out (.cc).
static Value sum(Lowering *l, Value a, Value b, bool subtracts, bool carries_in) {
  PtxType type = l->insn->types[0];
  const char *name = subtracts ? "sub" : "add";
  if (take(l, "sat")) return COMPUTE_AS(l, subtracts ? "sub_sat" : "add_sat", type, a, b);
  Value total = COMPUTE_AS(l, name, type, a, b);
  Value carry = carries_in ? l->carry : constant32(l, 0);
  if (carries_in) total = COMPUTE_AS(l, name, type, total, carry);
  if (take(l, "cc"))
    move(l, l->carry, COMPUTE_AS(l, subtracts ? "borrow" : "carry", type, a, b, carry));
  return total;
}

// add{c}{.cc}{.sat}.type d, a, b, and sub likewise
static void lower_sum(Lowering *l) {
  PtxType type = l->insn->types[0];
  const char *opcode = l->insn->opcode;
  Value a = source(l, 1, type), b = source(l, 2, type);
  result(l, sum(l, a, b, opcode[0] == 's', opcode[3] == 'c'));
}

// mul{24}.half.type d, a, b and mad{c,24}.half{.cc}{.sat}.type d, a, b, c
static void lower_product(Lowering *l) {
  enum { LOW, HIGH, WIDE };
  static const char *const names[2][3] = {{"mul_lo", "mul_hi", "mul_wide"},
                                          {"mul24_lo", "mul24_hi", ""}};
  const char *opcode = l->insn->opcode;
  PtxType type = l->insn->types[0];
  int half = take_one(l, "lo hi wide");
  if (half < 0) {
    refuse_instruction(l);
    return;
  }
  Value a = source(l, 1, type), b = source(l, 2, type);
  bool is_plain = is_opcode(l, "mad") && l->insn->modifier_count == 1;
  if (is_plain && half == LOW && ptx_type_bits(type) == 32) {
    result(l, COMPUTE(l, OP_mad_lo_u32, a, b, source(l, 3, type)));
    return;
  }
  Value product = COMPUTE_AS(l, names[opcode[3] == '2'][half], type, a, b);
  PtxType wide = ptx_type_bits(type) == 16 ? PTX_U32 : PTX_U64;
  if (opcode[1] == 'u')
    result(l, product);
  else if (half == WIDE)
    result(l, COMPUTE_AS(l, "add", wide, product, source(l, 3, wide)));
  else
    result(l, sum(l, product, source(l, 3, type), false, opcode[3] == 'c'));
}

static void lower_division(Lowering *l) {
  enum { STEPS_BY_A_VARIABLE = 16, STEPS_BY_A_CONSTANT = 2 };
  bool by_constant = l->insn->operands[2].kind == OPERAND_INTEGER;
  l->cost.folded = by_constant ? STEPS_BY_A_CONSTANT : STEPS_BY_A_VARIABLE; // a card has no divider
  lower_as_row(l);
}

// min{.relu}.type d, a, b, and max likewise
static void lower_extreme(Lowering *l) {
  PtxType type = l->insn->types[0];
  Value extreme = COMPUTE_AS(l, l->insn->opcode, type, source(l, 1, type), source(l, 2, type));
  result(l, take(l, "relu") ? COMPUTE_AS(l, "max", type, extreme, constant32(l, 0)) : extreme);
}

// dp4a.atype.btype d, a, b, c and dp2a.half.atype.btype d, a, b, c
static void lower_dot(Lowering *l) {
  Value a = source(l, 1, PTX_B32), b = source(l, 2, PTX_B32), c = source(l, 3, PTX_B32);
  if (take_one(l, "lo hi") == 1) b = COMPUTE(l, OP_shr_u32, b, constant32(l, 16));
  unsigned signs = (unsigned)is_signed(l->insn->types[0]) | (unsigned)is_signed(l->insn->types[1])
                                                                << 1;
  result(l, COMPUTE_AS(l, l->insn->opcode, PTX_U32, a, b, c, constant32(l, signs)));
}

// bfind{.shiftamt}.type d, a
static void lower_bfind(Lowering *l) {
  PtxType type = l->insn->types[0];
  Value position = COMPUTE_AS(l, "bfind", type, source(l, 1, type));
  if (take(l, "shiftamt")) {
    Value amount = COMPUTE(l, OP_sub_u32, constant32(l, ptx_type_bits(type) - 1), position);
    Value none = COMPUTE(l, OP_lt_s32, position, constant32(l, 0));
    position = COMPUTE(l, OP_selp_u32, position, amount, none);
  }
  result(l, position);
}

// The count of shf, bmsk and szext: .clamp stops at 32, and .wrap keeps five bits.
static Value bit_count(Lowering *l, size_t operand, bool wraps) {
  return COMPUTE(l, wraps ? OP_and_u32 : OP_min_u32, source(l, operand, PTX_U32),
                 constant32(l, wraps ? 31 : 32));
}

static bool take_wrap(Lowering *l) { return take_one(l, "clamp wrap") == 1; }

// shf.direction.mode.b32 d, a, b, c
static void lower_funnel_shift(Lowering *l) {
  Op op = take_one(l, "l r") == 0 ? OP_shf_l_u32 : OP_shf_r_u32;
  Value count = take_wrap(l) ? bit_count(l, 3, true) : source(l, 3, PTX_U32);
  result(l, COMPUTE(l, op, source(l, 1, PTX_B32), source(l, 2, PTX_B32), count));
}

// bmsk.mode.b32 d, position, width
static void lower_bit_mask(Lowering *l) {
  bool wraps = take_wrap(l);
  result(l, COMPUTE(l, OP_bfi_u32, constant32(l, UINT32_MAX), constant32(l, 0),
                    bit_count(l, 1, wraps), bit_count(l, 2, wraps)));
}

// szext.mode.type d, a, width
static void lower_extend_bits(Lowering *l) {
  result(l, COMPUTE_AS(l, "bfe", l->insn->types[0], source(l, 1, PTX_B32), constant32(l, 0),
                       bit_count(l, 2, take_wrap(l))));
}

// prmt.b32{.mode} d, a, b, c. A mode is four selectors of the plain form, and c picks one.
static void lower_permute(Lowering *l) {
  static const uint64_t selectors[] = {0x6543543243213210, 0x0123701267015670, 0x3333222211110000,
                                       0x3333322232113210, 0x3210221011100000, 0x3232101032321010};
  Value selector = source(l, 3, PTX_B32);
  int mode = take_one(l, "f4e b4e rc8 ecl ecr rc16");
  if (mode >= 0) {
    Value choice = COMPUTE(l, OP_and_u32, selector, constant32(l, 3));
    selector = COMPUTE(l, OP_shr_u64, constant64(l, selectors[mode]),
                       COMPUTE(l, OP_shl_u32, choice, constant32(l, 4)));
  }
  result(l, COMPUTE(l, OP_prmt_u32, source(l, 1, PTX_B32), source(l, 2, PTX_B32), selector));
}

const LoweringRule INTEGER_RULES[] = {
    {"add", lower_sum, 3},           {"addc", lower_sum, 3},     {"sub", lower_sum, 3},
    {"subc", lower_sum, 3},          {"mul", lower_product, 3},  {"mul24", lower_product, 3},
    {"mad", lower_product, 4},       {"madc", lower_product, 4}, {"mad24", lower_product, 4},
    {"div", lower_division, 3},      {"rem", lower_division, 3}, {"min", lower_extreme, 3},
    {"max", lower_extreme, 3},       {"dp4a", lower_dot, 4},     {"dp2a", lower_dot, 4},
    {"shf", lower_funnel_shift, 4},  {"bfind", lower_bfind, 2},  {"bmsk", lower_bit_mask, 3},
    {"szext", lower_extend_bits, 3}, {"prmt", lower_permute, 4}, {0},
};
