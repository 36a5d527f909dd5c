// It all happens within a stretch of code that has no branch.
#include "gpu/observe/profile/overlap.h"

#include "gpu/engine/kernel.h"
#include "gpu/ir/windows.h"

enum { WIDEST_LOAD = 16, MERGE_REACH = 128 };

typedef struct {
  VEC(const Step *) steps;
  PlannedSite *planned; // by site
} Stretch;

static uint32_t highest_of_inputs(const Step *step, const uint32_t *figures, uint32_t floor) {
  for (unsigned k = 0; k < step->in_count; k++)
    if (figures[step->in[k]] > floor) floor = figures[step->in[k]];
  return floor;
}

// A value's depth is the number of loads, each needing the one before, that lead to it. Depths go
// on rising from one stretch to the next, so that old ones need no clearing.
static void find_overlapping_loads(const Stretch *stretch, uint32_t *depths, uint32_t *deepest) {
  uint32_t floor = *deepest;
  VEC_FOR_EACH (next, &stretch->steps) {
    const Step *step = *next;
    uint32_t depth = highest_of_inputs(step, depths, floor);
    // A load cannot pass a store that might be to the same place.
    if (step->op == OP_STORE && !step->detail.access.window) floor = depth;
    if (step->op == OP_LOAD)
      stretch->planned[step->number].overlaps_earlier_load = depth < *deepest;
    depth += step->op == OP_LOAD;
    if (depth > *deepest) *deepest = depth;
    for (unsigned k = 0; k < step->out_count; k++) depths[step->out[k]] = depth;
  }
}

// The same for chains of any instructions. A load's own wait is not counted here.
static void find_chains(const Stretch *stretch, uint32_t *lengths, uint32_t *longest) {
  uint32_t floor = *longest;
  VEC_FOR_EACH (next, &stretch->steps) {
    const Step *step = *next;
    uint32_t length = highest_of_inputs(step, lengths, floor) + (step->site.unit != UNIT_NONE);
    stretch->planned[step->number].lengthens_chain = length > *longest;
    if (length > *longest) *longest = length;
    for (unsigned k = 0; k < step->out_count; k++) lengths[step->out[k]] = length;
  }
}

static bool is_mergeable(const Stretch *stretch, const Step *step) {
  return step->op == OP_LOAD && step->detail.access.window == SHARED_WINDOW &&
         step->site.order == ORDER_WEAK && step->site.bytes >= 4 &&
         step->site.bytes <= WIDEST_LOAD && !stretch->planned[step->number].window_bytes;
}

static uint64_t offset_of(const Step *load) { return (uint64_t)load->detail.access.offset; }

static bool share_window(const Step *a, const Step *b, unsigned bytes) {
  return a->in[ACCESS_INDEX] == b->in[ACCESS_INDEX] && a->in[ACCESS_BASE] == b->in[ACCESS_BASE] &&
         a->detail.access.scale == b->detail.access.scale &&
         offset_of(a) / bytes == offset_of(b) / bytes;
}

// Merges a step with later ones, if together they fill most of `bytes`.
static void merge(const Stretch *stretch, size_t first, unsigned bytes) {
  const Step *const *steps = stretch->steps.items + first;
  size_t count = stretch->steps.count - first;
  const Step *members[WIDEST_LOAD / 4];
  unsigned found = 0, covered = 0;
  for (size_t i = 0; i < count && i < MERGE_REACH; i++) {
    const Step *step = steps[i];
    if ((step->op == OP_STORE || step->op == OP_ATOMIC) && step->detail.access.may_be_shared) break;
    if (!is_mergeable(stretch, step) || !share_window(steps[0], step, bytes)) continue;
    unsigned own = ((1U << step->site.bytes) - 1) << offset_of(step) % bytes;
    if (covered & own || own >> bytes) continue;
    covered |= own;
    members[found++] = step;
  }
  if (found < 2 || (unsigned)__builtin_popcount(covered) <= bytes / 2) return;
  for (unsigned i = 0; i < found; i++) {
    PlannedSite *planned = &stretch->planned[members[i]->number];
    planned->window_bytes = (uint8_t)bytes;
    planned->window_offset = (uint8_t)(offset_of(members[i]) % bytes);
    planned->continues_earlier_load = i > 0;
  }
}

void find_overlaps(const Kernel *kernel, PlannedSite *planned) {
  const Graph *graph = &kernel->graph;
  uint32_t *depths = alloc_zeroed(graph->values.count, sizeof *depths), deepest = 0;
  uint32_t *lengths = alloc_zeroed(graph->values.count, sizeof *lengths), longest = 0;
  Stretch stretch = {.planned = planned};
  VEC_FOR_EACH (run, &graph->runs) {
    stretch.steps.count = 0;
    VEC_FOR_EACH (step, &run->steps) VEC_PUSH(&stretch.steps, step);
    find_overlapping_loads(&stretch, depths, &deepest);
    find_chains(&stretch, lengths, &longest);
    for (size_t i = 0; i < stretch.steps.count; i++)
      for (unsigned bytes = WIDEST_LOAD;
           bytes > 4 && is_mergeable(&stretch, stretch.steps.items[i]); bytes /= 2)
        merge(&stretch, i, bytes);
  }
  VEC_FREE(&stretch.steps);
  free(depths);
  free(lengths);
}
