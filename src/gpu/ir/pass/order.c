// Lays the runs out so that executing the lowest address first reconverges a warp where a card
// does: each run after those that lead to it, and each loop in one piece, ending in its back edge.
#include "gpu/ir/analysis/control_flow.h"
#include "gpu/ir/pass/passes.h"

typedef VEC(uint32_t) RunList;

static uint32_t *edge(const Graph *graph, uint32_t run, int which) {
  return which ? &graph_run(graph, run)->taken : &graph_run(graph, run)->next;
}

static uint32_t skip_jumps(const Graph *graph, uint32_t run) {
  enum { MOST_HOPS = 16 }; // an empty endless loop has no end
  for (int hops = 0; run != NO_RUN && hops < MOST_HOPS; hops++) {
    const Run *at = graph_run(graph, run);
    if (at->steps.count != 1 || at->steps.items[0].op != OP_JUMP) break;
    run = at->next;
  }
  return run;
}

// How many edges lead to each run from the runs that can be reached. An entry counts as one.
static uint32_t *count_arrivals(const Graph *graph) {
  uint32_t *arrivals = alloc_zeroed(graph->runs.count, sizeof *arrivals);
  RunList pending = {0};
  VEC_FOR_EACH (function, &graph->functions) VEC_PUSH(&pending, function->entry);
  while (pending.count) {
    uint32_t run = pending.items[--pending.count];
    if (run == NO_RUN || arrivals[run]++) continue;
    for (int which = 0; which < 2; which++) VEC_PUSH(&pending, *edge(graph, run, which));
  }
  VEC_FREE(&pending);
  return arrivals;
}

static void join_straight_runs(Graph *graph) {
  VEC_FOR_EACH (run, &graph->runs) {
    run->next = skip_jumps(graph, run->next);
    run->taken = skip_jumps(graph, run->taken);
  }
  uint32_t *arrivals = count_arrivals(graph);
  for (uint32_t i = 0; i < graph->runs.count; i++) {
    Run *run = graph_run(graph, i);
    while (arrivals[i] && VEC_LAST(&run->steps).op == OP_JUMP && arrivals[run->next] == 1) {
      Run *follower = graph_run(graph, run->next);
      arrivals[run->next] = 0;
      run->steps.count--;
      VEC_FOR_EACH (step, &follower->steps) VEC_PUSH(&run->steps, *step);
      run->next = follower->next;
      run->taken = follower->taken;
    }
  }
  free(arrivals);
}

// Tarjan's search for strongly connected components, which are the loops, within one set of runs.
typedef struct {
  uint32_t set, number, lowest;
  int edges_tried;
} RunVisit;

typedef struct {
  Graph *graph;
  RunVisit *visits;
  uint32_t sets;
  RunList order;
} RunLayout;

enum { PLACED = 0 };

// Appends the components that `start` reaches to `members`, last first. A component ends with the
// run through which it was entered, and then NO_RUN.
static void find_components(RunLayout *layout, uint32_t set, uint32_t start, RunList *members) {
  RunVisit *visits = layout->visits;
  RunList path = {0}, open = {0};
  uint32_t numbers = 0;
  if (start != NO_RUN && visits[start].set == set) VEC_PUSH(&path, start);
  while (path.count) {
    uint32_t run = VEC_LAST(&path);
    RunVisit *visit = &visits[run];
    if (!visit->number) {
      visit->number = visit->lowest = ++numbers;
      VEC_PUSH(&open, run);
    }
    if (visit->edges_tried < 2) {
      uint32_t to = *edge(layout->graph, run, visit->edges_tried++);
      if (to == NO_RUN || visits[to].set != set) continue;
      if (!visits[to].number) VEC_PUSH(&path, to);
      if (visits[to].number && visits[to].number < visit->lowest) visit->lowest = visits[to].number;
      continue;
    }
    if (--path.count && visit->lowest < visits[VEC_LAST(&path)].lowest)
      visits[VEC_LAST(&path)].lowest = visit->lowest;
    if (visit->lowest != visit->number) continue;
    uint32_t component = ++layout->sets;
    for (uint32_t member = NO_RUN; member != run;) {
      member = open.items[--open.count];
      visits[member] = (RunVisit){.set = component};
      VEC_PUSH(members, member);
    }
    VEC_PUSH(members, NO_RUN);
  }
  VEC_FREE(&path);
  VEC_FREE(&open);
}

