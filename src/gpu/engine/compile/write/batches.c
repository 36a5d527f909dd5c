// Joins a load with those that follow it at the same index, so that one test serves them all.
#include "gpu/engine/compile/write/writer.h"

typedef struct {
  int64_t least, most, room;
} Offsets;

static int64_t offset_of(const Step *step) { return access_constant_offset(&step->detail.access); }

static bool may_join(const Step *first, const Step *other) {
  const AccessDetail *a = &first->detail.access, *b = &other->detail.access;
  return other->op == OP_LOAD && other->site.order == first->site.order && a->window == b->window &&
         a->scale == b->scale && first->in[ACCESS_INDEX] == other->in[ACCESS_INDEX] &&
         a->signed_index == b->signed_index && first->in[ACCESS_BASE] == other->in[ACCESS_BASE] &&
         a->elements == b->elements && a->element_bytes == b->element_bytes &&
         (uint64_t)(offset_of(other) - offset_of(first)) % first->site.bytes == 0;
}

static bool ends_batch(const IrWriter *w, const Step *first, const Step *step) {
  if (op_is_access(step->op))
    return step->op != OP_LOAD &&
           (step->detail.access.window != LOCAL_WINDOW || !access_has_one_place(w->plan, first));
  return !op_is_lanewise(step->op) && step->op != OP_BRANCH && step->op != OP_JUMP &&
         step->op != OP_MATH;
}

// The loads that follow in the node, until something may change what they read.
static void gather_batch(IrWriter *w, Errand *errand, uint32_t most_steps, Offsets *offsets) {
  const Step *first = errand->steps[0],
             **steps = ARENA_NEW(&w->code->arena, const Step *, most_steps);
  steps[0] = first;
  errand->steps = steps;
  FOR_EACH_RUN_OF(r, w->plan, w->node) {
    VEC_FOR_EACH (step, &graph_run(w->graph, r)->steps) {
      if (r < w->run || (r == w->run && step <= first)) continue;
      if (ends_batch(w, first, step) || errand->step_count == most_steps) return;
      if (!may_join(first, step) || batch_of(w, step).step) continue;
      int64_t offset = offset_of(step);
      if (offset < offsets->most - offsets->room || offset > offsets->least + offsets->room)
        continue;
      if (offset < offsets->least) offsets->least = offset;
      if (offset > offsets->most) offsets->most = offset;
      steps[errand->step_count++] = step;
    }
  }
}

uint32_t batch_add(IrWriter *w, const Step *step, uint32_t step_span, uint32_t most_steps) {
  uint32_t number = errand_add(w, step);
  Errand *errand = &w->code->errands.items[number];
  Offsets offsets = {offset_of(step), offset_of(step), LONGEST_SPAN - (int64_t)step_span};
  if (step->op == OP_LOAD) gather_batch(w, errand, most_steps, &offsets);
  errand->least_offset = (uint64_t)offsets.least;
  errand->span = step_span + (uint32_t)(offsets.most - offsets.least);
  errand->unit_bits = (uint32_t)__builtin_ctz(step->site.bytes);
  errand->is_hashed = is_hashed(w, step);
  return number;
}

void batch_keep(IrWriter *w, uint32_t number, const char *const *pointers) {
  const Errand *errand = &w->code->errands.items[number];
  for (uint32_t i = 1; i < errand->step_count; i++)
    VEC_PUSH(&w->batched, (BatchMember){errand->steps[i], number, pointers});
}

BatchMember batch_of(const IrWriter *w, const Step *step) {
  VEC_FOR_EACH (member, &w->batched)
    if (member->step == step) return *member;
  return (BatchMember){0};
}
