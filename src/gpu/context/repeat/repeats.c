#include "gpu/context/repeat/repeats.h"

static void lose(void *self, const Region *region) {
  launches_lose(&((Repeats *)self)->launches, region);
}

static void end_work(void *self, const Work *work) {
  transfers_end(&((Repeats *)self)->transfers, work);
}

// The checks mark what the call would have written.
static void call_failed(void *self, const FailedCall *failure) {
  if (failure->launch || failure->unwritten) changes_note_all(&((Repeats *)self)->changes);
}

Repeats *repeats_create(AddressSpace *memory, WorkObservers *observers) {
  Repeats *repeats = alloc_zeroed(1, sizeof *repeats);
  repeats->changes = (Changes){.lose = lose, .self = repeats};
  repeats->launches.changes = repeats->transfers.changes = &repeats->changes;
  repeats->launches.observers = observers;
  changes_start(&repeats->changes, memory);
  VEC_PUSH(observers,
           (WorkObserver){.self = repeats, .end_work = end_work, .call_failed = call_failed});
  return repeats;
}
