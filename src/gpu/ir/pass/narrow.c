// An address in shared or local memory has 32 bits, but clang computes it with 64. This finds the
// values of which only the low half matters, and halves them.
#include "gpu/ir/analysis/edges.h"
#include "gpu/ir/pass/passes.h"

// The operation that gives the low half of this step's result from those of its operands.
static Op low_half_of(const Step *step) {
  switch (step->op) {
  case OP_mov_u64:
  case OP_widen_u32:
  case OP_widen_s32: return OP_mov_u32;
  case OP_add_u64: return OP_add_u32;
  case OP_sub_u64: return OP_sub_u32;
  case OP_mul_lo_u64:
  case OP_mul_wide_u32:
  case OP_mul_wide_s32: return OP_mul_lo_u32;
  case OP_shl_u64: return OP_shl_u32;
  default: return OP_NONE;
  }
}

// A result narrows together with its wide operands, or none of them does.
static void tie(const Graph *graph, Edges *ties, Value out, const Value *in, size_t count) {
  for (size_t k = 0; k < count; k++) {
    if (graph_value(graph, in[k])->width != WIDTH_64 || graph_is_constant(graph, in[k])) continue;
    edges_add(ties, out, in[k]);
    edges_add(ties, in[k], out);
  }
}

static uint64_t *find_unchanged(const Graph *graph) {
  uint64_t *stays = alloc_zeroed(graph->values.count, sizeof *stays);
  for (Value value = 0; value < graph->values.count; value++) {
    const ValueInfo *info = graph_value(graph, value);
    stays[value] = info->width != WIDTH_64 || info->definer == DEFINED_AS_PRESET;
  }
  Edges ties = {0};
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis) tie(graph, &ties, phi->out, phi->in, run->predecessor_count);
    VEC_FOR_EACH (step, &run->steps) {
      if (low_half_of(step)) {
        tie(graph, &ties, step->out[0], step->in, step->in_count);
        continue;
      }
      bool has_short_address = op_is_access(step->op) && step->detail.access.window;
      for (unsigned k = has_short_address ? ACCESS_INDEX + 1 : 0; k < step->in_count; k++)
        stays[step->in[k]] = true;
      for (unsigned k = 0; k < step->out_count; k++) stays[step->out[k]] = true;
    }
  }
  edges_index(&ties, graph->values.count);
  edges_spread(&ties, stays);
  edges_free(&ties);
  return stays;
}

static void narrow(Graph *graph, Value out, Value *in, size_t count) {
  graph_value(graph, out)->width = WIDTH_32;
  for (size_t k = 0; k < count; k++)
    if (graph_is_constant(graph, in[k]))
      in[k] = graph_constant(graph, WIDTH_32, graph_value(graph, in[k])->preset.bits);
}

void narrow_addresses(Graph *graph) {
  uint64_t *stays = find_unchanged(graph);
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis) {
      if (!stays[phi->out]) narrow(graph, phi->out, phi->in, run->predecessor_count);
    }
    VEC_FOR_EACH (step, &run->steps) {
      if (!step->out_count || stays[step->out[0]]) continue;
      step->op = low_half_of(step);
      narrow(graph, step->out[0], step->in, step->in_count);
    }
  }
  free(stays);
}
