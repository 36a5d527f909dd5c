// Fuses `a * b + c` in half and bfloat16, which clang sees only as assembly. An H100's assembler
// fuses a product that nothing but sums in its own loop uses; of two products, the first.
#include "base/pattern.h"
#include "gpu/ir/pass/passes.h"

// Any modifier, such as .rn, keeps an instruction apart.
static bool is_part_of(const Step *step, const char *opcodes) {
  const char *type = strchr(step->site.spelling, '.');
  return type && type[1 + (type[1] == 'b')] == 'f' &&
         pattern_matches(".f16 .f16x2 .bf16 .bf16x2", type) &&
         pattern_matches(opcodes, step->site.spelling);
}

static bool is_of_sum(const Step *step) { return is_part_of(step, "add.* sub.*"); }

static bool only_forwards(const Graph *graph, const Step *step) {
  return step->op == OP_pack_u16 || step->op == OP_extend_u16 ||
         (step->op == OP_shr_u32 && graph_equals(graph, step->in[1], 16));
}

// The product whose rounded result is that half of the value, or NULL.
static const Step *product_in(const Graph *graph, Value value, unsigned half) {
  const Step *step;
  while ((step = graph_step_of(graph, value)) && only_forwards(graph, step)) {
    if (half && step->op != OP_pack_u16) return NULL;
    value = step->in[half];
    half = step->op == OP_shr_u32;
  }
  if (!step || half || (step->op != OP_nearest_f16 && step->op != OP_from_f32_bf16)) return NULL;
  step = graph_step_of(graph, step->in[0]);
  return step && step->op == OP_mul_f32 && is_part_of(step, "mul.*") ? step : NULL;
}

static uint32_t loop_of(const Graph *graph, const Step *step) {
  return graph_run(graph, graph_value(graph, step->out[0])->run)->loop;
}

// A phi has no `user`.
static void note_use(const Graph *graph, Value value, const Step *user, bool *stays_apart) {
  for (unsigned half = 0; half < 2; half++) {
    const Step *product = product_in(graph, value, half);
    if (product && !(user && is_of_sum(user) && loop_of(graph, user) == loop_of(graph, product)))
      stays_apart[product->out[0]] = true;
  }
}

// By the value of a product.
static bool *find_unfusable(const Graph *graph) {
  bool *stays_apart = alloc_zeroed(graph->values.count, sizeof *stays_apart);
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++)
        note_use(graph, phi->in[k], NULL, stays_apart);
    VEC_FOR_EACH (step, &run->steps)
      for (unsigned k = 0; k < step->in_count && !only_forwards(graph, step); k++)
        note_use(graph, step->in[k], step, stays_apart);
  }
  return stays_apart;
}

// A difference first adds a step to `steps` that negates what it takes away.
static Step fused(Graph *graph, Step sum, const bool *stays_apart, Steps *steps) {
  for (unsigned k = 0; k < 2; k++) {
    const Step *widening = graph_step_of(graph, sum.in[k]);
    const Step *product = widening ? product_in(graph, widening->in[0], 0) : NULL;
    if (!product || stays_apart[product->out[0]]) continue;
    Value operands[] = {product->in[0], product->in[1], sum.in[1 - k]};
    if (sum.op == OP_sub_f32) {
      Value *taken = &operands[k ? 0 : 2];
      Step negation = {
          OP_neg_f32, {graph_add_value(graph, WIDTH_32)},
          {*taken},   1,
          1,          .site = {.where = sum.site.where, .spelling = sum.site.spelling}};
      VEC_PUSH(steps, negation);
      *taken = negation.out[0];
    }
    sum.op = widening->op == OP_widen_f16 ? OP_fma_odd_f16 : OP_fma_odd_f32;
    memcpy(sum.in, operands, sizeof operands);
    sum.in_count = COUNT_OF(operands);
    sum.site.flops *= 2;
    break;
  }
  return sum;
}

void fuse_narrow_products(Graph *graph) {
  bool has_any = false;
  FOR_EACH_STEP (step, graph) has_any |= step->op == OP_mul_f32 && is_part_of(step, "mul.*");
  if (!has_any) return;
  bool *stays_apart = find_unfusable(graph);
  // Values name their steps by place, so no run changes until all are done.
  Steps *new_steps = alloc_zeroed(graph->runs.count, sizeof *new_steps);
  for (uint32_t r = 0; r < graph->runs.count; r++)
    VEC_FOR_EACH (step, &graph_run(graph, r)->steps) {
      bool is_sum = (step->op == OP_add_f32 || step->op == OP_sub_f32) && is_of_sum(step);
      Step next = is_sum ? fused(graph, *step, stays_apart, &new_steps[r]) : *step;
      VEC_PUSH(&new_steps[r], next);
    }
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    VEC_FREE(&graph_run(graph, r)->steps);
    graph_run(graph, r)->steps = new_steps[r];
  }
  free(new_steps);
  free(stays_apart);
}
