// Atomics of compiled code. Those in global memory whose moment nobody can tell are collected, and
// done in thousands under one lock, which is many times quicker than a locked instruction for each.
#include "gpu/engine/compile/run/runner.h"
#include "gpu/ir/atomic.h"

// From the first, the end of a block does them; at the second, the block can wait no longer.
enum { ENOUGH_DEFERRED = 2048, MOST_DEFERRED = 16384 };

static void perform(const DeferredAtomic *one) {
  const AccessDetail *how = one->how;
  if (atomic_adds_words(how)) {
    *(uint32_t *)one->at += (uint32_t)one->operand;
  } else if (how->atomic_op == ATOMIC_ADD && how->atomic_type == PTX_F32) {
    atomic_add_float((uint32_t *)one->at, (uint32_t)one->operand, true);
  } else {
    uint64_t bits = UINT64_MAX >> (64 - 8 * how->element_bytes), value = 0;
    access_copy_element(&value, one->at, how->element_bytes);
    value = atomic_apply(how, value, one->operand & bits, 0, true);
    access_copy_element(one->at, &value, how->element_bytes);
  }
}

void atomics_flush(Runner *runner, bool insists) {
  if (runner->deferred.count < (insists ? 1 : ENOUGH_DEFERRED)) return;
  pthread_mutex_lock(&runner->pass->atomics);
  VEC_FOR_EACH (one, &runner->deferred) perform(one);
  pthread_mutex_unlock(&runner->pass->atomics);
  runner->deferred.count = 0;
}

static void defer(Runner *runner, const AccessDetail *how, uint8_t *bytes, const uint64_t *offsets,
                  GroupMask lanes) {
  VEC_RESERVE(&runner->deferred, runner->deferred.count + MAX_GROUP_LANES);
  DeferredAtomic *next = runner->deferred.items + runner->deferred.count;
  FOR_EACH_LANE (lane, lanes)
    *next++ = (DeferredAtomic){bytes + offsets[lane],
                               group_value(runner->frame.values, how->element_bytes, lane), how};
  runner->deferred.count = (size_t)(next - runner->deferred.items);
  if (runner->deferred.count < MOST_DEFERRED) return;
  atomics_flush(runner, true);
  runner->is_revocable = false;
}

static void perform_now(Runner *runner, const Step *step, const Region *region,
                        const uint64_t *offsets, GroupMask lanes) {
  GroupValues *values = runner->frame.values;
  AtomicLanes all = {&step->detail.access, values, &values[step->in_count - 1 - ACCESS_DATA],
                     region->kind != REGION_SHARED};
  if (all.is_global) {
    runner->is_revocable = false;
    FOR_EACH_LANE (lane, lanes) __builtin_prefetch(region->bytes + offsets[lane], 1);
  }
  uint64_t seen[MAX_GROUP_LANES];
  uint32_t changes =
      atomic_perform_lanes(&all, region->bytes, offsets, lanes, step->out_count ? seen : NULL);
  if (!step->out_count) return;
  runner->effects += changes;
  FOR_EACH_LANE (lane, lanes) group_set_value(values, all.how->element_bytes, lane, seen[lane]);
}

bool run_atomic(MachineFrame *frame, uint32_t number) {
  Runner *runner = runner_of(frame);
  const Errand *errand = &runner->code->errands.items[number];
  const Step *step = errand->steps[0];
  const Reach *reach = &runner->reaches[number];
  uint64_t addresses[MAX_GROUP_LANES], offsets[MAX_GROUP_LANES];
  lanes_find_addresses(runner, errand, addresses);
  for (GroupMask left = frame->lanes, done; left; left &= ~done) {
    if (!(done = lanes_admit(runner, number, addresses, offsets, left))) return false;
    if (reach->is_deferred)
      defer(runner, &step->detail.access, reach->region->bytes, offsets, done);
    else
      perform_now(runner, step, reach->region, offsets, done);
  }
  return true;
}