// Lanes that `continue` early wait for the others at the loop's end, in a run added for that.
static void close_loop(RunLayout *layout, size_t first) {
  Graph *graph = layout->graph;
  uint32_t head = layout->order.items[first], latch = NO_RUN;
  bool needs_latch = false;
  for (size_t i = first; i + 1 < layout->order.count; i++) {
    const Run *run = graph_run(graph, layout->order.items[i]);
    needs_latch |= run->next == head || run->taken == head;
  }
  if (!needs_latch) return;
  latch = graph_add_run(graph, graph_run(graph, head)->function);
  Step jump = {.op = OP_JUMP, .site.where = graph_run(graph, head)->steps.items[0].site.where};
  jump.site.spelling = "bra";
  VEC_PUSH(&graph_run(graph, latch)->steps, jump);
  graph_run(graph, latch)->next = head;
  for (size_t i = first; i < layout->order.count; i++)
    for (int which = 0; which < 2; which++) {
      uint32_t *to = edge(graph, layout->order.items[i], which);
      if (*to == head) *to = latch;
    }
  VEC_PUSH(&layout->order, latch);
}

// Places `head`, and then the rest of its set, in which no edge back to `head` counts.
static void place_set(RunLayout *layout, uint32_t head) {
  uint32_t set = layout->visits[head].set;
  layout->visits[head].set = PLACED;
  VEC_PUSH(&layout->order, head);
  RunList members = {0};
  for (int which = 1; which >= 0; which--)
    find_components(layout, set, *edge(layout->graph, head, which), &members);
  for (size_t i = members.count; i-- > 1;) {
    if (members.items[i] != NO_RUN) continue;
    size_t first = layout->order.count;
    place_set(layout, members.items[i - 1]);
    close_loop(layout, first);
  }
  VEC_FREE(&members);
}

static void renumber(Graph *graph, const RunList *order) {
  uint32_t *place = alloc_zeroed(graph->runs.count, sizeof *place);
  Run *ordered = alloc_zeroed(order->count, sizeof *ordered);
  for (uint32_t i = 0; i < order->count; i++) {
    place[order->items[i]] = i;
    ordered[i] = *graph_run(graph, order->items[i]);
    graph_run(graph, order->items[i])->steps = (Steps){0};
  }
  VEC_FOR_EACH (unreachable, &graph->runs) VEC_FREE(&unreachable->steps);
  free(graph->runs.items);
  graph->runs.items = ordered;
  graph->runs.count = graph->runs.capacity = order->count;
  VEC_FOR_EACH (run, &graph->runs) {
    if (run->next != NO_RUN) run->next = place[run->next];
    if (run->taken != NO_RUN) run->taken = place[run->taken];
  }
  VEC_FOR_EACH (function, &graph->functions) function->entry = place[function->entry];
  free(place);
}

void order_runs(Graph *graph) {
  join_straight_runs(graph);
  // Each run can head one loop, and so add one latch.
  RunLayout layout = {graph, alloc_zeroed(2 * graph->runs.count, sizeof(RunVisit)), .sets = 1};
  for (size_t run = 0; run < graph->runs.count; run++) layout.visits[run].set = 1;
  VEC_FOR_EACH (function, &graph->functions) place_set(&layout, function->entry);
  renumber(graph, &layout.order);
  analyze_control_flow(graph);
  free(layout.visits);
  VEC_FREE(&layout.order);
}
