#include "gpu/engine/interpret/copies.h"

#include "gpu/memory/address.h"
#include "gpu/memory/marks.h"

typedef struct {
  uint8_t *marks;
  uint8_t arrived[MAX_COPY_BYTES]; // the marks that the copy brings
  uint32_t group;
  uint8_t lane, bytes;
} PendingCopy;

typedef struct Copies {
  VEC(PendingCopy) in_flight;
  uint32_t groups[WARP_SIZE]; // that each thread has committed
} Copies;

void copies_forget(Warp *w) { w->copies->in_flight.count = 0; }

void copies_free(Warp *w) {
  if (w->copies) VEC_FREE(&w->copies->in_flight);
  free(w->copies);
}

// The store before this has reported an address that lies in no variable.
static void start(Warp *w, unsigned lane, uint32_t address, uint8_t bytes) {
  uint32_t index = address / SHARED_SPACING - 1, offset = address % SHARED_SPACING;
  if (index >= w->block->kernel->graph.shared.count) return;
  Region *region = &w->block->shared[index];
  if (!region->marks || offset + bytes > region->size) return;
  PendingCopy copy = {region->marks + offset, {0}, w->copies->groups[lane], (uint8_t)lane, bytes};
  memcpy(copy.arrived, copy.marks, bytes);
  marks_shorten_prefix(region, offset);
  memset(copy.marks, MARK_IN_FLIGHT, bytes);
  VEC_PUSH(&w->copies->in_flight, copy);
}

const Insn *exec_copy_start(Warp *w, const Insn *in) {
  if (!w->block->grid->launch->checked) return in + 1;
  if (!w->copies) w->copies = alloc_zeroed(1, sizeof(Copies));
  FOR_EACH_LANE (lane, w->active)
    start(w, lane, (uint32_t)lane_get(w, in->in[0], lane), (uint8_t)in->detail.copy.bytes);
  return in + 1;
}

const Insn *exec_copy_commit(Warp *w, const Insn *in) {
  if (w->copies)
    FOR_EACH_LANE (lane, w->active) w->copies->groups[lane]++;
  return in + 1;
}

// A byte that was stored to in the meantime keeps its new mark.
static void land(const PendingCopy *copy) {
  for (unsigned i = 0; i < copy->bytes; i++)
    if (copy->marks[i] == MARK_IN_FLIGHT) copy->marks[i] = copy->arrived[i];
}

const Insn *exec_copy_wait(Warp *w, const Insn *in) {
  Copies *copies = w->copies;
  if (!copies) return in + 1;
  size_t kept = 0;
  VEC_FOR_EACH (copy, &copies->in_flight) {
    uint32_t age = copies->groups[copy->lane] - copy->group;
    if (has_lane(w->active, copy->lane) && age >= in->detail.copy.least_age)
      land(copy);
    else
      copies->in_flight.items[kept++] = *copy;
  }
  copies->in_flight.count = kept;
  return in + 1;
}
