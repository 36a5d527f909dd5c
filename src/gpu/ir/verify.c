// Tests the rules that the passes and the graph's users rely on.
#include "gpu/ir/analysis/control_flow.h"
#include "gpu/ir/dump.h"

// Each of these returns the rule that is broken, or NULL.

static const char *check_operands(const Graph *graph, const Step *step) {
  if (step->op == OP_NONE || step->op >= OP_COUNT || step->in_count > MAX_INPUTS ||
      step->out_count > MAX_OUTPUTS)
    return "is no step";
  for (unsigned k = 0; k < step->in_count + step->out_count; k++) {
    Value value = k < step->in_count ? step->in[k] : step->out[k - step->in_count];
    if (!value || value >= graph->values.count) return "names a value that does not exist";
    if (k >= step->in_count && graph_value(graph, value)->definer == DEFINED_AS_PRESET)
      return "writes a preset";
  }
  return NULL;
}

static Width input_width(const Graph *graph, const Step *step, unsigned k) {
  return k < step->in_count ? graph_value(graph, step->in[k])->width : WIDTH_NONE;
}

static bool has_right_widths(const Graph *graph, const Step *step) {
  if (step->op == OP_BRANCH) return input_width(graph, step, 0) == WIDTH_PREDICATE;
  if (op_is_access(step->op))
    return input_width(graph, step, ACCESS_INDEX) >= WIDTH_32 &&
           input_width(graph, step, ACCESS_BASE) == WIDTH_64;
  if (!op_is_lanewise(step->op)) return true;
  const OpRow *row = op_row(step->op);
  for (unsigned k = 0; k < COUNT_OF(row->operands); k++)
    if (input_width(graph, step, k) != row->operands[k]) return false;
  return step->out_count == 1 && graph_value(graph, step->out[0])->width == row->result;
}

static const char *check_step(const Graph *graph, uint32_t r, uint32_t index) {
  const Run *run = graph_run(graph, r);
  const Step *step = &run->steps.items[index];
  const char *broken = check_operands(graph, step);
  if (broken) return broken;
  if ((step->op >= OP_JUMP) != (step == run_last_step(run)))
    return "must transfer control exactly if it is the last";
  if (!has_right_widths(graph, step)) return "has an operand of the wrong width";
  for (unsigned k = 0; graph->is_ssa && k < step->in_count; k++)
    if (!is_defined_before(graph, step->in[k], r, index))
      return "uses a value that is not defined on every way there";
  for (unsigned k = 0; graph->is_ssa && k < step->out_count; k++)
    if (graph_step_of(graph, step->out[k]) != step) return "is not its value's only definition";
  return NULL;
}

static const char *check_phi(const Graph *graph, const Run *run, const Phi *phi) {
  if (!graph->is_ssa || graph_phi_of(graph, phi->out) != phi)
    return "has a phi that is not its value's only definition";
  for (uint32_t k = 0; k < run->predecessor_count; k++) {
    if (!is_defined_before(graph, phi->in[k], run->predecessors[k], UINT32_MAX))
      return "has a phi of a value that its predecessor lacks";
    if (graph_value(graph, phi->in[k])->width != graph_value(graph, phi->out)->width)
      return "has a phi of the wrong width";
  }
  return NULL;
}

static const char *check_edge(const Graph *graph, uint32_t from, uint32_t to) {
  if (to >= graph->runs.count || graph_run(graph, to)->function != graph_run(graph, from)->function)
    return "leads out of its function";
  const Run *run = graph_run(graph, to);
  if (!run->predecessors) return NULL; // not yet ordered
  uint32_t index = run_predecessor_index(run, from);
  if (index >= run->predecessor_count) return "is not among its successor's predecessors";
  if (!run_dominates(graph, run->dominators.parent, from))
    return "goes round its successor's dominator";
  const Loop *loop = run->loop == NO_LOOP ? NULL : &graph->loops.items[run->loop];
  if (to <= from && !(loop && loop->head == to && loop->latch == from))
    return "goes back, but is no latch";
  return NULL;
}

static const char *check_run(const Graph *graph, uint32_t r) {
  const Run *run = graph_run(graph, r);
  if (!run->steps.count) return "is empty";
  Op op = run_last_step(run)->op;
  if ((run->next == NO_RUN) != (op >= OP_RETURN) || (run->taken != NO_RUN) != (op == OP_BRANCH))
    return "has successors that do not fit its last step";
  const char *broken = NULL;
  uint32_t successors[2];
  for (unsigned k = run_successors(run, successors); k-- > 0 && !broken;)
    broken = check_edge(graph, r, successors[k]);
  for (size_t i = 0; i < run->phis.count && !broken; i++)
    broken = check_phi(graph, run, &run->phis.items[i]);
  return broken;
}

bool verify_graph(const Graph *graph, Diag *diag) {
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    const char *broken = check_run(graph, r);
    if (broken) return diag_error(diag, "run%u %s", r, broken);
    for (uint32_t i = 0; i < graph_run(graph, r)->steps.count; i++)
      if ((broken = check_step(graph, r, i)))
        return diag_error(diag, "step %u of run%u %s", i, r, broken);
  }
  return true;
}
