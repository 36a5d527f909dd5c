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

static void perform_at(Warp *w, const Insn *in, void *at, LaneMask lanes, bool global,
                       uint64_t *seen) {
  const AccessDetail *how = &in->detail.access;
  uint64_t all = UINT64_MAX >> (64 - 8 * how->element_bytes), old, value;
  do {
    value = old = load(at, how->element_bytes);
    FOR_EACH_LANE (lane, lanes) {
      seen[lane] = value;
      uint64_t a = lane_get(w, in->in[ACCESS_DATA], lane) & all;
      value =
          atomic_apply(how, value, a, lane_get(w, in->in[in->in_count - 1], lane), global) & all;
    }
  } while (value != old && !replace(at, how->element_bytes, old, value, global));
  w->effects += value != old;
}

// Histograms in shared memory.
static void count_in_shared(Warp *w, const Insn *in, uint8_t *bytes, const uint64_t *offsets,
                            LaneMask lanes) {
  const uint32_t *amounts = reg(w, in->in[ACCESS_DATA])->u32;
  if (lanes == ALL_LANES)
    FOR_ALL_LANES (lane) *(uint32_t *)(bytes + offsets[lane]) += amounts[lane];
  else
    FOR_EACH_LANE (lane, lanes) *(uint32_t *)(bytes + offsets[lane]) += amounts[lane];
  w->effects++;
}

void atomic_perform(Warp *w, const Insn *in, Region *region, const uint64_t *offsets,
                    LaneMask lanes) {
  const AccessDetail *how = &in->detail.access;
  bool global = region->kind < REGION_SHARED;
  if (!global && !in->out_count && how->atomic_op == ATOMIC_ADD &&
      (how->atomic_type == PTX_U32 || how->atomic_type == PTX_S32)) {
    count_in_shared(w, in, region->bytes, offsets, lanes);
    return;
  }
  uint64_t seen[WARP_SIZE];
  for (LaneMask left = lanes; left;) {
    uint64_t offset = offsets[first_lane(left)];
    LaneMask before = left;
    while (left && offsets[first_lane(left)] == offset) left &= left - 1;
    perform_at(w, in, region->bytes + offset, before & ~left, global, seen);
  }
  if (in->out_count)
    FOR_EACH_LANE (lane, lanes) lane_set(w, in->out[0], lane, seen[lane]);
}

const Insn *exec_fence(Warp *w, const Insn *in) {
  atomic_thread_fence(memory_order_seq_cst);
  Actor actor = actor_of(w, in->site, w->active);
  NOTIFY(w->block, fence, &actor);
  return in + 1;
}
