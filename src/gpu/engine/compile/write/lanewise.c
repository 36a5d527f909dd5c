// The rows of ops.def. Each is a function of rows.c, which the compiler inlines, unless it is just
// one of LLVM's instructions: those spare the compiler most of its work.
#include "gpu/engine/compile/write/writer.h"
#include "gpu/ir/analysis/control_flow.h"

// Of two operands that have the result's type, or that they compare.
static const char *const INSTRUCTIONS[OP_LOAD] = {
    [OP_add_u32] = "add",     [OP_add_u64] = "add",     [OP_sub_u32] = "sub",
    [OP_sub_u64] = "sub",     [OP_mul_lo_u32] = "mul",  [OP_mul_lo_u64] = "mul",
    [OP_and_u32] = "and",     [OP_and_u64] = "and",     [OP_and_pred] = "and",
    [OP_or_u32] = "or",       [OP_or_u64] = "or",       [OP_or_pred] = "or",
    [OP_xor_u32] = "xor",     [OP_xor_u64] = "xor",     [OP_xor_pred] = "xor",
    [OP_eq_u32] = "icmp eq",  [OP_eq_u64] = "icmp eq",  [OP_ne_u32] = "icmp ne",
    [OP_ne_u64] = "icmp ne",  [OP_lt_u32] = "icmp ult", [OP_lt_u64] = "icmp ult",
    [OP_lt_s32] = "icmp slt", [OP_lt_s64] = "icmp slt", [OP_le_u32] = "icmp ule",
    [OP_le_u64] = "icmp ule", [OP_le_s32] = "icmp sle", [OP_le_s64] = "icmp sle",
};

// One step on the operands of one chunk, which are all vectors or all scalars.
typedef struct {
  Op op;
  bool is_vector;
  unsigned count;
  const char *in[4];
} Application;

static const char *type_of(IrWriter *w, const Application *a, Width width) {
  return a->is_vector ? vector_of(w, scalar_type(width)) : scalar_type(width);
}

// A row takes and gives a predicate as 32 bits.
static const char *call_row(IrWriter *w, const Application *a) {
  const OpRow *row = op_row(a->op);
  const char *name = words(w, "row%u_%s_%s", a->is_vector ? w->lanes : 1, row->name, row->type);
  const char *places[5] = {"null", "null", "null", "null", "null"};
  for (unsigned k = 0; k <= a->count; k++) {
    Width width = k ? row->operands[k - 1] : row->result;
    const char *type = type_of(w, a, width == WIDTH_64 ? WIDTH_64 : WIDTH_32);
    places[k] = ir_slot(w, type, words(w, "%s.%u", name, k));
    if (!k) continue;
    const char *operand = a->in[k - 1];
    if (width == WIDTH_PREDICATE) operand = ir_resize(w, operand, 1, 32, a->is_vector);
    ir_store(w, type, operand, places[k]);
  }
  ir_declare(w, "void @%s(ptr, ptr, ptr, ptr, ptr)", name);
  ir_do(w, "call void @%s(ptr %s, ptr %s, ptr %s, ptr %s, ptr %s)", name, places[0], places[1],
        places[2], places[3], places[4]);
  if (row->result != WIDTH_PREDICATE) return ir_load(w, type_of(w, a, row->result), places[0]);
  const char *type = type_of(w, a, WIDTH_32);
  return ir(w, "icmp ne %s %s, " ZEROS, type, ir_load(w, type, places[0]));
}

static const char *apply(IrWriter *w, const Application *a) {
  const char *type = type_of(w, a, op_row(a->op)->operands[0]);
  switch (a->op) {
  case OP_mov_u32:
  case OP_mov_u64:
  case OP_mov_pred: return a->in[0];
  case OP_not_pred: return ir(w, "xor %s %s, %s", type, a->in[0], a->is_vector ? ALL_TRUE : "true");
  case OP_selp_u32:
  case OP_selp_u64:
    return ir(w, "select %s %s, %s %s, %s %s", type_of(w, a, WIDTH_PREDICATE), a->in[2], type,
              a->in[0], type, a->in[1]);
  default: break;
  }
  if (!INSTRUCTIONS[a->op]) return call_row(w, a);
  return ir(w, "%s %s %s, %s", INSTRUCTIONS[a->op], type, a->in[0], a->in[1]);
}

static void divide_by_inverse(IrWriter *w, Application *a, const ValueBundle *divisor, unsigned u) {
  Op inverse, by_inverse;
  if (!a->is_vector || !shape_is_flat(&divisor->shape) ||
      !op_divides_by_inverse(a->op, &inverse, &by_inverse))
    return;
  const char *factor = call_row(w, &(Application){inverse, false, 1, {divisor->part[u]}});
  a->op = by_inverse;
  a->in[a->count++] = ir_splat(w, "i64", factor);
}

