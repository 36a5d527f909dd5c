#include "gpu/engine/schedule/gang.h"

#include <string.h>

#include "gpu/engine/interpret/undefined.h"

static void lay_out_steady_files(Block *block, size_t stride) {
  for (Slot tag = STEADY_FILE; tag < SLOT_TAGS; tag += SLOT_TAGS / WIDTH_COUNT) {
    block->gang.strides[tag] = stride;
    for (uint32_t i = 1; i < block->warp_count; i++)
      block->warps[i].files[tag] = block->warps[0].files[tag] + i * stride;
  }
}

void gang_fall_in_step(Block *block) {
  if (block->gang.is_in_step) return;
  block->gang.is_in_step = true;
  lay_out_steady_files(block, 0);
}

void gang_fall_out_of_step(Block *block) {
  if (!block->gang.is_in_step) return;
  block->gang.is_in_step = false;
  lay_out_steady_files(block, block->gang.strides[WARP_FILE]);
  for (uint32_t i = 1; i < block->warp_count; i++)
    memcpy(block->warps[i].files[STEADY_FILE], block->warps[0].files[STEADY_FILE],
           block->program->file_bytes[STEADY_FILE]);
}

// Whether the block stays in step if the gang executes this steady instruction. A temporary is dead
// before other warps run, so only lasting values matter.
static bool keeps_step(const Block *block, const Insn *in) {
  return !in->keeps_idle || gang_is_whole_block(block);
}

void gang_compute_in_step(Block *block, const Insn *in, WarpMask warps) {
  for (; in->is_steady && keeps_step(block, in); in++)
    in->step(&block->warps[first_warp(warps)], in);
  if (in->is_steady) gang_fall_out_of_step(block);
  in->run(block, in, warps);
}

void gang_keep_idle_lanes(Block *block, const Insn *in, WarpMask warps) {
  WarpMask divided = warps & block->gang.with_idle_lanes;
  FOR_EACH_WARP (i, divided) in->step(&block->warps[i], in);
  if (warps == divided)
    gang_run_next(block, in);
  else
    in->run(block, in, warps & ~divided);
}

static bool has_stopped(const Block *block) {
  return atomic_load_explicit(&block->grid->stops, memory_order_relaxed);
}

// A warp that holds an undefined value takes the rest of its turn alone.
__attribute__((noinline)) static void run_tainted(Warp *w, const Insn *in) {
  gang_fall_out_of_step(w->block);
  while (in) in = undefined_step(w, in);
}

void gang_step_each(Block *block, const Insn *in, WarpMask warps) {
  FOR_EACH_WARP (i, warps) {
    Warp *w = &block->warps[i];
    if (!in->step(w, in)) return; // the launch has ended
    if (!w->is_tainted) continue;
    block->gang.members &= ~warp_bit(i);
    run_tainted(w, in + 1);
    if (has_stopped(block)) return;
  }
  if (block->gang.members) gang_run_next(block, in);
}

// Lets the block's other warps run before the store at `in`, now and then.
static bool is_preempted(Warp *w, const Insn *in) {
  Worker *worker = w->block->worker;
  if (--worker->stores_left) return false;
  if (worker->jitter < LAST_JITTER) worker->jitter += 1 + worker->jitter / 16;
  worker->stores_left = 2 + worker_random(worker, worker->jitter);
  w->preempted_at = in;
  return true;
}

static const Insn *begin_turn(Warp *w) {
  const Insn *in = w->preempted_at;
  if (!in) return warp_pick(w);
  w->preempted_at = NULL;
  w->block->worker->stores_left++; // this store was counted already
  return in;
}

void gang_run_alone(Block *block, const Insn *in, WarpMask warps) {
  Warp *w = &block->warps[first_warp(warps)];
  for (; in->op < OP_JUMP; in++) {
    if (in->is_steady && block->gang.is_in_step && !keeps_step(block, in))
      gang_fall_out_of_step(block);
    if (block->is_shuffled && in->op == OP_STORE && is_preempted(w, in)) return;
    if (!in->step(w, in)) return; // the launch has ended
    if (w->is_tainted) {
      run_tainted(w, in + 1);
      return;
    }
  }
  in->run(block, in, warps);
}

// The warp's active lanes have changed, and go on at `next` if that is not NULL.
static inline void place(Gang *gang, Warp *w, const Insn *next) {
  if (!next) return;
  if (w->is_tainted) {
    run_tainted(w, next);
    return;
  }
  WarpMask self = warp_bit(w->index);
  gang->with_idle_lanes = w->idle ? gang->with_idle_lanes | self : gang->with_idle_lanes & ~self;
  gang->partial = w->active != ALL_LANES ? gang->partial | self : gang->partial & ~self;
  gang->active[w->index] = (PackedLanes)w->active;
  gang_set_aside(gang, next, self);
}

void gang_end_run(Block *block, const Insn *in, WarpMask warps) {
  FOR_EACH_WARP (i, warps) {
    place(&block->gang, &block->warps[i], in->step(&block->warps[i], in));
    if (has_stopped(block)) return;
  }
}

bool gang_take_turn(Block *block, WarpMask warps) {
  if (has_stopped(block)) return false;
  WarpMask starting = warps & block->unstarted_warps;
  block->unstarted_warps &= ~starting;
  if (starting) gang_set_aside(&block->gang, block->program->code, starting);
  bool moves = starting;
  FOR_EACH_WARP (i, warps & ~starting) {
    const Insn *next = begin_turn(&block->warps[i]);
    place(&block->gang, &block->warps[i], next);
    moves |= next != NULL;
  }
  while (block->gang.waiting_count && !has_stopped(block)) gang_resume(block);
  return moves;
}
