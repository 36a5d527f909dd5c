// Moves what depends only on the launch, on threadIdx or on blockIdx into set-up code.
#include "gpu/engine/decode/graph.h"

static void hoist(Graph *graph, const Step *step) {
  static const SetupLevel levels[] = {
      [0] = SETUP_LAUNCH, [VARIES_BY_THREAD] = SETUP_WARP, [VARIES_BY_BLOCK] = SETUP_BLOCK};
  ValueInfo *result = graph_value(graph, step->out[0]);
  result->is_hoisted = true;
  VEC_PUSH(&graph->setup[levels[result->varies]], *step);
}

// A processor multiplies several times faster than it divides.
static void hoist_inverse(Graph *graph, Step *step) {
  static const struct {
    Op plain, inverse, by_inverse;
  } divisions[] = {{OP_div_u32, OP_inverse_u32, OP_div_by_u32},
                   {OP_div_s32, OP_inverse_s32, OP_div_by_s32},
                   {OP_rem_u32, OP_inverse_u32, OP_rem_by_u32},
                   {OP_rem_s32, OP_inverse_s32, OP_rem_by_s32}};
  for (size_t i = 0; i < COUNT_OF(divisions); i++) {
    if (step->op != divisions[i].plain || graph_value(graph, step->in[1])->varies) continue;
    Value inverse = graph_register(graph, WIDTH_64);
    hoist(graph, &(Step){.op = divisions[i].inverse,
                         .out = {inverse},
                         .in = {step->in[1]},
                         .out_count = 1,
                         .in_count = 1});
    step->op = divisions[i].by_inverse;
    step->in[step->in_count++] = inverse;
  }
}

void hoist_invariants(Graph *graph) {
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (step, &run->steps) {
      if (!op_is_lanewise(step->op)) continue;
      uint8_t varies = graph_value(graph, step->out[0])->varies;
      if (varies == VARIES_FREELY) {
        hoist_inverse(graph, step);
        continue;
      }
      hoist(graph, step);
      // A card computes what is the same for the whole launch off the threads' path, too.
      if (!varies) step->site.unit = UNIT_NONE;
      step->op = OP_NONE;
    }
  }
  graph_survey(graph);
}
