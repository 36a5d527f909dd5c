// An address in shared, local or constant memory has 32 bits, but clang computes it with 64. This
// finds the values of which only the low half matters, and halves them.
#include "gpu/engine/decode/graph.h"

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

static bool stays_wide(const Graph *graph, const bool *narrows, Value value) {
  return graph_value(graph, value)->width == WIDTH_64 && !narrows[value] &&
         !graph_is_constant(graph, value);
}

// A step narrows as a whole or not at all. Returns whether it ruled out any value.
static bool rule_out(const Graph *graph, const Step *step, bool *narrows) {
  bool can_narrow = low_half_of(step) != OP_NONE && narrows[step->out[0]], changed = false;
  for (unsigned k = 0; k < step->in_count; k++)
    can_narrow &= !stays_wide(graph, narrows, step->in[k]);
  if (can_narrow) return false;
  bool has_short_address = op_is_access(step->op) && step->detail.access.window;
  for (unsigned k = has_short_address ? ACCESS_INDEX + 1 : 0; k < step->in_count; k++) {
    changed |= narrows[step->in[k]];
    narrows[step->in[k]] = false;
  }
  for (unsigned k = 0; k < step->out_count; k++) {
    changed |= narrows[step->out[k]];
    narrows[step->out[k]] = false;
  }
  return changed;
}

static void narrow_step(Graph *graph, Step *step) {
  step->op = low_half_of(step);
  graph_value(graph, step->out[0])->width = WIDTH_32;
  for (unsigned k = 0; k < step->in_count; k++)
    if (graph_is_constant(graph, step->in[k]))
      step->in[k] = graph_constant(graph, WIDTH_32, graph_value(graph, step->in[k])->preset.bits);
}

void narrow_addresses(Graph *graph) {
  bool *narrows = alloc_zeroed(graph->values.count, sizeof *narrows);
  for (Value value = 0; value < graph->values.count; value++) {
    const ValueInfo *info = graph_value(graph, value);
    narrows[value] = info->width == WIDTH_64 && info->definitions;
  }
  for (bool changed = true; changed;) {
    changed = false;
    VEC_FOR_EACH (run, &graph->runs) {
      VEC_FOR_EACH (step, &run->steps) changed |= rule_out(graph, step, narrows);
    }
  }
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (step, &run->steps) {
      if (step->out_count && narrows[step->out[0]]) narrow_step(graph, step);
    }
  }
  free(narrows);
}
