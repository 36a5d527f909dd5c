// Moves what depends only on the launch, on threadIdx or on blockIdx into set-up code.
#include "gpu/engine/interpret/translation.h"

// A processor multiplies several times faster than it divides.
static void hoist_inverse(Translation *t, Step *step) {
  static const struct {
    Op plain, inverse, by_inverse;
  } divisions[] = {{OP_div_u32, OP_inverse_u32, OP_div_by_u32},
                   {OP_div_s32, OP_inverse_s32, OP_div_by_s32},
                   {OP_rem_u32, OP_inverse_u32, OP_rem_by_u32},
                   {OP_rem_s32, OP_inverse_s32, OP_rem_by_s32}};
  for (size_t i = 0; i < COUNT_OF(divisions); i++) {
    if (step->op != divisions[i].plain || home_of(t, step->in[1])->varies) continue;
    Value inverse = add_value_with_home(t, WIDTH_64, (Home){.is_set_up = true});
    VEC_PUSH(&t->setup[SETUP_LAUNCH], (Step){.op = divisions[i].inverse,
                                             .out = {inverse},
                                             .in = {step->in[1]},
                                             .out_count = 1,
                                             .in_count = 1});
    step->op = divisions[i].by_inverse;
    step->in[step->in_count++] = inverse;
  }
}

void hoist_invariants(Translation *t) {
  FOR_EACH_STEP (step, &t->code) {
    if (!op_is_lanewise(step->op)) continue;
    const Home *home = home_of(t, step->out[0]);
    if (!home->is_set_up) {
      hoist_inverse(t, step);
      continue;
    }
    VEC_PUSH(&t->setup[setup_level(home)], *step);
    step->op = OP_NONE;
  }
  graph_tidy(&t->code);
}
