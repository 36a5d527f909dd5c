#include "gpu/engine/schedule/forecast.h"

#include <string.h>

// So many steps towards the bound, and none back, tell a slow counter from one that starts over.
enum { CONVINCING_STEPS = 3 };

typedef struct {
  uint32_t first, last; // a loop's instructions are contiguous
} LoopCode;

static bool holds(LoopCode loop, uint32_t pc) { return pc >= loop.first && pc <= loop.last; }

static bool writes(const Insn *in, Slot slot) {
  for (unsigned i = 0; i < in->out_count; i++)
    if (in->out[i] == slot) return true;
  return false;
}

// Temporaries share slots, so one that is written twice may hold something else by now.
static bool has_one_meaning(const Insn *code, LoopCode loop, Slot slot) {
  unsigned writers = 0;
  for (uint32_t pc = loop.first; pc <= loop.last; pc++) writers += writes(code + pc, slot);
  return writers <= 1;
}

static bool leaves(const Insn *in, LoopCode loop) {
  return in->op == OP_BRANCH && !(holds(loop, in->route.taken) && holds(loop, in->route.next));
}

// The comparison of integers that decides the branch at `pc`, or NULL.
static const Insn *exit_test(const Insn *code, LoopCode loop, uint32_t pc) {
  Slot predicate = code[pc].in[0];
  while (pc-- > loop.first) {
    const Insn *in = code + pc;
    if (!writes(in, predicate)) continue;
    if (in->op == OP_not_pred) {
      predicate = in->in[0];
      continue;
    }
    bool is_plain = op_is_lanewise(in->op) && in->in_count == 2 &&
                    strchr("us", *op_row(in->op)->type) && has_one_meaning(code, loop, in->in[0]) &&
                    has_one_meaning(code, loop, in->in[1]);
    return is_plain ? in : NULL;
  }
  return NULL;
}

static LoopCounter *counter_of(LoopCounters *counters, const Insn *test) {
  VEC_FOR_EACH (counter, counters) {
    if (counter->test == test) return counter;
  }
  VEC_PUSH(counters, (LoopCounter){.test = test});
  return &VEC_LAST(counters);
}

// Returns the seconds until the two sides of its test meet, or 0 if that is not known. The gap is
// kept in the high bits, so that both widths wrap alike.
static double follow(LoopCounter *counter, const Warp *w, unsigned lane, double seconds) {
  const Insn *test = counter->test;
  uint64_t gap = lane_get(w, test->in[1], lane) - lane_get(w, test->in[0], lane);
  if (slot_width(test->in[0]) == WIDTH_32) gap <<= 32;
  int64_t step = (int64_t)(gap - counter->gap), travelled = (int64_t)(gap - counter->first_gap);
  uint64_t left = step < 0 ? gap : -gap;
  counter->gap = gap;
  bool has_turned = counter->steps && (step < 0) != (travelled < 0);
  // A small gap that widens would close only by wrapping around, and is a loop that began again.
  if (counter->first_seconds == 0 || (step && (has_turned || left >> 60 == 0xf)))
    *counter = (LoopCounter){.test = test, .gap = gap, .first_gap = gap, .first_seconds = seconds};
  else if (step && ++counter->steps >= CONVINCING_STEPS)
    counter->seconds_left =
        (double)left / __builtin_fabs((double)travelled) * (seconds - counter->first_seconds);
  return counter->seconds_left;
}

// A loop ends at the first of its exits, so one that cannot be foreseen leaves all open.
static void watch_loop(const Warp *w, LoopCode loop, double seconds) {
  Grid *grid = w->block->grid;
  const Insn *soonest = NULL;
  double least = 0;
  for (uint32_t pc = loop.first; pc <= loop.last; pc++) {
    if (!leaves(w->code + pc, loop)) continue;
    const Insn *test = exit_test(w->code, loop, pc);
    if (!test) return;
    double left =
        follow(counter_of(&grid->counters, test), w, first_lane(w->paths[0].lanes), seconds);
    if (soonest && left >= least) continue;
    soonest = test;
    least = left;
  }
  if (least <= grid->progress.loop_seconds_left) return;
  grid->progress.loop_seconds_left = least;
  grid->progress.loop = site_of(w, soonest)->where;
}

void forecast_watch(const Block *block, double seconds) {
  Grid *grid = block->grid;
  if (block->index != grid->watched_block) grid->counters.count = 0;
  grid->watched_block = block->index;
  if (!block->live_warps) return;
  const Warp *w = &block->warps[first_warp(block->live_warps)];
  if (!w->path_count) return;
  for (uint32_t pc = w->paths[0].pc; pc < block->program->code_count; pc++) {
    const Insn *in = w->code + pc;
    if (in->op != OP_JUMP && in->op != OP_BRANCH && in->op != OP_BARRIER) continue;
    const Route *to = &in->route;
    LoopCode loop = {in->op == OP_BRANCH && to->taken < to->next ? to->taken : to->next, pc};
    if (holds(loop, w->paths[0].pc)) watch_loop(w, loop, seconds);
  }
}
