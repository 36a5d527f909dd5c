// Adds steps and runs to the function that is being lowered.
#include "gpu/ir/lower/lower.h"

Width width_of(PtxType type) {
  if (type == PTX_PRED) return WIDTH_PREDICATE;
  return ptx_type_bits(type) > 32 ? WIDTH_64 : WIDTH_32;
}

Value constant32(Lowering *l, uint64_t bits) { return graph_constant(l->graph, WIDTH_32, bits); }
Value constant64(Lowering *l, uint64_t bits) { return graph_constant(l->graph, WIDTH_64, bits); }

Step *add_step(Lowering *l, Op op) {
  Step step = {.op = op, .is_pinned = l->is_rounding};
  if (!step_is_move(&step) && op != OP_SET_ROUNDING) {
    step.site = l->cost;
    l->cost = (Site){0};
  }
  step.site.where = l->insn ? l->insn->where : l->function->where;
  step.site.spelling = l->insn ? l->insn->spelling : "ret";
  Steps *steps = &l->graph->runs.items[l->run].steps;
  VEC_PUSH(steps, step);
  return &VEC_LAST(steps);
}

void add_input(Step *step, Value value) { step->in[step->in_count++] = value; }

Value add_output(Lowering *l, Step *step, Width width) {
  return step->out[step->out_count++] = graph_add_value(l->graph, width);
}

void move(Lowering *l, Value to, Value from) {
  Width width = graph_value(l->graph, to)->width;
  from = resize(l, from, width);
  Step *step = add_step(l, move_op(width));
  add_input(step, from);
  step->out[step->out_count++] = to;
}

Value resize(Lowering *l, Value value, Width width) {
  const ValueInfo *info = graph_value(l->graph, value);
  if (info->width == width) return value;
  if (graph_is_constant(l->graph, value)) return graph_constant(l->graph, width, info->preset.bits);
  if (info->width == WIDTH_32 && width == WIDTH_64) return COMPUTE(l, OP_widen_u32, value);
  if (info->width == WIDTH_64 && width == WIDTH_32) return COMPUTE(l, OP_low_u64, value);
  refuse_instruction(l);
  return NO_VALUE;
}

Value extend(Lowering *l, Value value, PtxType type, Width width) {
  if (ptx_type_bits(type) < 32) value = COMPUTE_AS(l, "extend", type, value);
  if (ptx_type_bits(type) <= 32 && width == WIDTH_64)
    return COMPUTE(l, ptx_type_class(type) == 's' ? OP_widen_s32 : OP_widen_u32, value);
  return resize(l, value, width);
}

Value compute_op(Lowering *l, Op op, const Value operands[4]) {
  if (op == OP_NONE) {
    refuse_instruction(l);
    return NO_VALUE;
  }
  const OpRow *row = op_row(op);
  Value inputs[4];
  unsigned count = 0;
  for (; count < 4 && row->operands[count]; count++)
    inputs[count] = resize(l, operands[count], row->operands[count]);
  Step *step = add_step(l, op);
  for (unsigned k = 0; k < count; k++) add_input(step, inputs[k]);
  return add_output(l, step, row->result);
}

void lower_as_row(Lowering *l) {
  Value operands[4] = {0};
  PtxType type = l->insn->types[0];
  Op op = l->insn->types[1] ? OP_NONE : op_find(l->insn->opcode, type);
  for (size_t k = 0; op && k < 4 && op_row(op)->operands[k]; k++) {
    Width width = op_row(op)->operands[k];
    operands[k] = source(l, k + 1,
                         width == width_of(type)    ? type
                         : width == WIDTH_PREDICATE ? PTX_PRED
                                                    : PTX_U32);
  }
  result(l, compute_op(l, op, operands));
}

void continue_in_new_run(Lowering *l) {
  uint32_t next = graph_add_run(l->graph, l->function_index);
  l->graph->runs.items[l->run].next = next;
  l->run = next;
}

void jump_to(Lowering *l, uint32_t run) {
  add_step(l, OP_JUMP)->site.unit = UNIT_NONE;
  l->graph->runs.items[l->run].next = run;
}

void branch_to(Lowering *l, Value condition, uint32_t run) {
  Step *branch = add_step(l, OP_BRANCH);
  add_input(branch, condition);
  branch->site.unit = UNIT_BRANCH;
  l->graph->runs.items[l->run].taken = run;
  continue_in_new_run(l);
}
