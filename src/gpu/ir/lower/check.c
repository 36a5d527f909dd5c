// The toolchain's private `check` instruction. It becomes the steps that say whether it fails, and
// one that announces that.
#include "gpu/ir/lower/lower.h"

static const char *text_at(Lowering *l, size_t index) {
  const PtxOperand *operand = &l->insn->operands[index];
  if (index < l->insn->operand_count && operand->kind == OPERAND_SPECIAL && *operand->name == '"')
    return operand->name + 1;
  refuse_instruction(l);
  return "";
}

static uint32_t number_at(Lowering *l, size_t index) {
  if (index < l->insn->operand_count && l->insn->operands[index].kind == OPERAND_INTEGER)
    return (uint32_t)l->insn->operands[index].bits;
  refuse_instruction(l);
  return 0;
}

// variable = "kind", "name", "file", line, column
static LocalVariable variable_at(Lowering *l, size_t first) {
  const char *kind = text_at(l, first);
  return (LocalVariable){text_at(l, first + 1),
                         {text_at(l, first + 2), number_at(l, first + 3), number_at(l, first + 4)},
                         .kind = !strcmp(kind, "array")    ? VARIABLE_ARRAY
                                 : !strcmp(kind, "struct") ? VARIABLE_STRUCT
                                                           : VARIABLE_SCALAR};
}

static Step *add_check(Lowering *l, Op op, Value fails, Value a, Value b) {
  Step *step = add_step(l, op);
  add_input(step, fails);
  add_input(step, a);
  add_input(step, b);
  return step;
}

void add_test(Lowering *l, Check check, Value fails, Value a, Value b) {
  add_check(l, OP_CHECK, fails, a, b)->detail.check =
      arena_copy(l->graph->lasting, &check, sizeof check);
}

static Value product_overflows(Lowering *l, Value a, Value b) {
  if (graph_is_constant(l->graph, a) && !graph_is_constant(l->graph, b))
    return product_overflows(l, b, a);
  int32_t factor = (int32_t)graph_value(l->graph, b)->preset.bits;
  if (graph_is_constant(l->graph, b) && factor > 0) {
    uint32_t lowest = (uint32_t)(INT32_MIN / factor), highest = (uint32_t)(INT32_MAX / factor);
    return COMPUTE(l, OP_lt_u32, constant32(l, highest - lowest),
                   COMPUTE(l, OP_sub_u32, a, constant32(l, lowest)));
  }
  Value sign = COMPUTE(l, OP_shr_u32, COMPUTE(l, OP_mul_lo_u32, a, b), constant32(l, 31));
  return COMPUTE(l, OP_ne_u32, COMPUTE(l, OP_add_u32, COMPUTE(l, OP_mul_hi_s32, a, b), sign),
                 constant32(l, 0));
}

// A sum must be less than `a` just when `b` is negative, and a difference greater.
static Value overflows(Lowering *l, CheckKind kind, Value a, Value b) {
  if (kind == CHECK_MULTIPLY) return product_overflows(l, a, b);
  Value result = COMPUTE(l, kind == CHECK_ADD ? OP_add_u32 : OP_sub_u32, a, b);
  Value moved =
      kind == CHECK_ADD ? COMPUTE(l, OP_lt_s32, result, a) : COMPUTE(l, OP_lt_s32, a, result);
  return COMPUTE(l, OP_xor_pred, moved, COMPUTE(l, OP_lt_s32, b, constant32(l, 0)));
}

// check.index.type a, b, "array's type"
// check.read{.swapped}.s32 a, b, element's bytes, variable; and the same with .write
// check.add.s32 a, b; and the same with .sub and .mul
static void lower_test(Lowering *l, CheckKind kind) {
  PtxType type = l->insn->types[0];
  Check check = {kind, .is_signed = ptx_type_class(type) == 's'};
  Value a = source(l, 0, type), b = source(l, 1, type);
  if (kind == CHECK_INDEX) check.array_type = text_at(l, 2);
  if (kind == CHECK_READ || kind == CHECK_WRITE) {
    check.element_bytes = number_at(l, 2);
    check.variable = variable_at(l, 3);
    if (take(l, "swapped")) check.variable.name = NULL;
  }
  add_test(l, check,
           kind >= CHECK_ADD ? overflows(l, kind, a, b)
                             : COMPUTE(l, width_of(type) == WIDTH_64 ? OP_le_u64 : OP_le_u32, b, a),
           a, b);
}

