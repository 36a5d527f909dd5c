// The instructions that end a run, for the warps of a gang whose active lanes all go one way and
// meet no other lanes there.
#include "gpu/engine/interpret/simd/simd.h"
#include "gpu/engine/interpret/simd/variants.h"

__attribute__((noinline)) static void announce(const Block *block, const Insn *in, WarpMask warps,
                                               WarpMask taking) {
  FOR_EACH_WARP (i, warps) {
    const Warp *w = &block->warps[i];
    warp_announce_run(w, in, taking & warp_bit(i) ? w->active : 0);
  }
}

ALWAYS_INLINE void end_run(Block *block, const Insn *in, WarpMask warps, WarpMask taking) {
  block->work += (uint64_t)in->route.work * (unsigned)__builtin_popcount(warps);
  if (block->run_watchers) announce(block, in, warps, taking);
}

// A gang yields as one, or its warps would never meet again.
__attribute__((noinline)) static void run_out_of_fuel(Block *block, WarpMask warps) {
  block->gang.fuel = FUEL;
  FOR_EACH_WARP (i, warps) block->warps[i].fuel = 0;
}

// Those of `warps` for which going to `pc` is no more than that.
ALWAYS_INLINE WarpMask free_to_go(Block *block, const Insn *in, uint32_t pc, WarpMask warps) {
  if (pc > in->pc) {
    FOR_EACH_WARP (i, warps & block->gang.with_idle_lanes) {
      if (pc >= block->warps[i].meet_pc) warps &= ~warp_bit(i);
    }
    return warps;
  }
  if (!warps || in->route.polls) return 0;
  if (--block->gang.fuel >= 0) return warps;
  run_out_of_fuel(block, warps);
  return 0;
}

// `taking` go to the instruction's `taken`, `passing` to its `next`, and the rest their own ways.
// Fuel bounds the depth of the stack, should the calls at the end not become jumps.
ALWAYS_INLINE void go(Block *block, const Insn *in, WarpMask taking, WarpMask passing) {
  const Route *to = &in->route;
  Gang *gang = &block->gang;
  if (taking) taking = free_to_go(block, in, to->taken, taking);
  if (passing) passing = free_to_go(block, in, to->next, passing);
  end_run(block, in, taking | passing, taking);
  if (taking == gang->members || passing == gang->members) {
    const Insn *next = taking ? to->taken_at : to->next_at;
    if (!gang->waiting_count || next < gang->waiting[gang->waiting_count - 1].at) {
      gang_begin_run(block, next, gang->members);
      return;
    }
  }
  if (taking) gang_set_aside(gang, to->taken_at, taking);
  if (passing) gang_set_aside(gang, to->next_at, passing);
  WarpMask rest = gang->members & ~(taking | passing);
  if (rest)
    gang_end_run(block, in, rest);
  else
    gang_resume(block);
}

static void gang_jump(Block *block, const Insn *in, WarpMask warps) { go(block, in, 0, warps); }

static void gang_branch(Block *block, const Insn *in, WarpMask warps) {
  GangReg predicate = gang_reg(block, in->in[0]);
  const PackedLanes *holds = &reg_of_warp(predicate, 0)->mask;
  if (!predicate.stride) {
    if (*holds)
      go(block, in, warps, 0);
    else
      go(block, in, 0, warps);
    return;
  }
  PackedLanes gathered[MAX_BLOCK_WARPS];
  if (predicate.stride != sizeof(PackedLanes)) {
    FOR_EACH_WARP (i, warps) gathered[i] = reg_of_warp(predicate, i)->mask;
    holds = gathered;
  }
  int32_t all[MAX_BLOCK_WARPS], none[MAX_BLOCK_WARPS];
  for (unsigned i = 0; i < MAX_BLOCK_WARPS; i++) {
    PackedLanes active = block->gang.active[i];
    all[i] = -((holds[i] & active) == active);
    none[i] = -((holds[i] & active) == 0);
  }
  go(block, in, filled_word(all) & warps, filled_word(none) & warps);
}

static void gang_exit(Block *block, const Insn *in, WarpMask warps) {
  WarpMask ending = block->pending_barriers ? 0 : warps & ~block->gang.with_idle_lanes;
  end_run(block, in, ending, 0);
  uint32_t threads = 0;
  FOR_EACH_WARP (i, ending) {
    Warp *w = &block->warps[i];
    threads += (uint32_t)__builtin_popcountll(w->live);
    w->live = 0;
    w->effects++;
  }
  block->live_threads -= threads;
  block->live_warps &= ~ending;
  if (warps != ending) gang_end_run(block, in, warps & ~ending);
}

// When all of a block arrives at once, nobody waits.
static void gang_barrier(Block *block, const Insn *in, WarpMask warps) {
  const ControlDetail *control = &in->detail.control;
  if (!control->is_plain || in->route.next <= in->pc || block->pending_barriers ||
      !gang_is_whole_block(block)) {
    gang_end_run(block, in, warps);
    return;
  }
  end_run(block, in, warps, 0);
  barrier_begin_phase(block);
  gang_begin_run(block, in->route.next_at, warps);
}

static void gang_collective(Block *block, const Insn *in, WarpMask warps) {
  WarpMask whole = in->route.next > in->pc ? warps & ~block->gang.partial : 0;
  go(block, in, 0, SIMD_NAME(serve_collective)(block, in, whole));
}

GangHandler *SIMD_NAME(control_handler)(Op op) {
  switch (op) {
  case OP_JUMP: return gang_jump;
  case OP_BRANCH: return gang_branch;
  case OP_BARRIER: return gang_barrier;
  case OP_COLLECTIVE: return gang_collective;
  case OP_EXIT: return gang_exit;
  default: return gang_end_run;
  }
}