// Ends the block unless the active lanes, taken as signed, lie from `lowest` up without wrapping.
static void bet_on_range(IrWriter *w, const ValueBundle *bundle, bool may_be_negative) {
  PatternRange range = shape_range(&bundle->shape);
  const char *type = scalar_type(bundle->width), *vector = vector_of(w, type), *may_lose = "false";
  int64_t most = bundle->width == WIDTH_64 ? INT64_MAX : INT32_MAX;
  int64_t lowest = (may_be_negative ? -most - 1 : 0) - range.least, highest = most - range.most;
  FOR_EACH_CHUNK(u, w) {
    const char *from_lowest = ir(w, "sub %s %s, %" PRId64, type, bundle->part[u], lowest);
    const char *is_near_edge =
        ir(w, "icmp ugt %s %s, %" PRIu64, type, from_lowest, (uint64_t)highest - (uint64_t)lowest);
    may_lose = ir(w, "or i1 %s, %s", may_lose, is_near_edge);
    if (bundle->shape.is_common) break;
  }
  const char *after = ir_if_rare(w, may_lose);
  Masks losers = {0};
  FOR_EACH_CHUNK(u, w) {
    // Those that are far from 0 are given up as well.
    const char *shifted = ir(w, "add %s %s, splat (%s %d)", vector, bundle_vector(w, bundle, u),
                             type, may_be_negative ? 1 << 30 : 0);
    const char *is_far = ir(w, "icmp uge %s %s, splat (%s %d)", vector, shifted, type,
                            may_be_negative ? INT32_MAX : 1 << 30);
    losers.part[u] = mask_and(w, w->masks.part[u], is_far);
  }
  ir_end_if(w, masks_any(w, losers), BLOCK_MISJUDGED);
  ir_go_on(w, after);
}

static Op signed_form(Op op) {
  return op == OP_widen_u32 ? OP_widen_s32 : op == OP_mul_wide_u32 ? OP_mul_wide_s32 : op;
}

void write_lanewise(IrWriter *w, const Step *step) {
  ValueBundle in[4], out = {.width = graph_value(w->graph, step->out[0])->width};
  ScalarRule rule = pattern_of_step(w->plan, step, w->run, &out.shape);
  for (unsigned k = 0; k < step->in_count; k++) {
    in[k] = operand_get(w, step, k);
    uint64_t bits;
    if (rule == SCALAR_HIGH_BITS && known_bits(w->plan, step->in[k], &bits)) FOR_EACH_CHUNK(u, w)
    in[k].part[u] = words(w, "%" PRIu64, bits >> out.shape.zero_bits << out.shape.zero_bits);
    if ((rule == SCALAR_WIDENED || rule == SCALAR_SIGN_OF_LANE) && !shape_is_flat(&in[k].shape))
      bet_on_range(w, &in[k], rule == SCALAR_WIDENED && signed_form(step->op) == step->op);
  }
  FOR_EACH_CHUNK(u, w) {
    Application a = {rule == SCALAR_WIDENED ? signed_form(step->op) : step->op,
                     rule == SCALAR_NONE,
                     step->in_count,
                     {0}};
    if (rule == SCALAR_SIGN_OF_LANE || (u && out.shape.is_common)) {
      out.part[u] = u ? out.part[0] : "0";
      continue;
    }
    for (unsigned k = 0; k < a.count; k++)
      a.in[k] = a.is_vector ? bundle_vector(w, &in[k], u) : in[k].part[u];
    if (a.count == 2) divide_by_inverse(w, &a, &in[1], u);
    out.part[u] = apply(w, &a);
  }
  value_set(w, step->out[0], out);
}

// The test of an array's index fails if `length <= index`. For a pattern, the scalar tells that all
// is well. Returns whether it may not be.
static const char *may_fail_index_test(IrWriter *w, Value condition) {
  const Step *test = graph_step_of(w->graph, condition);
  uint64_t length;
  if (!test || (test->op != OP_le_u32 && test->op != OP_le_u64) ||
      !known_bits(w->plan, test->in[0], &length) || length >= INT32_MAX ||
      !value_is_at_hand(w, test->in[1]))
    return NULL;
  ValueBundle index = value_get(w, test->in[1]);
  PatternRange range = shape_range(&index.shape);
  int64_t room = (int64_t)length - (range.most - range.least);
  if (index.shape.kind != SHAPE_PATTERN || room <= 0) return NULL;
  const char *type = scalar_type(index.width), *may_fail = "false";
  FOR_EACH_CHUNK(u, w) {
    const char *lowest = ir(w, "add %s %s, %" PRId32, type, index.part[u], range.least);
    may_fail =
        ir(w, "or i1 %s, %s", may_fail, ir(w, "icmp uge %s %s, %" PRId64, type, lowest, room));
    if (index.shape.is_common) break;
  }
  return may_fail;
}

void write_guard(IrWriter *w, Value condition, bool is_bad) {
  ValueBundle holds = value_get(w, condition);
  if (holds.shape.is_common)
    return ir_end_if(w, ir(w, "xor i1 %s, %d", holds.part[0], !is_bad), BLOCK_ABANDONED);
  const char *may_fail = is_bad ? may_fail_index_test(w, condition) : NULL;
  const char *after = may_fail ? ir_if_rare(w, may_fail) : NULL;
  Masks failing = {0};
  FOR_EACH_CHUNK(u, w) {
    const char *lanes = bundle_vector(w, &holds, u);
    if (!is_bad) lanes = ir(w, "xor %s %s, " ALL_TRUE, vector_of(w, "i1"), lanes);
    failing.part[u] = mask_and(w, w->masks.part[u], lanes);
  }
  ir_end_if(w, masks_any(w, failing), BLOCK_ABANDONED);
  if (after) ir_go_on(w, after);
}
