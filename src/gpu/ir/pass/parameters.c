// A load from a fixed place among the kernel's parameters becomes a preset.
#include "gpu/ir/pass/passes.h"
#include "gpu/ir/windows.h"

// False unless the index is a constant, or a short sum of constants.
static bool add_index(const Graph *graph, Value index, uint64_t *address) {
  enum { MOST_SUMS = 8 };
  const Step *sum;
  for (int i = 0; i < MOST_SUMS && (sum = graph_step_of(graph, index)); i++) {
    if (sum->op != OP_add_u64 || !graph_is_constant(graph, sum->in[1])) return false;
    *address += graph_value(graph, sum->in[1])->preset.bits;
    index = sum->in[0];
  }
  *address += graph_value(graph, index)->preset.bits;
  return graph_is_constant(graph, index);
}

void fold_parameters(Graph *graph) {
  Value *presets = alloc_zeroed(graph->values.count, sizeof *presets);
  uint32_t limit = graph->info->parameter_bytes;
  FOR_EACH_STEP (load, graph) {
    const AccessDetail *detail = &load->detail.access;
    if (load->op != OP_LOAD || detail->window != PARAMETER_WINDOW) continue;
    uint64_t offset = detail->offset - PARAMETER_BASE;
    if (load->out_count != 1 || !add_index(graph, load->in[ACCESS_INDEX], &offset) ||
        offset >= limit || limit - offset < detail->element_bytes)
      continue;
    Preset preset = {.kind = PRESET_PARAMETER, .bytes = detail->element_bytes, .bits = offset};
    presets[load->out[0]] = graph_preset(graph, graph_value(graph, load->out[0])->width, preset);
    load->op = OP_NONE;
  }
  graph_replace_uses(graph, presets);
  free(presets);
}
