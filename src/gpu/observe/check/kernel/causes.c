#include "gpu/observe/check/kernel/causes.h"

#include <inttypes.h>

#include "gpu/engine/kernel.h"

// NULL unless a load gives the value.
static const Step *load_of(const Graph *graph, Value value) {
  const Step *step = graph_step_of(graph, value);
  return step && step->op == OP_LOAD ? step : NULL;
}

// A virtual call loads the object's table, and from that the function.
void explain_virtual_call(Inspection *inspection, const Fault *fault, Finding *finding) {
  const Graph *graph = &inspection->launch->kernel->graph;
  FOR_EACH_STEP (call, graph) {
    const Step *entry = call->op == OP_CALL ? load_of(graph, call->in[0]) : NULL;
    if (!entry || entry->number != fault->actor.site ||
        !(load_of(graph, entry->in[ACCESS_INDEX]) || load_of(graph, entry->in[ACCESS_BASE])))
      continue;
    finding->message = "virtual call on an object that was constructed on the host";
    finding->locations[0].label =
        SAY(inspection, "%s looks the function up in a table in host memory",
            say_thread(inspection, &fault->actor));
    finding->note_count = 0;
    add_note(finding,
             "an object points to its class's table of virtual functions, and a copy of it, "
             "or one in managed memory, still points to the host's");
    finding->help =
        "construct the object in a kernel, with `new` or placement `new`; or replace the "
        "virtual function with a tag and a `switch`";
  }
}

void note_full_heap(void *self, const Actor *actor, uint64_t bytes) {
  Inspection *inspection = self;
  inspection->refused.where = site_at(inspection, actor->site)->where;
  inspection->refused.bytes = bytes;
}

// Its pointer may have been kept in memory since an earlier launch, but is no kernel's argument.
bool explain_full_heap(Inspection *inspection, const Fault *fault, Finding *finding) {
  const Kernel *kernel = inspection->launch->kernel;
  if (!inspection->refused.bytes) return false;
  FOR_EACH_STEP (step, &kernel->graph) {
    if (step->number == fault->actor.site && !(roots_of_step(&kernel->roots, step) & UNKNOWN_ROOT))
      return false;
  }
  add_location(finding, inspection->refused.where,
               SAY(inspection,
                   "the heap had no room for %" PRIu64 " bytes, so this gave a null pointer",
                   inspection->refused.bytes));
  finding->help =
      SAY(inspection,
          "`malloc` and `new` in kernels share a heap of %" PRIu64 " bytes: free what is no "
          "longer needed, or enlarge it before the first launch with "
          "`cudaDeviceSetLimit(cudaLimitMallocHeapSize, bytes)`; and test the pointer",
          inspection->launch->heap_bytes);
  return true;
}
