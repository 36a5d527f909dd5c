// Where a thread happens to stand depends on the schedule. The outermost loop that keeps going
// round does not: loops inside it end and begin again, and those around it never get their turn.
#include "gpu/engine/schedule/culprit.h"

#include "gpu/engine/schedule/block.h"
#include "gpu/ir/analysis/control_flow.h"

static uint32_t loop_of_site(const Graph *graph, uint32_t site) {
  size_t low = 0, high = graph->runs.count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(graph->runs.items[middle].steps.items->number <= site ? &low : &high) = middle;
  }
  return graph->runs.items[low].loop;
}

// Of the lanes that would run next.
static uint32_t loop_of_warp(const Warp *w) {
  uint32_t pc = UINT32_MAX;
  for (const Path *path = w->paths; path < w->paths + w->path_count; path++)
    if (path->state == PATH_READY && path->pc < pc) pc = path->pc;
  return pc == UINT32_MAX ? NO_LOOP : loop_of_site(&w->block->kernel->graph, w->code[pc].site);
}

// Compilers put the test of a `for` or `while` last. An endless loop may have lost it, and its way
// back may then have the line of the last statement; but the way in still has the loop's.
static SourceLoc place_of(const Graph *graph, const Loop *loop) {
  for (uint32_t r = loop->latch + 1; r-- > loop->head;) {
    const Run *run = graph_run(graph, r);
    if (run_last_step(run)->op == OP_BRANCH &&
        !(loop_contains(loop, run->next) && loop_contains(loop, run->taken)))
      return run_last_step(run)->site.where;
  }
  return run_last_step(graph_run(graph, loop->latch))->site.where;
}

// Without fuel, a turn ends at the next jump back. The first half lets what is nearly done end.
SourceLoc block_find_culprit(Block *block) {
  enum { TURNS = 4096 };
  const Graph *graph = &block->kernel->graph;
  const Loop *found = NULL;
  for (unsigned turn = 0; turn < TURNS && !block->grid->stops; turn++) {
    block->gang.fuel = 0;
    for (uint32_t i = 0; i < block->warp_count; i++) block->warps[i].fuel = 0;
    if (block_take_turn(block) != TURN_YIELDED) break;
    if (turn == TURNS / 2) found = NULL;
    FOR_EACH_WARP (i, block->live_warps) {
      uint32_t number = loop_of_warp(&block->warps[i]);
      const Loop *loop = number == NO_LOOP ? NULL : &graph->loops.items[number];
      if (loop &&
          (!found || loop->depth < found->depth || (loop->depth == found->depth && loop < found)))
        found = loop;
    }
  }
  return found ? place_of(graph, found) : block->info->where;
}
