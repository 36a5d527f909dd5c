// The errands that compute: they hand the group's operands to what the interpreter uses too.
#include "gpu/engine/compile/run/runner.h"
#include "gpu/engine/interpret/collective.h"
#include "gpu/engine/interpret/tensor.h"

static const Step *step_of(const Runner *runner, uint32_t errand) {
  return runner->code->errands.items[errand].steps[0];
}

// Declares `first` as the first lane of each warp of the group that has active ones.
#define FOR_EACH_ACTIVE_WARP(first, runner)                                                        \
  for (unsigned first = 0; (first) < runner_group_lanes(runner); (first) += WARP_SIZE)             \
    if ((runner)->frame.lanes >> (first)&ALL_LANES)

bool run_math(MachineFrame *frame, uint32_t errand) {
  const Runner *runner = runner_of(frame);
  const Step *step = step_of(runner, errand);
  const void *in[MAX_INPUTS];
  unsigned lanes = runner_group_lanes(runner);
  for (unsigned k = 0; k < step->in_count; k++) {
    in[k] = &frame->values[k];
    GroupMask idle = step->detail.math->is_serial ? ~frame->lanes : 0;
    FOR_EACH_LANE (lane, idle)
      group_set_value(&frame->values[k], runner_value_bytes(runner, step->in[k]), lane, 0);
  }
  step->detail.math->call(&frame->index, in, lanes);
  return true;
}

// Any mask but a tile's orders nothing for a screen.
static void tell_of_warp_barrier(Runner *runner, unsigned first, LaneMask mask) {
  unsigned lane = first_lane(mask), count = count_lanes(mask);
  if (runner->frame.hears_barriers && mask == first_lanes(count) << lane &&
      !(count & (count - 1)) && lane % count == 0)
    TELL_SCREENS(runner, warp_barrier, runner->frame.first_thread + first + lane, count);
}

bool run_warp_barrier(MachineFrame *frame, uint32_t errand) {
  Runner *runner = runner_of(frame);
  const Step *step = step_of(runner, errand);
  unsigned span = mask_span(step->op == OP_COLLECTIVE && step->detail.control.is_wide);
  for (unsigned first = 0; first < runner_group_lanes(runner); first += span)
    if (has_lane(frame->lanes, first)) tell_of_warp_barrier(runner, first, first_lanes(span));
  return true;
}

// Every live lane that a mask names must be here now, with the same mask.
static bool exchange_in_warp(Runner *runner, const Step *step, unsigned first, GroupMask *holds) {
  MachineFrame *frame = &runner->frame;
  const ControlDetail *how = &step->detail.control;
  LaneMask active = frame->lanes >> first & ALL_LANES, live = frame->live >> first & ALL_LANES;
  const uint32_t *masks = &frame->values[0].u32[first]; // wide ones fill the group
  Exchange x;
  x.predicate = 0;
  unsigned bytes = step->in_count > 1 ? runner_value_bytes(runner, step->in[1]) : 0;
  FOR_ALL_LANES (lane) x.value[lane] = group_value(&frame->values[1], bytes, first + lane);
  memcpy(x.lane, &frame->values[2].u32[first], sizeof x.lane);
  memcpy(x.clamp, &frame->values[3].u32[first], sizeof x.clamp);
  for (LaneMask left = active, group; left; left &= ~group) {
    LaneMask mask = named_lanes(how, masks, first_lane(left));
    group = mask & live;
    if (group & ~left || !has_lane(group, first_lane(left))) return false;
    FOR_EACH_LANE (lane, group)
      if (named_lanes(how, masks, lane) != mask) return false;
    uint8_t sources[WARP_SIZE];
    if (collective_compute(&x, how, group, sources) & ~group && runner->pass->grid->launch->checked)
      return false;
    if (how->mode == WARP_SYNC) tell_of_warp_barrier(runner, first, mask);
  }
  if (how->is_wide && how->mode >= VOTE_ALL && how->mode <= MATCH_ALL)
    memcpy(frame->index.u64, x.wide_result, sizeof x.wide_result);
  else
    memcpy(&frame->index.u32[first], x.result, sizeof x.result);
  *holds |= x.predicate << first;
  return true;
}

bool run_collective(MachineFrame *frame, uint32_t errand) {
  Runner *runner = runner_of(frame);
  GroupMask holds = 0;
  FOR_EACH_ACTIVE_WARP(first, runner)
  if (!exchange_in_warp(runner, step_of(runner, errand), first, &holds)) return false;
  frame->live = holds;
  return true;
}

static bool tile_is_sound(const Runner *runner, const Step *step, unsigned first) {
  uint64_t operands[2];
  for (unsigned k = 0; k < 2; k++) {
    unsigned bytes = runner_value_bytes(runner, step->in[k]);
    uint64_t differences = 0;
    operands[k] = group_value(&runner->frame.values[k], bytes, first);
    FOR_ALL_LANES (lane)
      differences |= group_value(&runner->frame.values[k], bytes, first + lane) ^ operands[k];
    if (differences) return false;
  }
  MatrixMisuse misuse;
  return !tensor_misplaces_tile(&step->detail.tile, operands[0], operands[1], &misuse);
}

bool run_matrix(MachineFrame *frame, uint32_t errand) {
  Runner *runner = runner_of(frame);
  const Step *step = step_of(runner, errand);
  FOR_EACH_ACTIVE_WARP(first, runner) {
    if (step->op == OP_MATRIX_TILE && !tile_is_sound(runner, step, first)) return false;
    if (step->op == OP_MATRIX_ROWS &&
        tensor_misaligned_rows(&step->detail.tile, &frame->values[0].u32[first]))
      return false;
    if (step->op != OP_MATRIX) continue;
    // The results of a warp overwrite only operands that have been used.
    MatrixOperands operands;
    for (unsigned k = 0; k < MATRIX_INPUTS; k++) operands.in[k] = &frame->values[k].u64[first];
    for (unsigned k = 0; k < MAX_OUTPUTS; k++) operands.out[k] = &frame->values[k].u32[first];
    runner->multiply(&step->detail.matrix, &operands);
  }
  return true;
}
