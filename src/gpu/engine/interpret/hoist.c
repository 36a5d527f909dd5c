// Moves what depends only on the launch, on threadIdx or on blockIdx into set-up code.
#include "gpu/engine/interpret/translation.h"

static void hoist_inverse(Translation *t, Step *step) {
  Op inverting, by_inverse;
  if (!op_divides_by_inverse(step->op, &inverting, &by_inverse) || home_of(t, step->in[1])->varies)
    return;
  Value inverse = add_value_with_home(t, WIDTH_64, (Home){.is_set_up = true});
  VEC_PUSH(
      &t->setup[SETUP_LAUNCH],
      (Step){
          .op = inverting, .out = {inverse}, .in = {step->in[1]}, .out_count = 1, .in_count = 1});
  step->op = by_inverse;
  step->in[step->in_count++] = inverse;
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