// check.ballot.b64 a, b; and the same with .bit.u32, .width.s32 and .mask.u32
// A ballot, a mask, or a bit with b set, is right for 32 lanes and wrong for 64. There the first
// block tells of it, so that the others can run compiled.
static void lower_test_of_width(Lowering *l, CheckKind kind) {
  Value a = source(l, 0, l->insn->types[0]), b = source(l, 1, PTX_U32);
  Value fails = graph_constant(l->graph, WIDTH_PREDICATE, kind == CHECK_SHUFFLE_WIDTH);
  if (kind == CHECK_BALLOT) fails = COMPUTE(l, OP_lt_u64, constant64(l, UINT32_MAX), a);
  if (kind == CHECK_LANE_BIT) fails = COMPUTE(l, OP_le_u32, constant32(l, 32), a);
  if (l->graph->warp_size == PTX_WARP_SIZE && kind != CHECK_SHUFFLE_WIDTH &&
      (kind != CHECK_LANE_BIT || graph_equals(l->graph, b, 1))) {
    Value block =
        COMPUTE(l, OP_or_u32, special_register(l, "%ctaid.x"), special_register(l, "%ctaid.y"));
    fails = COMPUTE(l, OP_eq_u32, block, constant32(l, 0));
  }
  add_test(l, (Check){.kind = kind}, fails, a, b);
}

// check.barrier "file", line, column
// It is a __syncthreads() that no thread of the block may be missing from.
static void lower_counting_barrier(Lowering *l) {
  Check check = {CHECK_BARRIER, .condition = {text_at(l, 0), number_at(l, 1), number_at(l, 2)}};
  Value inputs[] = {constant32(l, 0), constant32(l, 0),
                    graph_constant(l->graph, WIDTH_PREDICATE, true)};
  meet(l, OP_BARRIER, BARRIER_POPC, inputs, COUNT_OF(inputs));
  Value came = collect_results(l)->out[0], all = special_register(l, "%ntid.x");
  all = COMPUTE(l, OP_mul_lo_u32, all, special_register(l, "%ntid.y"));
  all = COMPUTE(l, OP_mul_lo_u32, all, special_register(l, "%ntid.z"));
  add_test(l, check, COMPUTE(l, OP_ne_u32, came, all), came, all);
}

// check.variable{.sum} number, variable
static void lower_variable(Lowering *l) {
  LocalVariable variable = variable_at(l, 1);
  variable.is_sum = take(l, "sum");
  variable.number = number_at(l, 0);
  variable.earlier = l->local_variables;
  l->local_variables = arena_copy(l->graph->lasting, &variable, sizeof variable);
}

// check.unset.type d, a, shadow
static void lower_unset(Lowering *l) {
  PtxType type = l->insn->types[0];
  Value value = source(l, 1, type), shadow = source(l, 2, PTX_B32);
  if (!l->local_variables || width_of(type) == WIDTH_PREDICATE) refuse_instruction(l);
  Step *step =
      add_check(l, OP_UNSET, COMPUTE(l, OP_ne_u32, shadow, constant32(l, 0)), value, shadow);
  step->detail.variables = l->local_variables;
  result(l, add_output(l, step, width_of(type)));
}

void lower_check(Lowering *l) {
  l->cost = (Site){0};
  int kind = take_one(l, "index read write add sub mul");
  if (kind >= 0)
    lower_test(l, (CheckKind)kind);
  else if ((kind = take_one(l, "ballot bit width mask")) >= 0)
    lower_test_of_width(l, (CheckKind)(CHECK_BALLOT + kind));
  else if (take(l, "barrier"))
    lower_counting_barrier(l);
  else if (take(l, "variable"))
    lower_variable(l);
  else if (take(l, "unset"))
    lower_unset(l);
  else
    refuse_instruction(l);
}
