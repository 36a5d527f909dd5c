#include "gpu/ir/analysis/guards.h"

enum { MAX_GUARD_DEPTH = 8 }; // of `and`, `or`, `not`, `min` and `max`

// Compilers write `a < n && b < n` as `max(a, b) < n`, and the same with `min` on the right.
static void add_inequality(const Graph *graph, Inequality whole, unsigned depth,
                           Inequalities *known) {
  const Step *low = graph_step_of(graph, whole.low), *high = graph_step_of(graph, whole.high);
  bool splits_low = low && low->op == (whole.is_signed ? OP_max_s32 : OP_max_u32);
  bool splits_high = high && high->op == (whole.is_signed ? OP_min_s32 : OP_min_u32);
  if (depth > MAX_GUARD_DEPTH || (!splits_low && !splits_high)) {
    VEC_PUSH(known, whole);
    return;
  }
  for (unsigned k = 0; k < 2; k++) {
    *(splits_low ? &whole.low : &whole.high) = (splits_low ? low : high)->in[k];
    add_inequality(graph, whole, depth + 1, known);
  }
}

static void add_consequences(const Graph *graph, Value predicate, bool holds, unsigned depth,
                             Inequalities *known) {
  const Step *step = graph_step_of(graph, predicate);
  if (!step || depth > MAX_GUARD_DEPTH) return;
  Op op = step->op;
  if (op == OP_not_pred || op == (holds ? OP_and_pred : OP_or_pred))
    for (unsigned k = 0; k < step->in_count; k++)
      add_consequences(graph, step->in[k], holds != (op == OP_not_pred), depth + 1, known);
  bool is_signed = op == OP_lt_s32 || op == OP_le_s32 || op == OP_lt_s64 || op == OP_le_s64;
  bool is_strict = op == OP_lt_s32 || op == OP_lt_u32 || op == OP_lt_s64 || op == OP_lt_u64;
  if (is_signed || is_strict || op == OP_le_u32 || op == OP_le_u64)
    add_inequality(graph,
                   (Inequality){step->in[!holds], step->in[holds], RELATION_BELOW, is_signed,
                                .slack = is_strict != holds},
                   depth, known);
  bool is_equal = op == OP_eq_u16 || op == OP_eq_u32 || op == OP_eq_u64;
  if (is_equal || op == OP_ne_u16 || op == OP_ne_u32 || op == OP_ne_u64)
    VEC_PUSH(known, (Inequality){step->in[0], step->in[1],
                                 is_equal == holds ? RELATION_EQUAL : RELATION_UNEQUAL,
                                 .is_short = op == OP_eq_u16 || op == OP_ne_u16});
}

void add_inequalities(const Graph *graph, Value predicate, bool holds, Inequalities *known) {
  add_consequences(graph, predicate, holds, 0, known);
}

void add_edge_inequalities(const Graph *graph, uint32_t from, uint32_t to, Inequalities *known) {
  const Run *run = graph_run(graph, from);
  if (run_last_step(run)->op == OP_BRANCH && run->next != run->taken)
    add_inequalities(graph, run_last_step(run)->in[0], to == run->taken, known);
}

void add_entry_inequalities(const Graph *graph, uint32_t r, Inequalities *known) {
  const Run *run = graph_run(graph, r);
  bool is_head = run->loop != NO_LOOP && graph->loops.items[run->loop].head == r &&
                 graph->loops.items[run->loop].is_natural;
  if (run->predecessor_count == 1U + is_head)
    add_edge_inequalities(graph, run->predecessors[0], r, known);
}
