// Which lanes of a warp run next. The deepest call goes first and then the lowest address, which
// reconverges ordinary code. A loop that spins steps aside, so that what it waits for can happen.
#include "gpu/engine/schedule/warp.h"

void warp_announce_run(const Warp *w, const Insn *last, LaneMask taken) {
  Actor actor = actor_of(w, last->site, w->active);
  const Block *block = w->block;
  for (unsigned watchers = block->run_watchers; watchers; watchers &= watchers - 1) {
    int i = __builtin_ctz(watchers);
    block->grid->launch->observers[i]->ran(block->observed[i], &actor, taken);
  }
}

Path *warp_push(Warp *w, uint32_t pc, PathState state) {
  if (state == PATH_READY)
    for (uint32_t i = 0; i < w->path_count; i++) {
      Path *path = &w->paths[i];
      if (path->pc != pc || path->state != PATH_READY || path->depth != w->depth) continue;
      path->lanes |= w->active;
      return path;
    }
  w->paths[w->path_count] = (Path){.lanes = w->active, .pc = pc, .depth = w->depth, .state = state};
  return &w->paths[w->path_count++];
}

static const Insn *activate(Warp *w, const Path *chosen, uint32_t meet_pc) {
  w->active = chosen->lanes;
  w->idle = w->live & ~chosen->lanes;
  w->depth = chosen->depth;
  w->meet_pc = meet_pc;
  return w->code + chosen->pc;
}

__attribute__((noinline)) static const Insn *pick_among_many(Warp *w) {
  Path chosen = {.pc = UINT32_MAX};
  for (uint32_t i = 0; i < w->path_count; i++) {
    const Path *path = &w->paths[i];
    if (path->state == PATH_READY &&
        (path->depth > chosen.depth || (path->depth == chosen.depth && path->pc < chosen.pc)))
      chosen = *path;
  }
  if (!chosen.lanes) return NULL;
  uint32_t kept = 0, meet_pc = UINT32_MAX;
  for (uint32_t i = 0; i < w->path_count; i++) {
    Path path = w->paths[i];
    bool competes = path.state == PATH_READY && path.depth == chosen.depth;
    if (competes && path.pc == chosen.pc) {
      chosen.lanes |= path.lanes;
      continue;
    }
    if (competes && path.pc < meet_pc) meet_pc = path.pc;
    w->paths[kept++] = path;
  }
  w->path_count = kept;
  return activate(w, &chosen, meet_pc);
}

const Insn *warp_pick(Warp *w) {
  if (w->path_count != 1) return pick_among_many(w);
  if (w->paths[0].state != PATH_READY) return NULL;
  w->path_count = 0;
  return activate(w, &w->paths[0], UINT32_MAX);
}

static const Insn *run_out_of_fuel(Warp *w) {
  w->fuel = FUEL;
  w->block->out_of_fuel = true;
  return NULL;
}

const Insn *warp_pick_after_loop(Warp *w) {
  return --w->fuel < 0 ? run_out_of_fuel(w) : warp_pick(w);
}

// The schedule decides how often a loop that polls goes round, and only a lone worker's follows
// from the seed. Even then, a trip without an effect is waiting and not work.
static void count_polling_trip(Warp *w, const Insn *in, uint32_t pc) {
  if (w->block->grid->worker_count > 1 || w->effects == w->effects_at_count) return;
  w->effects_at_count = w->effects;
  w->block->work += in->pc + 1 - pc;
}

// A loop that polls is spinning when a whole trip has had no effect, or when it never ends.
__attribute__((noinline)) static const Insn *loop_back_slowly(Warp *w, const Insn *in,
                                                              uint32_t pc) {
  bool polls = in->route.polls;
  if (polls) count_polling_trip(w, in, pc);
  if (polls && (w->fuel < 0 || w->effects == w->effects_at_poll)) {
    w->effects_at_poll--; // so that it gets a full trip when its turn comes again
    w->block->polled = true;
    warp_push(w, pc, PATH_PARKED)->waits_at = in->pc;
    run_out_of_fuel(w);
    return warp_pick(w);
  }
  if (polls) w->effects_at_poll = w->effects;
  if (w->fuel >= 0) return w->code + pc;
  warp_push(w, pc, PATH_READY);
  return run_out_of_fuel(w);
}

__attribute__((noinline)) static const Insn *meet_others(Warp *w, uint32_t pc) {
  warp_push(w, pc, PATH_READY);
  return warp_pick(w);
}

__attribute__((always_inline)) static inline const Insn *go_to(Warp *w, const Insn *in,
                                                               uint32_t pc) {
  if (pc <= in->pc) {
    if (--w->fuel < 0 || in->route.polls) return loop_back_slowly(w, in, pc);
  } else if (pc >= w->meet_pc) {
    return meet_others(w, pc);
  }
  return w->code + pc;
}

const Insn *exec_jump(Warp *w, const Insn *in) {
  warp_end_run(w, in, 0);
  return go_to(w, in, in->route.next);
}

const Insn *exec_branch(Warp *w, const Insn *in) {
  const Route *to = &in->route;
  LaneMask all = w->active, taken = reg(w, in->in[0])->mask & all;
  warp_end_run(w, in, taken);
  if (!taken) return go_to(w, in, to->next);
  if (taken == all || to->taken == to->next) return go_to(w, in, to->taken);
  bool takes_first = to->taken < to->next;
  uint32_t later = takes_first ? to->next : to->taken;
  w->active = takes_first ? all & ~taken : taken;
  warp_push(w, later, PATH_READY);
  w->idle |= w->active;
  w->active ^= all;
  if (later < w->meet_pc) w->meet_pc = later;
  return go_to(w, in, takes_first ? to->taken : to->next);
}

const Insn *exec_exit(Warp *w, const Insn *in) {
  warp_end_run(w, in, 0);
  w->live &= ~w->active;
  w->effects++;
  w->block->live_threads -= count_lanes(w->active);
  if (w->exchange.waiting) collective_settle(w);
  if (w->block->pending_barriers) barrier_settle(w->block);
  if (w->live) return warp_pick(w);
  w->block->live_warps &= ~warp_bit(w->index);
  return NULL;
}

const Insn *exec_trap(Warp *w, const Insn *in) {
  return launch_fail(w, in->site, first_lane(w->active), LAUNCH_TRAPPED);
}
