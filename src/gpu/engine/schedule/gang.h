// Warps of one block that stand at the same instruction execute it together, as a gang, which finds
// the instruction's handler and operands only once. Those at the lowest instruction go first, so
// warps that part meet again, as lanes do. A GangHandler takes the common case in one tight loop,
// and leaves every other warp to the instruction's Handler.
#pragma once
#include "gpu/engine/schedule/warp.h"

// Runs the warps until all their lanes wait or have exited, or they yield. False if none could run.
bool gang_take_turn(Block *block, WarpMask warps);

// While a block is in step, all its threads have executed each instruction that writes a steady
// register together, so its warps share one copy of those. Out of step, each has its own.
void gang_fall_in_step(Block *block);
void gang_fall_out_of_step(Block *block);

// A gang of one warp, to the end of the run.
GangHandler gang_run_alone;
// These leave `warps` to the instruction's Handler, and go on with the whole gang.
GangHandler gang_step_each; // in the middle of a run
GangHandler gang_end_run;   // at its end
// These do what arithmetic cannot in its tight loop, and then give it the rest of `warps`.
GangHandler gang_keep_idle_lanes;
GangHandler gang_compute_in_step;

static inline void gang_run_next(Block *block, const Insn *in) {
  in[1].run(block, in + 1, block->gang.members);
}

// Makes the warps wait at `at` until no others are ready before it.
static inline void gang_set_aside(Gang *gang, const Insn *at, WarpMask warps) {
  uint32_t place = gang->waiting_count;
  while (place && gang->waiting[place - 1].at < at) place--;
  if (place && gang->waiting[place - 1].at == at) {
    gang->waiting[place - 1].warps |= warps;
    return;
  }
  for (uint32_t i = gang->waiting_count++; i > place; i--) gang->waiting[i] = gang->waiting[i - 1];
  gang->waiting[place] = (WaitingWarps){at, warps};
}

static inline void gang_begin_run(Block *block, const Insn *in, WarpMask warps) {
  (warps & (warps - 1) ? in->run : gang_run_alone)(block, in, warps);
}

// Runs the warps that wait at the lowest instruction. There must be some.
static inline void gang_resume(Block *block) {
  WaitingWarps next = block->gang.waiting[--block->gang.waiting_count];
  block->gang.members = next.warps;
  gang_begin_run(block, next.at, next.warps);
}

static inline bool gang_is_whole_block(const Block *block) {
  return block->gang.members == block->live_warps &&
         !(block->gang.members & block->gang.with_idle_lanes);
}

// A register of all the warps.
typedef struct {
  char *first;
  size_t stride;
} GangReg;

static inline GangReg gang_reg(const Block *block, Slot slot) {
  char *first = (char *)reg(block->warps, slot);
  __asm__("" : "+r"(first)); // or GCC adds the slot's offset again for each warp
  return (GangReg){first, block->gang.strides[slot_tag(slot)]};
}

static inline Reg *reg_of_warp(GangReg r, size_t warp) {
  return (Reg *)(r.first + warp * r.stride);
}
