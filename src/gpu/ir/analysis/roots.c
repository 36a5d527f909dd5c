#include "gpu/ir/analysis/roots.h"

#include "gpu/ir/analysis/edges.h"
#include "gpu/ir/windows.h"

static bool is_root(const ValueInfo *info) {
  if (info->definer != DEFINED_AS_PRESET || info->width != WIDTH_64) return false;
  PresetKind kind = info->preset.kind;
  return kind == PRESET_PARAMETER || kind == PRESET_VARIABLE ||
         (kind == PRESET_CONSTANT && is_generic_address(info->preset.bits));
}

static void add_flow(const Graph *graph, Roots *roots, Edges *flow, Value from, Value to) {
  if (is_root(graph_value(graph, from)) && !roots->of_value[from]) {
    roots->of_value[from] = UINT64_C(1) << roots->count;
    if (roots->count < MAX_ROOTS) roots->presets[roots->count++] = graph_value(graph, from)->preset;
  }
  if (to && graph_value(graph, to)->width == WIDTH_64) edges_add(flow, from, to);
}

uint64_t roots_of_step(const Roots *roots, const Step *step) {
  if (!op_is_access(step->op) || step->detail.access.window) return 0;
  uint64_t from = roots->of_value[step->in[ACCESS_INDEX]] | roots->of_value[step->in[ACCESS_BASE]];
  return from ? from : UNKNOWN_ROOT;
}

Roots analyze_roots(const Graph *graph) {
  Roots roots = {.of_value = alloc_zeroed(graph->values.count, sizeof(uint64_t))};
  Edges flow = {0};
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++)
        add_flow(graph, &roots, &flow, phi->in[k], phi->out);
    VEC_FOR_EACH (step, &run->steps) {
      bool derives = op_is_lanewise(step->op) && step->op != OP_pack_u32;
      for (unsigned k = 0; k < step->in_count; k++)
        add_flow(graph, &roots, &flow, step->in[k], derives ? step->out[0] : NO_VALUE);
      for (unsigned k = 0; k < step->out_count && !derives; k++)
        if (graph_value(graph, step->out[k])->width == WIDTH_64)
          roots.of_value[step->out[k]] = UNKNOWN_ROOT;
    }
  }
  edges_index(&flow, graph->values.count);
  edges_spread(&flow, roots.of_value);
  edges_free(&flow);
  FOR_EACH_STEP (step, graph) {
    if (step->op != OP_LOAD) roots.written |= roots_of_step(&roots, step);
  }
  return roots;
}

void roots_free(Roots *roots) { free(roots->of_value); }
