// Branches, and the ways in which a function or a thread ends.
#include "gpu/ir/lower/lower.h"

// What follows in the PTX goes into a run of its own, which only a label can lead to.
static void end_run(Lowering *l, Op op, uint32_t next) {
  add_step(l, op)->site.unit = UNIT_BRANCH;
  l->graph->runs.items[l->run].next = next;
  l->run = graph_add_run(l->graph, l->function_index);
}

static uint32_t label(Lowering *l, const PtxOperand *operand) {
  if (operand->kind == OPERAND_LABEL) return run_of_label(l, operand->index);
  refuse_instruction(l);
  return l->run;
}

// {@p} bra{.uni} label
static void lower_branch(Lowering *l) {
  take(l, "uni");
  uint32_t target = label(l, &l->insn->operands[0]);
  const PtxOperand *guard = l->insn->guard;
  if (!guard) {
    end_run(l, OP_JUMP, target);
    return;
  }
  PtxOperand plain = *guard;
  plain.negated = false;
  uint32_t from = l->run;
  branch_to(l, read_operand(l, &plain, PTX_PRED), target);
  if (guard->negated) {
    l->graph->runs.items[from].taken = l->run;
    l->graph->runs.items[from].next = target;
  }
}

// brx.idx{.uni} index, labels
static void lower_branch_table(Lowering *l) {
  take(l, "idx");
  take(l, "uni");
  const PtxOperand *labels = &l->insn->operands[1];
  if (labels->kind != OPERAND_LIST) refuse_instruction(l);
  Value index = source(l, 0, PTX_U32);
  for (size_t i = 0; i < labels->item_count; i++)
    branch_to(l, COMPUTE(l, OP_eq_u32, index, constant32(l, i)), label(l, &labels->items[i]));
  end_run(l, OP_TRAP, NO_RUN);
}

static void lower_return(Lowering *l) {
  take(l, "uni");
  end_run(l, l->function->is_kernel || is_opcode(l, "exit") ? OP_EXIT : OP_RETURN, NO_RUN);
}

static void lower_trap(Lowering *l) { end_run(l, OP_TRAP, NO_RUN); }

static void lower_sleep(Lowering *l) {
  Value nanoseconds = source(l, 0, PTX_U32);
  add_input(add_step(l, OP_CLOCK), nanoseconds);
}

// A launch starts only when the one before it has ended, so there is nothing to wait for or signal.
static void lower_grid_dependency(Lowering *l) {
  if (take_one(l, "wait launch_dependents") < 0) refuse_instruction(l);
}

const LoweringRule CONTROL_RULES[] = {
    {"bra", lower_branch, 1},
    {"brx", lower_branch_table, 2},
    {"call", lower_call, 3},
    {"check", lower_check, 2},
    {"ret", lower_return, 0},
    {"exit", lower_return, 0},
    {"trap", lower_trap, 0},
    {"brkpt", lower_trap, 0},
    {"nanosleep", lower_sleep, 1},
    {"griddepcontrol", lower_grid_dependency, 0},
    {0},
};
