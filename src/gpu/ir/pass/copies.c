// Removes moves, and phis that can only have one value. Their users take the original.
#include "gpu/ir/pass/passes.h"

static Value original_of(Value *originals, Value value) {
  Value original = value;
  while (originals[original]) original = originals[original];
  while (value != original) {
    Value next = originals[value];
    originals[value] = original;
    value = next;
  }
  return original;
}

// The one operand that is not the phi itself, or NO_VALUE if there are several.
static Value only_operand(const Run *run, const Phi *phi, Value *originals) {
  Value only = NO_VALUE;
  for (uint32_t k = 0; k < run->predecessor_count; k++) {
    Value operand = original_of(originals, phi->in[k]);
    if (operand == phi->out || operand == only) continue;
    if (only) return NO_VALUE;
    only = operand;
  }
  return only;
}

static bool remove_needless_phis(Graph *graph, Value *originals) {
  bool removed = false;
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis) {
      if (!phi->out || !(originals[phi->out] = only_operand(run, phi, originals))) continue;
      phi->out = NO_VALUE;
      removed = true;
    }
  }
  return removed;
}

void propagate_copies(Graph *graph) {
  Value *originals = alloc_zeroed(graph->values.count, sizeof *originals);
  FOR_EACH_STEP (step, graph) {
    if (!step_is_move(step)) continue;
    originals[step->out[0]] = step->in[0];
    step->op = OP_NONE;
  }
  // An outer loop's phi is needless only once the inner loop's is gone.
  while (remove_needless_phis(graph, originals)) continue;
  for (Value value = 0; value < graph->values.count; value++) original_of(originals, value);
  graph_replace_uses(graph, originals);
  free(originals);
}
