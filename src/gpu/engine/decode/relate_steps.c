// Finds the instructions that a card would overlap, and the accesses that its compiler would merge.
// Most of that happens within a stretch of code that has no branch but the tests of array bounds.
#include "gpu/engine/decode/graph.h"
#include "gpu/memory/address.h"

enum { WIDEST_LOAD = 16, MERGE_REACH = 128 };

typedef VEC(Step *) Stretch;

static uint32_t highest_of_inputs(const Step *step, const uint32_t *figures, uint32_t floor) {
  for (unsigned k = 0; k < step->in_count; k++)
    if (figures[step->in[k]] > floor) floor = figures[step->in[k]];
  return floor;
}

// A value's depth is the number of loads, each needing the one before, that lead to it. Depths go
// on rising from one stretch to the next, so that old ones need no clearing.
static void find_overlaps(const Stretch *stretch, uint32_t *depths, uint32_t *deepest) {
  uint32_t floor = *deepest;
  VEC_FOR_EACH (next, stretch) {
    Step *step = *next;
    uint32_t depth = highest_of_inputs(step, depths, floor);
    // A load cannot pass a store that might be to the same place.
    if (step->op == OP_STORE && !step->detail.access.window) floor = depth;
    if (step->op == OP_LOAD) step->site.overlaps_earlier_load = depth < *deepest;
    depth += step->op == OP_LOAD;
    if (depth > *deepest) *deepest = depth;
    for (unsigned k = 0; k < step->out_count; k++) depths[step->out[k]] = depth;
  }
}

// The same for chains of any instructions. A load's own wait is not counted here.
static void find_chains(const Stretch *stretch, uint32_t *lengths, uint32_t *longest) {
  uint32_t floor = *longest;
  VEC_FOR_EACH (next, stretch) {
    Step *step = *next;
    uint32_t length = highest_of_inputs(step, lengths, floor) + (step->site.unit != UNIT_NONE);
    step->site.lengthens_chain = length > *longest;
    if (length > *longest) *longest = length;
    for (unsigned k = 0; k < step->out_count; k++) lengths[step->out[k]] = length;
  }
}

// Returns whether it marked a value that was not marked before.
static bool spread_thread_dependence(const Step *step, bool *depends) {
  bool is_plain = op_is_lanewise(step->op) || step->op == OP_LOAD, changed = false;
  bool from = !is_plain || (step->op == OP_LOAD && step->detail.access.window == LOCAL_WINDOW);
  for (unsigned k = 0; k < step->in_count; k++) from |= depends[step->in[k]];
  for (unsigned k = 0; from && k < step->out_count; k++) {
    changed |= !depends[step->out[k]];
    depends[step->out[k]] = true;
  }
  return changed;
}

static void describe_atomics(const Graph *graph) {
  bool *depends = alloc_zeroed(graph->values.count, sizeof *depends);
  for (Value value = 0; value < graph->values.count; value++) {
    const ValueInfo *info = graph_value(graph, value);
    depends[value] = info->is_preset && info->varies & VARIES_BY_THREAD;
  }
  for (bool changed = true; changed;) {
    changed = false;
    VEC_FOR_EACH (run, &graph->runs) {
      VEC_FOR_EACH (step, &run->steps) {
        changed |= spread_thread_dependence(step, depends);
        if (step->op != OP_ATOMIC) continue;
        Value operand = step->in[ACCESS_DATA];
        step->site.has_uniform_address = !depends[step->in[ACCESS_INDEX]];
        step->site.uses_result = step->out_count > 0;
        step->site.increments = step->detail.access.atomic_op == ATOMIC_ADD &&
                                graph_is_constant(graph, operand) &&
                                graph_value(graph, operand)->preset.bits == 1;
      }
    }
  }
  free(depends);
}

static bool is_mergeable(const Step *step) {
  return step->op == OP_LOAD && step->detail.access.window == SHARED_WINDOW &&
         step->site.order == ORDER_WEAK && step->site.bytes >= 4 &&
         step->site.bytes <= WIDEST_LOAD && !step->site.window_bytes;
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

void relate_steps(Graph *graph) {
  uint32_t *depths = alloc_zeroed(graph->values.count, sizeof *depths), deepest = 0;
  uint32_t *lengths = alloc_zeroed(graph->values.count, sizeof *lengths), longest = 0;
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
    find_chains(&stretch, lengths, &longest);
    for (size_t i = 0; i < stretch.count; i++)
      for (unsigned bytes = WIDEST_LOAD; bytes > 4 && is_mergeable(stretch.items[i]); bytes /= 2)
        merge(stretch.items + i, stretch.count - i, bytes);
  }
  VEC_FREE(&stretch);
  free(visited);
  free(depths);
  free(lengths);
  describe_atomics(graph);
}
