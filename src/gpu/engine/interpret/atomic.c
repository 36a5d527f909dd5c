// Atomic operations. Lanes take effect in order, and neighbours at one address share a single
// compare-and-swap, so a contended counter costs one locked instruction per warp.
#include <string.h>

#include "gpu/engine/interpret/access.h"
#include "gpu/ir/atomic.h"

static uint64_t load(const void *at, uint32_t bytes) {
  if (bytes == 4) return __atomic_load_n((const uint32_t *)at, __ATOMIC_SEQ_CST);
  if (bytes == 8) return __atomic_load_n((const uint64_t *)at, __ATOMIC_SEQ_CST);
  return __atomic_load_n((const uint16_t *)at, __ATOMIC_SEQ_CST);
}

static bool replace(void *at, uint32_t bytes, uint64_t old, uint64_t value, bool global) {
  if (!global) {
    memcpy(at, &value, bytes);
    return true;
  }
  if (bytes == 4)
    return __sync_bool_compare_and_swap((uint32_t *)at, (uint32_t)old, (uint32_t)value);
  if (bytes == 8) return __sync_bool_compare_and_swap((uint64_t *)at, old, value);
  return __sync_bool_compare_and_swap((uint16_t *)at, (uint16_t)old, (uint16_t)value);
}

static uint64_t operand(const AccessDetail *how, const void *lanes, unsigned lane) {
  return how->element_bytes == 8 ? ((const uint64_t *)lanes)[lane]
                                 : ((const uint32_t *)lanes)[lane];
}

// Returns whether it changed the bytes.
static bool perform_at(const AtomicLanes *all, void *at, LaneMask lanes, uint64_t *seen) {
  const AccessDetail *how = all->how;
  uint64_t bits = UINT64_MAX >> (64 - 8 * how->element_bytes), old, value;
  do {
    value = old = load(at, how->element_bytes);
    FOR_EACH_LANE (lane, lanes) {
      seen[lane] = value;
      value = atomic_apply(how, value, operand(how, all->first, lane) & bits,
                           operand(how, all->last, lane), all->is_global) &
              bits;
    }
  } while (value != old && !replace(at, how->element_bytes, old, value, all->is_global));
  return value != old;
}

uint32_t atomic_perform_lanes(const AtomicLanes *all, uint8_t *bytes, const uint64_t *offsets,
                              LaneMask lanes, uint64_t *seen) {
  uint32_t changes = 0;
  for (LaneMask left = lanes; left;) {
    uint64_t offset = offsets[first_lane(left)];
    LaneMask before = left;
    while (left && offsets[first_lane(left)] == offset) left &= left - 1;
    changes += perform_at(all, bytes + offset, before & ~left, seen);
  }
  return changes;
}

void atomic_perform_alone(const AtomicLanes *all, uint8_t *bytes, const uint64_t *offsets,
                          LaneMask lanes) {
  const AccessDetail how = *all->how;
  const uint32_t *amounts = all->first;
  uint64_t seen[MAX_WARP_SIZE];
  if (atomic_adds_words(&how))
    FOR_EACH_LANE (lane, lanes) *(uint32_t *)(bytes + offsets[lane]) += amounts[lane];
  else if (how.atomic_op == ATOMIC_ADD && how.atomic_type == PTX_F32)
    FOR_EACH_LANE (lane, lanes)
      atomic_add_float((uint32_t *)(bytes + offsets[lane]), amounts[lane], false);
  else
    atomic_perform_lanes(all, bytes, offsets, lanes, seen);
}

void atomic_perform(Warp *w, const Insn *in, Region *region, const uint64_t *offsets,
                    LaneMask lanes) {
  AtomicLanes all = {&in->detail.access, reg(w, in->in[ACCESS_DATA]),
                     reg(w, in->in[in->in_count - 1]), region->kind < REGION_SHARED};
  if (!all.is_global && !in->out_count && all.how->atomic_op == ATOMIC_ADD) {
    atomic_perform_alone(&all, region->bytes, offsets, lanes);
    w->effects++;
    return;
  }
  uint64_t seen[WARP_SIZE];
  w->effects += atomic_perform_lanes(&all, region->bytes, offsets, lanes, seen);
  if (in->out_count)
    FOR_EACH_LANE (lane, lanes) lane_set(w, in->out[0], lane, seen[lane]);
}

const Insn *exec_fence(Warp *w, const Insn *in) {
  atomic_thread_fence(memory_order_seq_cst);
  Actor actor = actor_of(w, in->site, w->active);
  NOTIFY(w->block, fence, &actor);
  return in + 1;
}
