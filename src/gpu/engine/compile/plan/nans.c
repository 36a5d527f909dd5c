// A card has one NaN for the results of float arithmetic. Making it after every step would double
// their cost, so this finds where the bits of a float can be seen.
#include "gpu/engine/compile/plan/blueprint.h"
#include "gpu/ir/analysis/edges.h"

static const struct {
  const char *result, *operands[4];
} TYPES[] = {
    {0},
#define ROW(name, type, R, A, B, C, D, ...) {#R, {#A, #B, #C, #D}},
#include "gpu/ir/ops.def"
};

static bool makes_float(const Step *step) {
  return op_is_lanewise(step->op) && !strcmp(TYPES[step->op].result, "f32");
}

static bool passes_on(const Step *step, unsigned operand) {
  return step->op == OP_mov_u32 || (step->op == OP_selp_u32 && operand < 2);
}

static bool ignores_nan(const Step *step, unsigned operand) {
  if (!op_is_lanewise(step->op) || strcmp(TYPES[step->op].operands[operand], "f32") != 0)
    return false;
  return strcmp(TYPES[step->op].result, "f64") != 0 && step->op != OP_from_f32_f16 &&
         step->op != OP_from_f32_bf16;
}

bool step_shows_nan(const Blueprint *plan, const Step *step, unsigned operand) {
  if (!passes_on(step, operand)) return !ignores_nan(step, operand);
  const ValuePlan *out = &plan->values[step->out[0]];
  return !out->has_raw_nan && !out->hides_nan;
}

// What flows from a value to its copies: that it is the result of arithmetic, or may be any bits.
enum { FROM_ARITHMETIC = 1, FROM_ELSEWHERE = 2 };

static uint64_t source_of(const Graph *graph, Value value) {
  const Step *step = graph_step_of(graph, value);
  if (graph_phi_of(graph, value) || (step && passes_on(step, 0))) return 0;
  if (step && makes_float(step)) return FROM_ARITHMETIC;
  uint64_t magnitude = graph_value(graph, value)->preset.bits & INT32_MAX;
  return graph_is_constant(graph, value) && magnitude <= 0x7f800000 ? 0 : FROM_ELSEWHERE;
}

void plan_nans(Blueprint *plan) {
  const Graph *graph = plan->graph;
  size_t count = graph->values.count;
  uint64_t *sources = alloc_zeroed(count, sizeof *sources),
           *is_seen = alloc_zeroed(count, sizeof *is_seen);
  Edges forward = {0}, backward = {0};
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++)
        edges_add(&forward, phi->in[k], phi->out);
    VEC_FOR_EACH (step, &run->steps)
      for (unsigned k = 0; k < step->in_count; k++) {
        if (passes_on(step, k)) edges_add(&forward, step->in[k], step->out[0]);
        is_seen[step->in[k]] |= !passes_on(step, k) && !ignores_nan(step, k);
      }
  }
  VEC_FOR_EACH (pair, &forward.pairs) edges_add(&backward, pair->to, pair->from);
  for (Value value = 1; value < count; value++) sources[value] = source_of(graph, value);
  edges_index(&forward, count);
  edges_index(&backward, count);
  edges_spread(&forward, sources);
  edges_spread(&backward, is_seen);
  for (Value value = 1; value < count; value++) {
    plan->values[value].has_raw_nan = sources[value] == FROM_ARITHMETIC;
    plan->values[value].hides_nan = !is_seen[value];
  }
  edges_free(&forward);
  edges_free(&backward);
  free(sources);
  free(is_seen);
}
