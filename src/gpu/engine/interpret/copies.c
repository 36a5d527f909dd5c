#include "gpu/engine/interpret/copies.h"

#include "gpu/ir/mbarrier.h"
#include "gpu/memory/address.h"
#include "gpu/memory/marks.h"

typedef struct {
  uint8_t *marks;
  uint8_t arrived[MAX_COPY_BYTES]; // the marks that the copy brings
  uint32_t group;
  uint32_t tie; // 0, or the address of an mbarrier plus the parity of its phase
  uint8_t lane, bytes;
} PendingCopy;

struct Copies {
  VEC(PendingCopy) in_flight;
  uint32_t groups[WARP_SIZE]; // that each thread has committed
};

void copies_forget(Copies *copies) {
  if (copies) copies->in_flight.count = 0;
}

void copies_free(Copies *copies) {
  if (copies) VEC_FREE(&copies->in_flight);
  free(copies);
}

// NULL for an address that lies in no variable, which the access beside this has reported.
static Region *variable_at(const Graph *graph, Region *shared, uint32_t address, uint32_t bytes) {
  uint32_t index = address / SHARED_SPACING - 1;
  bool fits = index < graph->shared.count && address % SHARED_SPACING + bytes <= shared[index].size;
  return fits && shared[index].marks ? &shared[index] : NULL;
}

void copies_start(Copies **copies, const Graph *graph, Region *shared, unsigned lane,
                  uint32_t address, uint32_t bytes) {
  Region *region = variable_at(graph, shared, address, bytes);
  if (!region) return;
  if (!*copies) *copies = alloc_zeroed(1, sizeof(Copies));
  PendingCopy copy = {region->marks + address % SHARED_SPACING, .group = (*copies)->groups[lane],
                      .lane = (uint8_t)lane, .bytes = (uint8_t)bytes};
  memcpy(copy.arrived, copy.marks, bytes);
  marks_shorten_prefix(region, address % SHARED_SPACING);
  memset(copy.marks, MARK_IN_FLIGHT, bytes);
  VEC_PUSH(&(*copies)->in_flight, copy);
}

void copies_commit(Copies *copies, LaneMask lanes) {
  FOR_EACH_LANE (lane, copies ? lanes : 0) copies->groups[lane]++;
}

// A byte that was stored to in the meantime keeps its new mark.
static void land(Copies *copies, LaneMask lanes, uint32_t least_age, uint32_t tie) {
  size_t kept = 0;
  VEC_FOR_EACH (copy, &copies->in_flight) {
    bool lands =
        tie ? copy->tie == tie
            : has_lane(lanes, copy->lane) && copies->groups[copy->lane] - copy->group >= least_age;
    for (unsigned i = 0; lands && i < copy->bytes; i++)
      if (copy->marks[i] == MARK_IN_FLIGHT) copy->marks[i] = copy->arrived[i];
    if (!lands) copies->in_flight.items[kept++] = *copy;
  }
  copies->in_flight.count = kept;
}

void copies_wait(Copies *copies, LaneMask lanes, uint32_t least_age) {
  if (copies) land(copies, lanes, least_age, 0);
}

// ---- The interpreter's handlers ----

const Insn *exec_copy_start(Warp *w, const Insn *in) {
  FOR_EACH_LANE (lane, w->block->grid->launch->checked ? w->active : 0)
    copies_start(&w->copies, &w->block->kernel->graph, w->block->shared, lane,
                 (uint32_t)lane_get(w, in->in[0], lane), in->detail.copy.bytes);
  return in + 1;
}

// To the present phase of the lane's mbarrier, or 0.
static uint32_t tie_of(const Warp *w, const Insn *in, unsigned lane) {
  uint32_t address = (uint32_t)lane_get(w, in->in[0], lane);
  uint64_t word;
  const Region *region =
      variable_at(&w->block->kernel->graph, w->block->shared, address, sizeof word);
  if (!region) return 0;
  memcpy(&word, region->bytes + address % SHARED_SPACING, sizeof word);
  return address + (uint32_t)(word >> MBARRIER_PHASE_BIT);
}

const Insn *exec_copy_commit(Warp *w, const Insn *in) {
  if (!in->in_count) copies_commit(w->copies, w->active);
  if (!in->in_count || !w->copies) return in + 1;
  VEC_FOR_EACH (copy, &w->copies->in_flight)
    if (!copy->tie && has_lane(w->active, copy->lane)) copy->tie = tie_of(w, in, copy->lane);
  return in + 1;
}

const Insn *exec_copy_wait(Warp *w, const Insn *in) {
  if (!in->in_count) {
    copies_wait(w->copies, w->active, in->detail.copy.least_age);
    return in + 1;
  }
  uint32_t last = 0;
  FOR_EACH_LANE (lane, w->active & reg(w, in->in[1])->mask) {
    uint32_t tie = tie_of(w, in, lane);
    for (uint32_t i = 0; tie && tie != last && i < w->block->warp_count; i++)
      if (w->block->warps[i].copies) land(w->block->warps[i].copies, 0, 0, tie ^ 1);
    last = tie;
  }
  return in + 1;
}
