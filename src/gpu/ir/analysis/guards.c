#include "gpu/ir/analysis/guards.h"

enum { MAX_GUARD_DEPTH = 8 }; // of `and`, `or` and `not`

// Compilers write `a < n && b < n` as `max(a, b) < n`.
static void add_inequality(const Graph *graph, Inequality inequality, Inequalities *known) {
  const Step *step = graph_step_of(graph, inequality.low);
  if (!step || step->op != (inequality.is_signed ? OP_max_s32 : OP_max_u32)) {
    VEC_PUSH(known, inequality);
    return;
  }
  for (unsigned k = 0; k < step->in_count; k++) {
    inequality.low = step->in[k];
    VEC_PUSH(known, inequality);
  }
}

// Adds what follows from a predicate's being true, or false.
static void add_inequalities(const Graph *graph, Value predicate, bool holds, unsigned depth,
                             Inequalities *known) {
  const Step *step = graph_step_of(graph, predicate);
  if (!step || depth > MAX_GUARD_DEPTH) return;
  Op op = step->op;
  if (op == OP_not_pred || op == (holds ? OP_and_pred : OP_or_pred))
    for (unsigned k = 0; k < step->in_count; k++)
      add_inequalities(graph, step->in[k], holds != (op == OP_not_pred), depth + 1, known);
  bool is_signed = op == OP_lt_s32 || op == OP_le_s32 || op == OP_lt_s64 || op == OP_le_s64;
  bool is_strict = op == OP_lt_s32 || op == OP_lt_u32 || op == OP_lt_s64 || op == OP_lt_u64;
  if (is_signed || is_strict || op == OP_le_u32 || op == OP_le_u64)
    add_inequality(graph,
                   (Inequality){step->in[!holds], step->in[holds], is_signed, is_strict != holds},
                   known);
}

void add_edge_inequalities(const Graph *graph, uint32_t from, uint32_t to, Inequalities *known) {
  const Run *run = graph_run(graph, from);
  if (run_last_step(run)->op == OP_BRANCH && run->next != run->taken)
    add_inequalities(graph, run_last_step(run)->in[0], to == run->taken, 0, known);
}

void add_entry_inequalities(const Graph *graph, uint32_t r, Inequalities *known) {
  const Run *run = graph_run(graph, r);
  bool is_head = run->loop != NO_LOOP && graph->loops.items[run->loop].head == r &&
                 graph->loops.items[run->loop].is_natural;
  if (run->predecessor_count == 1U + is_head)
    add_edge_inequalities(graph, run->predecessors[0], r, known);
}
