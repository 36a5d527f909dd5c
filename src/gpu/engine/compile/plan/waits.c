// Where may other lanes be waiting while a node runs? A branch that all take alike stays a jump,
// unless it would pass a node at which some wait. This is Moll and Hack's partial linearization.
#include "gpu/engine/compile/plan/blueprint.h"
#include "gpu/ir/analysis/control_flow.h"

// For each node, a set of later ones.
typedef struct {
  Stage *stage;
  size_t words;
  uint64_t *sets, *passing;
  bool has_grown;
} Waits;

static uint64_t *set_of(const Waits *waits, uint32_t node) {
  return waits->sets + node * waits->words;
}

static uint32_t first_of(const Waits *waits, const uint64_t *set) {
  for (size_t i = 0; i < waits->words; i++)
    if (set[i]) return (uint32_t)(64 * i) + (uint32_t)__builtin_ctzll(set[i]);
  return NO_NODE;
}

// The code goes on from a node, with more lanes at these two, to `head` or else to the first of
// all.
static void go_on(Waits *waits, uint32_t from, uint32_t one, uint32_t other, uint32_t head) {
  uint64_t *passing = memcpy(waits->passing, set_of(waits, from), waits->words * sizeof(uint64_t));
  if (one != NO_NODE) passing[one / 64] |= UINT64_C(1) << one % 64;
  if (other != NO_NODE) passing[other / 64] |= UINT64_C(1) << other % 64;
  uint32_t to = head != NO_NODE ? head : first_of(waits, passing);
  if (to == NO_NODE) return;
  passing[to / 64] &= ~(UINT64_C(1) << to % 64);
  for (uint64_t *set = set_of(waits, to), i = 0; i < waits->words; i++) {
    for (uint64_t fresh = passing[i] & ~set[i]; fresh; fresh &= fresh - 1) {
      StageNode *node = &waits->stage->nodes.items[64 * i + (uint64_t)__builtin_ctzll(fresh)];
      node->is_waited_at = node->may_be_empty = waits->has_grown = true;
    }
    set[i] |= passing[i];
  }
}

static void pass_through(Waits *waits, uint32_t n) {
  StageNode *nodes = waits->stage->nodes.items, *node = &nodes[n];
  node->first_waiting = first_of(waits, set_of(waits, n));
  if (node->may_be_empty || node->kind != NODE_RUNS) go_on(waits, n, NO_NODE, NO_NODE, NO_NODE);
  if (node->kind != NODE_RUNS) return;
  for (unsigned k = 0; k < 2 && node->successors[k] != NO_NODE; k++) {
    uint32_t to = node->successors[k];
    uint32_t other =
        node->is_divergent && node->successors[1 - k] > n ? node->successors[1 - k] : NO_NODE;
    if (to <= n) {
      go_on(waits, n, other, NO_NODE, to);
    } else {
      nodes[to].may_be_empty |= node->is_divergent;
      go_on(waits, n, to, other, NO_NODE);
    }
  }
}

static bool learn(bool *fact, bool holds) {
  bool is_new = holds && !*fact;
  *fact |= holds;
  return is_new;
}

// Whether lanes may come this way, out of some loop, more than once before the target runs.
static bool leave_loops(Blueprint *plan, const Stage *stage, const StageNode *from,
                        const StageNode *to, bool *learned) {
  const Graph *graph = plan->graph;
  const StageNode *waiting =
      from->first_waiting == NO_NODE ? NULL : &stage->nodes.items[from->first_waiting];
  bool repeats = false;
  for (uint32_t i = graph_run(graph, from->last)->loop; i != NO_LOOP && !plan->loop_is_cut[i];
       i = graph->loops.items[i].parent) {
    const Loop *loop = &graph->loops.items[i];
    if (to->kind == NODE_RUNS && loop_contains(loop, to->first)) break;
    bool others_stay = waiting && waiting->kind == NODE_RUNS && loop_contains(loop, waiting->first);
    *learned |= learn(&plan->loop_diverges[i], from->is_divergent || others_stay);
    repeats |= plan->loop_diverges[i];
  }
  return repeats;
}

static bool draw_conclusions(Blueprint *plan, const Stage *stage) {
  unsigned *ways_in = alloc_zeroed(stage->nodes.count, sizeof *ways_in);
  bool learned = false;
  for (uint32_t n = 0; n < stage->nodes.count; n++) {
    const StageNode *node = &stage->nodes.items[n];
    if (node->kind == NODE_STUB) plan->is_ragged |= node->may_be_empty;
    if (node->kind == NODE_STUB) plan->is_ragged |= node->first_waiting != NO_NODE;
    if (node->kind != NODE_END)
      learned |= learn(&plan->runs[node->first].mixes_lanes, node->is_waited_at && ways_in[n] > 1);
    for (unsigned k = 0; k < 2 && node->kind == NODE_RUNS; k++) {
      uint32_t to = node->successors[k];
      if (to == NO_NODE || to <= n) continue;
      ways_in[to] += leave_loops(plan, stage, node, &stage->nodes.items[to], &learned) ? 2 : 1;
    }
  }
  free(ways_in);
  return learned;
}

bool plan_waits(Blueprint *plan, Stage *stage) {
  VEC_FOR_EACH (node, &stage->nodes) {
    if (node->kind != NODE_RUNS || node->successors[1] == NO_NODE) continue;
    Value condition = run_last_step(graph_run(plan->graph, node->last))->in[0];
    LaneShape shape = shape_at(plan, condition, node->last);
    node->is_divergent = shape.kind != SHAPE_UNKNOWN && !shape.is_common;
  }
  size_t words = stage->nodes.count / 64 + 1;
  Waits waits = {stage, words, alloc_zeroed((stage->nodes.count + 1) * words, sizeof(uint64_t)),
                 NULL, true};
  waits.passing = set_of(&waits, (uint32_t)stage->nodes.count);
  while (waits.has_grown) {
    waits.has_grown = false;
    for (uint32_t n = 0; n < stage->nodes.count; n++) pass_through(&waits, n);
  }
  free(waits.sets);
  return draw_conclusions(plan, stage);
}
