// The errand that keeps track of asynchronous copies, in a block that is being verified.
#include "gpu/engine/interpret/copies.h"

#include "gpu/engine/compile/run/runner.h"

bool run_copy(MachineFrame *frame, uint32_t errand) {
  Runner *runner = runner_of(frame);
  if (!runner->is_verifying) return true;
  const Step *step = runner->code->errands.items[errand].steps[0];
  for (GroupMask left = frame->lanes; left;) {
    unsigned first = first_lane(left), thread = frame->first_thread + first;
    unsigned first_of_warp = thread % WARP_SIZE;
    LaneMask lanes = left >> first << first_of_warp & ALL_LANES;
    left &= ~(lanes >> first_of_warp << first);
    Copies **copies = &runner->copies[thread / WARP_SIZE];
    if (step->op == OP_COPY_COMMIT) copies_commit(*copies, lanes);
    if (step->op == OP_COPY_WAIT) copies_wait(*copies, lanes, step->detail.copy.least_age);
    FOR_EACH_LANE (lane, step->op == OP_COPY_START ? lanes : 0)
      copies_start(copies, &runner->pass->version->kernel->graph, runner->shared, lane,
                   frame->values[0].u32[first + lane - first_of_warp], step->detail.copy.bytes);
  }
  if (step->op == OP_COPY_START) reach_forget_shared(runner); // the aims may reach too far
  return true;
}
