// The barriers of a block. Threads arrive one path at a time, as on cards since Volta, and those
// that have exited are not waited for.
#include <string.h>

#include "gpu/engine/schedule/block.h"
#include "gpu/engine/schedule/grid_barrier.h"
#include "gpu/memory/marks.h"

static void announce_divergence(const Block *block, uint32_t number) {
  Waiters waiters = {0};
  block_list_waiters(block, &waiters, number);
  NOTIFY_MISHAP(block, divergent_barrier, waiters.items, waiters.count);
  VEC_FREE(&waiters);
}

__attribute__((noinline)) static void hand_out_reduction(Warp *w, const Path *path,
                                                         const Barrier *barrier) {
  BarrierMode mode = w->code[path->waits_at].detail.control.mode;
  bool holds = mode == BARRIER_AND ? barrier->true_count == barrier->threads : barrier->true_count;
  FOR_EACH_LANE (lane, path->lanes) w->exchange.result[lane] = barrier->true_count;
  w->exchange.predicate = (w->exchange.predicate & ~path->lanes) | (holds ? path->lanes : 0);
}

void barrier_begin_phase(Block *block) {
  block->phase++;
  for (size_t i = 0; block->grid->launch->checked && i < block->kernel->graph.shared.count; i++)
    if (marks_prefix(&block->shared[i]) < block->shared[i].size)
      marks_extend_prefix(&block->shared[i]);
  NOTIFY(block, block_barrier);
}

void barrier_release(Block *block, uint32_t number) {
  Barrier *barrier = &block->barriers[number];
  if (barrier->diverged) announce_divergence(block, number);
  bool reduces = barrier->reduces;
  LaneMask waited[MAX_BLOCK_WARPS];
  for (uint32_t i = 0; i < block->warp_count; i++) {
    Warp *w = &block->warps[i];
    LaneMask lanes = 0;
    for (Path *path = w->paths, *end = path + w->path_count; path < end; path++) {
      if (path->state != PATH_AT_BARRIER || path->barrier != number) continue;
      path->state = PATH_READY;
      lanes |= path->lanes;
      if (reduces) hand_out_reduction(w, path, barrier);
    }
    waited[i] = lanes;
  }
  if (barrier->expected) {
    NOTIFY(block, partial_barrier, barrier->arrived, waited);
    memset(barrier->arrived, 0, sizeof barrier->arrived);
  } else {
    barrier_begin_phase(block);
  }
  block->pending_barriers &= ~(UINT64_C(1) << number);
}

static void complete(Block *block, uint32_t number) {
  if (number == GRID_BARRIER)
    grid_barrier_arrive(block);
  else
    barrier_release(block, number);
}

// A card counts whole warps.
static bool is_complete(const Block *block, const Barrier *barrier) {
  if (!barrier->expected) return barrier->threads >= block->live_threads;
  uint32_t warps = 0, exited = 0;
  for (uint32_t i = 0; i < block->warp_count; i++) {
    warps += barrier->arrived[i] && !(block->warps[i].live & ~barrier->arrived[i]);
    exited += !barrier->arrived[i] && !block->warps[i].live;
  }
  return warps * WARP_SIZE >= barrier->expected || (exited && warps + exited == block->warp_count);
}

void barrier_settle(Block *block) {
  for (uint64_t pending = block->pending_barriers; pending; pending &= pending - 1) {
    uint32_t number = (uint32_t)__builtin_ctzll(pending);
    if (is_complete(block, &block->barriers[number])) complete(block, number);
  }
}

const Insn *exec_barrier(Warp *w, const Insn *in) {
  warp_end_run(w, in, 0);
  Block *block = w->block;
  const ControlDetail *control = &in->detail.control;
  unsigned lane = first_lane(w->active);
  uint32_t number = reg(w, in->in[0])->u32[lane];
  number = control->is_of_group ? GRID_BARRIER + number % (BARRIER_COUNT - GRID_BARRIER)
                                : number % NAMED_BARRIERS;
  Barrier *barrier = &block->barriers[number];
  if (!(block->pending_barriers >> number & 1)) {
    block->pending_barriers |= UINT64_C(1) << number;
    barrier->expected = reg(w, in->in[1])->u32[lane];
    barrier->threads = barrier->true_count = 0;
    barrier->diverged = barrier->reduces = false;
    barrier->site = in->site;
  }
  barrier->threads += count_lanes(w->active);
  barrier->diverged |= barrier->site != in->site && !control->may_diverge;
  if (barrier->expected) barrier->arrived[w->index] |= w->active;
  if (control->mode >= BARRIER_POPC) {
    barrier->reduces = true;
    barrier->true_count += count_lanes(reg(w, in->in[2])->mask & w->active);
  }
  Path *path =
      warp_push(w, in->route.next, control->mode == BARRIER_ARRIVE ? PATH_READY : PATH_AT_BARRIER);
  path->waits_at = in->pc;
  path->barrier = number;
  if (is_complete(block, barrier)) {
    complete(block, number);
    return NULL; // so that the warps go on in their usual order
  }
  return w->idle || control->mode == BARRIER_ARRIVE ? warp_pick(w) : NULL;
}
