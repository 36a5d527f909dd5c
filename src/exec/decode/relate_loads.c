// Finds the loads that a card would overlap, and the shared loads that its assembler would merge.
// Both happen within a stretch of code that has no branch but the tests of array bounds.
#include "exec/address.h"
#include "exec/decode/graph.h"

enum { WIDEST_LOAD = 16, MERGE_REACH = 128 };

typedef VEC(Step *) Stretch;

// A value's depth is the number of loads, each needing the one before, that lead to it. Depths go
// on rising from one stretch to the next, so that old ones need no clearing.
static void find_overlaps(const Stretch *stretch, uint32_t *depths, uint32_t *deepest) {
  uint32_t floor = *deepest;
  VEC_FOR_EACH (next, stretch) {
    Step *step = *next;
    uint32_t depth = floor;
    for (unsigned k = 0; k < step->in_count; k++)
      if (depths[step->in[k]] > depth) depth = depths[step->in[k]];
    // A load cannot pass a store that might be to the same place.
    if (step->op == OP_STORE && !step->detail.access.window) floor = depth;
    if (step->op == OP_LOAD) step->site.overlaps_earlier_load = depth < *deepest;
    depth += step->op == OP_LOAD;
    if (depth > *deepest) *deepest = depth;
    for (unsigned k = 0; k < step->out_count; k++) depths[step->out[k]] = depth;
  }
}

static bool is_mergeable(const Step *step) {
  return step->op == OP_LOAD && step->detail.access.window == SHARED_WINDOW &&
         step->site.order == ORDER_WEAK && step->site.bytes >= 4 && !step->site.window_bytes;
}

static uint64_t offset_of(const Step *load) { return (uint64_t)load->detail.access.offset; }

static bool share_window(const Step *a, const Step *b, unsigned bytes) {
  return is_mergeable(b) && a->in[ACCESS_INDEX] == b->in[ACCESS_INDEX] &&
         a->in[ACCESS_BASE] == b->in[ACCESS_BASE] &&
         a->detail.access.scale == b->detail.access.scale &&
         offset_of(a) / bytes == offset_of(b) / bytes;
}

// Merges the first of `count` steps with later ones, if together they fill most of `bytes`.
static void merge(Step *const *steps, size_t count, unsigned bytes) {
  Step *members[WIDEST_LOAD / 4];
  unsigned found = 0, covered = 0;
  for (size_t i = 0; i < count && i < MERGE_REACH; i++) {
    Step *step = steps[i];
    if ((step->op == OP_STORE || step->op == OP_ATOMIC) && step->detail.access.may_be_shared) break;
    if (!share_window(steps[0], step, bytes)) continue;
    unsigned own = ((1U << step->site.bytes) - 1) << offset_of(step) % bytes;
    if (covered & own || own >> bytes) continue;
    covered |= own;
    members[found++] = step;
  }
  if (found < 2 || (unsigned)__builtin_popcount(covered) <= bytes / 2) return;
  for (unsigned i = 0; i < found; i++) {
    members[i]->site.window_bytes = (uint8_t)bytes;
    members[i]->site.window_offset = (uint8_t)(offset_of(members[i]) % bytes);
    members[i]->site.continues_earlier_load = i > 0;
  }
}

// The run that follows a passed test of bounds, or NO_RUN.
static uint32_t after_bounds_test(const Graph *graph, const Run *run) {
  if (VEC_LAST(&run->steps).op != OP_BRANCH) return NO_RUN;
  if (reports_bad_index(graph, run->next)) return run->taken;
  return reports_bad_index(graph, run->taken) ? run->next : NO_RUN;
}

void relate_loads(Graph *graph) {
  uint32_t *depths = alloc_zeroed(graph->values.count, sizeof *depths), deepest = 0;
  bool *visited = alloc_zeroed(graph->runs.count, sizeof *visited);
  Stretch stretch = {0};
  for (uint32_t first = 0; first < graph->runs.count; first++) {
    stretch.count = 0;
    for (uint32_t r = first; r != NO_RUN && !visited[r];) {
      Run *run = &graph->runs.items[r];
      visited[r] = true;
      VEC_FOR_EACH (step, &run->steps) VEC_PUSH(&stretch, step);
      r = after_bounds_test(graph, run);
    }
    find_overlaps(&stretch, depths, &deepest);
    for (size_t i = 0; i < stretch.count; i++)
      for (unsigned bytes = WIDEST_LOAD; bytes > 4 && is_mergeable(stretch.items[i]); bytes /= 2)
        merge(stretch.items + i, stretch.count - i, bytes);
  }
  VEC_FREE(&stretch);
  free(visited);
  free(depths);
}
