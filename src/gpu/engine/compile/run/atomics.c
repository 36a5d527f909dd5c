// Atomics of compiled code. One lock makes those in global memory atomic, a group at a time, which
// is many times quicker than a locked instruction for each lane. Those whose moment nobody can
// tell are collected, and done in thousands.
#include "gpu/engine/compile/run/runner.h"
#include "gpu/ir/atomic.h"

// From the first, the end of a block does them; at the second, the block can wait no longer.
enum { ENOUGH_DEFERRED = 2048, MOST_DEFERRED = 16384 };

static bool adds_words(const AccessDetail *how) {
  return how->atomic_op == ATOMIC_ADD &&
         (how->atomic_type == PTX_U32 || how->atomic_type == PTX_S32);
}

// Returns the old value.
__attribute__((always_inline)) static inline uint64_t
perform(const AccessDetail *how, uint8_t *at, uint64_t a, uint64_t b, bool is_global) {
  if (adds_words(how)) return (uint32_t)((*(uint32_t *)at += (uint32_t)a) - a);
  if (how->atomic_op == ATOMIC_ADD && how->atomic_type == PTX_F32) {
    AtomicWord old = {*(uint32_t *)at};
    *(uint32_t *)at = (uint32_t)add_floats(PTX_F32, old, (AtomicWord){a}, is_global);
    return old.bits;
  }
  uint64_t all = UINT64_MAX >> (64 - 8 * how->element_bytes), old = 0;
  access_copy_element(&old, at, how->element_bytes);
  uint64_t value = atomic_apply(how, old, a & all, b, is_global) & all;
  if (value != old) access_copy_element(at, &value, how->element_bytes);
  return old;
}

void atomics_flush(Runner *runner, bool insists) {
  if (runner->deferred.count < (insists ? 1 : ENOUGH_DEFERRED)) return;
  pthread_mutex_lock(&runner->pass->atomics);
  VEC_FOR_EACH (one, &runner->deferred) perform(one->how, one->at, one->operand, 0, true);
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

static void perform_now(Runner *runner, const Step *step, uint8_t *bytes, const uint64_t *offsets,
                        GroupMask lanes, bool is_global) {
  const AccessDetail how = step->detail.access;
  GroupValues *values = runner->frame.values, *last = &values[step->in_count - 1 - ACCESS_DATA];
  if (!step->out_count && adds_words(&how)) {
    FOR_EACH_LANE (lane, lanes) *(uint32_t *)(bytes + offsets[lane]) += values->u32[lane];
    return;
  }
  if (!step->out_count && how.atomic_op != ATOMIC_CAS) {
    FOR_EACH_LANE (lane, lanes)
      perform(&how, bytes + offsets[lane], group_value(values, how.element_bytes, lane), 0,
              is_global);
    return;
  }
  FOR_EACH_LANE (lane, lanes) {
    uint64_t old =
        perform(&how, bytes + offsets[lane], group_value(values, how.element_bytes, lane),
                group_value(last, how.element_bytes, lane), is_global);
    group_set_value(values, how.element_bytes, lane, old);
    uint64_t value = 0;
    access_copy_element(&value, bytes + offsets[lane], how.element_bytes);
    runner->effects += step->out_count && value != old;
  }
}

bool run_atomic(MachineFrame *frame, uint32_t number) {
  Runner *runner = runner_of(frame);
  const Step *step = runner->code->errands.items[number].steps[0];
  const Reach *reach = &runner->reaches[number];
  uint64_t addresses[MAX_GROUP_LANES], offsets[MAX_GROUP_LANES];
  lanes_find_addresses(runner, step, addresses);
  for (GroupMask left = frame->lanes, done; left; left &= ~done) {
    if (!(done = lanes_admit(runner, number, addresses, offsets, left))) return false;
    if (reach->region->kind == REGION_SHARED) {
      perform_now(runner, step, reach->region->bytes, offsets, done, false);
    } else if (reach->is_deferred) {
      defer(runner, &step->detail.access, reach->region->bytes, offsets, done);
    } else {
      runner->is_revocable = false;
      FOR_EACH_LANE (lane, done) __builtin_prefetch(reach->region->bytes + offsets[lane], 1);
      pthread_mutex_lock(&runner->pass->atomics);
      perform_now(runner, step, reach->region->bytes, offsets, done, true);
      pthread_mutex_unlock(&runner->pass->atomics);
    }
  }
  return true;
}
