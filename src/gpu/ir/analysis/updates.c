#include "gpu/ir/analysis/updates.h"

// A long kernel's stores must not each search all of it.
enum { MOST_STEPS_BACK = 512 };

static bool reads_same_bytes(const Step *step, const Step *store) {
  const AccessDetail *a = &step->detail.access, *b = &store->detail.access;
  return step->op == OP_LOAD && steps_share_address(step, store) &&
         step->site.bytes == store->site.bytes && a->signed_index == b->signed_index &&
         a->window == b->window;
}

const Step *load_before_store(const Graph *graph, const Run *run, const Step *store,
                              uint32_t *found_in) {
  const Step *step = store;
  for (unsigned i = 0; i < MOST_STEPS_BACK && !reads_same_bytes(step, store); i++) {
    if (step > run->steps.items) {
      step--;
    } else if (run->dominators.parent != NO_RUN) {
      run = graph_run(graph, run->dominators.parent);
      step = run_last_step(run);
    } else {
      break;
    }
  }
  if (found_in) *found_in = (uint32_t)(run - graph->runs.items);
  return reads_same_bytes(step, store) ? step : NULL;
}
