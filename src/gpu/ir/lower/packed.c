// The video instructions, which treat a word as two or four integers. Each part takes steps of its
// own, so an undefined one does not spoil the others.
#include "gpu/ir/lower/lower.h"

typedef Value PartOperation(Lowering *l, Value a, Value b);

// `type` is .u32 or .s32, and says how the part is extended.
static Value part_of(Lowering *l, size_t operand, PtxType type, unsigned position, unsigned bits) {
  return COMPUTE_AS(l, "bfe", type, source(l, operand, PTX_B32), constant32(l, position),
                    constant32(l, bits));
}

static Value saturated(Lowering *l, Value part, unsigned bits) {
  bool is_signed = l->insn->types[0] == PTX_S32;
  uint32_t highest = (1U << (bits - is_signed)) - 1;
  part = COMPUTE(l, OP_min_s32, part, constant32(l, highest));
  return COMPUTE(l, OP_max_s32, part, constant32(l, is_signed ? ~highest : 0));
}

// name.dtype.atype.btype{.sat|.add} d, a, b, c, where vset has no dtype
static void lower_parts(Lowering *l, PartOperation *operation) {
  const PtxType *types = l->insn->types + (l->insn->types[2] != PTX_NO_TYPE);
  unsigned bits = strchr(l->insn->opcode, '2') ? 16 : 8;
  bool adds = take(l, "add"), saturates = take(l, "sat");
  uint64_t taken = l->taken_modifiers;
  Value total = adds ? source(l, 3, PTX_B32) : constant32(l, 0);
  for (unsigned position = 0; position < 32; position += bits) {
    l->taken_modifiers = taken;
    Value a = part_of(l, 1, types[0], position, bits), b = part_of(l, 2, types[1], position, bits);
    Value part = operation(l, a, b);
    if (saturates) part = saturated(l, part, bits);
    total = adds
                ? COMPUTE(l, OP_add_u32, total, part)
                : COMPUTE(l, OP_bfi_u32, part, total, constant32(l, position), constant32(l, bits));
  }
  result(l, total);
}

#define OPERATION(name, ...)                                                                       \
  static Value part_##name(Lowering *l, Value a, Value b) { return __VA_ARGS__; }                  \
  static void lower_##name(Lowering *l) { lower_parts(l, part_##name); }

// Ties go away from zero.
static Value halved(Lowering *l, Value sum) {
  Value is_positive = COMPUTE(l, OP_shr_u32, COMPUTE(l, OP_not_u32, sum), constant32(l, 31));
  return COMPUTE(l, OP_shr_s32, COMPUTE(l, OP_add_u32, sum, is_positive), constant32(l, 1));
}

static Value as_number(Lowering *l, Value predicate) {
  return COMPUTE(l, OP_selp_u32, constant32(l, 1), constant32(l, 0), predicate);
}

OPERATION(add, COMPUTE(l, OP_add_u32, a, b))
OPERATION(sub, COMPUTE(l, OP_sub_u32, a, b))
OPERATION(min, COMPUTE(l, OP_min_s32, a, b))
OPERATION(max, COMPUTE(l, OP_max_s32, a, b))
OPERATION(distance, COMPUTE(l, OP_abs_s32, COMPUTE(l, OP_sub_u32, a, b)))
OPERATION(average, halved(l, COMPUTE(l, OP_add_u32, a, b)))
OPERATION(set, as_number(l, compare_values(l, a, b, PTX_S32)))

#define RULES(opcode, name)                                                                        \
  {opcode "2", lower_##name, 4}, { opcode "4", lower_##name, 4 }
const LoweringRule PACKED_RULES[] = {
    RULES("vadd", add),          RULES("vsub", sub),      RULES("vmin", min), RULES("vmax", max),
    RULES("vabsdiff", distance), RULES("vavrg", average), RULES("vset", set), {0},
};
