// The toolchain's tests (gpu/ir/check.h), of which nearly all pass.
#include "gpu/engine/interpret/checks.h"

#include "gpu/engine/interpret/taint.h"
#include "gpu/engine/interpret/undefined.h"

static int64_t operand_of(const Warp *w, const Insn *in, unsigned k, unsigned lane) {
  uint64_t bits = lane_get(w, in->in[k], lane);
  return in->detail.check->is_signed && slot_width(in->in[k]) == WIDTH_32 ? (int32_t)bits
                                                                          : (int64_t)bits;
}

// An undefined operand is reported where it is used.
const Insn *exec_check(Warp *w, const Insn *in) {
  LaneMask failing = reg(w, in->in[CHECK_FAILS])->mask & w->active;
  if (failing && w->is_tainted) failing &= ~(LaneMask)taint_bits(w, in->in[CHECK_FAILS])->mask;
  if (!failing) return in + 1;
  unsigned lane = first_lane(failing);
  FailedCheck failed = {actor_of(w, in->site, failing), in->detail.check,
                        operand_of(w, in, CHECK_A, lane), operand_of(w, in, CHECK_B, lane)};
  NOTIFY_MISHAP(w->block, failed_check, &failed);
  return in + 1;
}

void gang_check(Block *block, const Insn *in, WarpMask warps) {
  GangReg fails = gang_reg(block, in->in[CHECK_FAILS]);
  PackedLanes any = 0;
  FOR_EACH_WARP (i, warps) any |= reg_of_warp(fails, i)->mask & block->gang.active[i];
  if (any)
    gang_step_each(block, in, warps);
  else
    gang_run_next(block, in);
}

const Insn *exec_unset(Warp *w, const Insn *in) {
  LaneMask unset = reg(w, in->in[CHECK_FAILS])->mask & w->active;
  if (unset || w->is_tainted) undefined_variable(w, in, unset);
  if (w->idle & in->keeps_idle)
    FOR_EACH_LANE (lane, w->active)
      lane_set(w, in->out[0], lane, lane_get(w, in->in[CHECK_A], lane));
  else
    memmove(reg(w, in->out[0]), reg(w, in->in[CHECK_A]), width_bytes(slot_width(in->out[0])));
  return in + 1;
}
