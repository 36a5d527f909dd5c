// Comparisons and selections.
#include "gpu/ir/lower/lower.h"

static const struct {
  const char *modifier, *row;
  bool swaps;
} COMPARISONS[] = {
    {"eq", "eq", false},   {"ne", "ne", false},   {"lt", "lt", false},   {"le", "le", false},
    {"gt", "lt", true},    {"ge", "le", true},    {"lo", "lt", false},   {"ls", "le", false},
    {"hi", "lt", true},    {"hs", "le", true},    {"equ", "equ", false}, {"neu", "neu", false},
    {"ltu", "ltu", false}, {"leu", "leu", false}, {"gtu", "ltu", true},  {"geu", "leu", true},
    {"num", "num", false}, {"nan", "nan", false},
};

Value compare_values(Lowering *l, Value a, Value b, PtxType type) {
  for (size_t i = 0; i < COUNT_OF(COMPARISONS); i++) {
    if (!take(l, COMPARISONS[i].modifier)) continue;
    bool swaps = COMPARISONS[i].swaps;
    return COMPUTE_AS(l, COMPARISONS[i].row, type, swaps ? b : a, swaps ? a : b);
  }
  refuse_instruction(l);
  return NO_VALUE;
}

static Value compare(Lowering *l, PtxType type) {
  bool ftz = take(l, "ftz");
  Value a = flush_if(l, ftz, source(l, 1, type), type);
  Value b = flush_if(l, ftz, source(l, 2, type), type);
  return compare_values(l, a, b, type);
}

Op take_combination(Lowering *l) {
  static const Op ops[] = {OP_NONE, OP_and_pred, OP_or_pred, OP_xor_pred};
  return ops[take_one(l, "and or xor") + 1];
}

Value combine(Lowering *l, Op combination, Value outcome) {
  return combination ? COMPUTE(l, combination, outcome, source(l, 3, PTX_PRED)) : outcome;
}

// setp.comparison{.combination}{.ftz}.type p{|q}, a, b{, c}
static void lower_setp(Lowering *l) {
  Value outcome = compare(l, l->insn->types[0]);
  Op combination = take_combination(l);
  Value first = combine(l, combination, outcome);
  const PtxOperand *to = &l->insn->operands[0];
  if (to->kind == OPERAND_PAIR) {
    write_operand(l, &to->items[1], combine(l, combination, COMPUTE(l, OP_not_pred, outcome)),
                  PTX_PRED);
    to = &to->items[0];
  }
  write_operand(l, to, first, PTX_PRED);
}

// set.comparison{.combination}{.ftz}.dtype.stype d, a, b{, c}
static void lower_set(Lowering *l) {
  PtxType to = l->insn->types[0];
  if (to != PTX_F32 && to != PTX_U32 && to != PTX_S32) refuse_instruction(l);
  Value outcome = compare(l, l->insn->types[1]);
  outcome = combine(l, take_combination(l), outcome);
  Value yes = constant32(l, to == PTX_F32 ? 0x3f800000 : UINT32_MAX);
  result(l, COMPUTE(l, OP_selp_u32, yes, constant32(l, 0), outcome));
}

static void select_by(Lowering *l, Value condition) {
  PtxType type = l->insn->types[0];
  result(l, COMPUTE(l, width_of(type) == WIDTH_64 ? OP_selp_u64 : OP_selp_u32, source(l, 1, type),
                    source(l, 2, type), condition));
}

// selp.type d, a, b, p
static void lower_selp(Lowering *l) { select_by(l, source(l, 3, PTX_PRED)); }

// slct{.ftz}.dtype.ctype d, a, b, c
static void lower_slct(Lowering *l) {
  PtxType type = l->insn->types[1];
  Value c = flush_if(l, take(l, "ftz"), source(l, 3, type), type);
  select_by(l, COMPUTE_AS(l, "le", type, constant32(l, 0), c));
}

const LoweringRule COMPARE_RULES[] = {
    {"setp", lower_setp, 3},
    {"set", lower_set, 3},
    {"selp", lower_selp, 4},
    {"slct", lower_slct, 4},
    {0},
};
