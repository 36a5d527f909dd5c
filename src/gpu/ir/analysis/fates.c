#include "gpu/ir/analysis/fates.h"

#include "gpu/ir/windows.h"

// An address is a polynomial, and its print is that at random values of its unknowns. The low word
// is all that a shared address and its generic one have in common.
static bool compute_print(const Fates *fates, const Step *step, uint32_t *print) {
  uint32_t a = fates->spots[step->in[0]].print, b = fates->spots[step->in[1]].print;
  switch (step->op) {
  case OP_mov_u32:
  case OP_mov_u64:
  case OP_widen_u32:
  case OP_widen_s32:
  case OP_low_u64: return *print = a, true;
  case OP_add_u32:
  case OP_add_u64: return *print = a + b, true;
  case OP_sub_u32:
  case OP_sub_u64: return *print = a - b, true;
  case OP_mul_lo_u32:
  case OP_mul_lo_u64:
  case OP_mul_wide_u32:
  case OP_mul_wide_s32: return *print = a * b, true;
  case OP_mad_lo_u32: return *print = a * b + fates->spots[step->in[2]].print, true;
  case OP_shl_u32:
  case OP_shl_u64:
    if (!graph_is_constant(fates->graph, step->in[1])) return false;
    return *print = b < 32 ? a << b : 0, true;
  default: return false;
  }
}

static uint32_t later(uint32_t a, uint32_t b) { return a > b ? a : b; }

static void find_spots(Fates *fates) {
  const Graph *graph = fates->graph;
  for (Value value = 0; value < graph->values.count; value++) {
    const ValueInfo *info = graph_value(graph, value);
    uint64_t print =
        graph_is_constant(graph, value) ? info->preset.bits : hash_bytes(0, &value, sizeof value);
    bool is_computed = info->definer == DEFINED_BY_PHI || info->definer == DEFINED_BY_STEP;
    fates->spots[value] = (Spot){(uint32_t)print, is_computed ? info->run + 1 : 0};
  }
  FOR_EACH_STEP (step, graph) {
    if (!op_is_lanewise(step->op)) continue;
    Spot *spot = &fates->spots[step->out[0]];
    compute_print(fates, step, &spot->print);
    spot->newest = 0;
    for (unsigned k = 0; k < step->in_count; k++)
      spot->newest = later(spot->newest, fates->spots[step->in[k]].newest);
  }
}

Spot spot_of_access(const Fates *fates, const Step *access) {
  Spot base = fates->spots[access->in[ACCESS_BASE]], index = fates->spots[access->in[ACCESS_INDEX]];
  const AccessDetail *how = &access->detail.access;
  return (Spot){base.print + index.print * how->scale + (uint32_t)how->offset,
                later(base.newest, index.newest)};
}

// What threads hand in at a vote, a shuffle or a barrier comes back at the start of the next run.
static const Step *step_with_results(const Graph *graph, const Run *run, const Step *step) {
  if (step->op != OP_COLLECTIVE && step->op != OP_BARRIER)
    return op_is_lanewise(step->op) || step->op == OP_MATH ? step : NULL;
  VEC_FOR_EACH (next, &graph_run(graph, run->next)->steps)
    if (next->op == OP_COLLECT) return next;
  return NULL;
}

static void find_users(Fates *fates) {
  const Graph *graph = fates->graph;
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    const Run *run = graph_run(graph, r);
    VEC_FOR_EACH (phi, &run->phis)
      for (uint32_t k = 0; k < run->predecessor_count; k++)
        edges_add(&fates->users, phi->in[k], phi->out);
    VEC_FOR_EACH (step, &run->steps) {
      size_t number = graph->values.count + VEC_PUSH(&fates->steps, (PlacedStep){step, r});
      for (unsigned k = 0; k < step->in_count; k++)
        edges_add(&fates->users, step->in[k], (uint32_t)number);
    }
  }
  edges_index(&fates->users, graph->values.count + fates->steps.count);
}

Fates analyze_fates(const Graph *graph) {
  Fates fates = {graph, alloc_zeroed(graph->values.count, sizeof(Spot)),
                 .visited = alloc_zeroed(graph->values.count, sizeof(uint32_t))};
  find_spots(&fates);
  find_users(&fates);
  return fates;
}

void fates_free(Fates *fates) {
  free(fates->spots);
  free(fates->visited);
  edges_free(&fates->users);
  VEC_FREE(&fates->steps);
  VEC_FREE(&fates->reached);
}

static void reach(Fates *fates, Value value) {
  if (fates->visited[value] == fates->search) return;
  fates->visited[value] = fates->search;
  VEC_PUSH(&fates->reached, value);
}

static void note_access(const Fates *fates, const Step *read, const Step *access, Value value,
                        Fate *fate) {
  const AccessDetail *how = &access->detail.access;
  bool is_back = spot_of_access(fates, access).print == spot_of_access(fates, read).print;
  if (value == access->in[ACCESS_INDEX] || value == access->in[ACCESS_BASE]) {
    fate->is_result = true;
  } else if (access->op == OP_ATOMIC && how->atomic_op == ATOMIC_CAS) {
    fate->is_guess |= is_back && value == access->in[ACCESS_DATA] && access->out_count;
    fate->is_result |= is_back;
    fate->is_candidate = true;
  } else if (access->op == OP_ATOMIC &&
             (how->atomic_op == ATOMIC_MIN || how->atomic_op == ATOMIC_MAX)) {
    fate->is_candidate = true;
  } else {
    fate->is_written_back |= is_back;
    bool *which = how->window == SHARED_WINDOW  ? &fate->is_staged
                  : how->window == LOCAL_WINDOW ? &fate->is_handed_on
                                                : &fate->is_result;
    *which = true;
  }
}

static void note_use(Fates *fates, const Step *read, PlacedStep user, Value value, Fate *fate) {
  const Graph *graph = fates->graph;
  const Run *run = graph_run(graph, user.run);
  const Step *step = user.step, *deriving = step_with_results(graph, run, step);
  if (deriving) {
    for (unsigned k = 0; k < deriving->out_count; k++) reach(fates, deriving->out[k]);
    fate->meets_constant |=
        step->in_count == 2 && step->out_count &&
        graph_value(graph, step->out[0])->width == WIDTH_PREDICATE &&
        (graph_is_constant(graph, step->in[0]) || graph_is_constant(graph, step->in[1]));
  } else if (op_is_access(step->op)) {
    note_access(fates, read, step, value, fate);
  } else if (step->op != OP_BRANCH || step->site.unit == UNIT_NONE) {
    fate->is_result = true;
  } else if (fate->decision_count < MOST_DECISIONS) {
    fate->decisions[fate->decision_count++] = user.run;
  }
}

Fate fate_of_read(Fates *fates, const Step *read) {
  enum { MOST_USES = 512 }; // or each load of a long kernel could search all of it
  size_t values = fates->graph->values.count, uses = 0;
  Fate fate = {0};
  fates->search++;
  fates->reached.count = 0;
  for (unsigned k = 0; k < read->out_count; k++) reach(fates, read->out[k]);
  for (size_t i = 0; i < fates->reached.count; i++) {
    Value value = fates->reached.items[i];
    FOR_EACH_EDGE (user, &fates->users, value) {
      if (++uses > MOST_USES) return fate.is_result = true, fate;
      if (*user < values)
        reach(fates, *user);
      else
        note_use(fates, read, fates->steps.items[*user - values], value, &fate);
    }
  }
  return fate;
}
