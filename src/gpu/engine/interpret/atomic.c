// Atomic operations. Lanes take effect in order, and neighbours at one address share a single
// compare-and-swap, so a contended counter costs one locked instruction per warp.
#include "gpu/ir/atomic.h"
#include "gpu/engine/interpret/access.h"

static uint64_t load(const void *at, uint32_t bytes) {
  if (bytes == 4) return __atomic_load_n((const uint32_t *)at, __ATOMIC_SEQ_CST);
  if (bytes == 8) return __atomic_load_n((const uint64_t *)at, __ATOMIC_SEQ_CST);
  return __atomic_load_n((const uint16_t *)at, __ATOMIC_SEQ_CST);
}

static bool replace(void *at, uint32_t bytes, uint64_t old, uint64_t value) {
  if (bytes == 4)
    return __sync_bool_compare_and_swap((uint32_t *)at, (uint32_t)old, (uint32_t)value);
  if (bytes == 8) return __sync_bool_compare_and_swap((uint64_t *)at, old, value);
  return __sync_bool_compare_and_swap((uint16_t *)at, (uint16_t)old, (uint16_t)value);
}

static uint64_t operand(const AccessDetail *how, const void *lanes, unsigned lane) {
  return how->element_bytes == 8 ? ((const uint64_t *)lanes)[lane]
                                 : ((const uint32_t *)lanes)[lane];
}

#define INLINE __attribute__((always_inline)) static inline

INLINE uint64_t apply(const AtomicLanes *all, const AccessDetail *how, unsigned lane,
                      uint64_t old) {
  uint64_t bits = UINT64_MAX >> (64 - 8 * how->element_bytes);
  return atomic_apply(how, old, operand(how, all->first, lane) & bits,
                      operand(how, all->last, lane), all->is_global) &
         bits;
}

// Returns whether it changed the bytes.
INLINE bool perform_at(const AtomicLanes *all, const AccessDetail *how, void *at, LaneMask lanes,
                       uint64_t *seen) {
  uint64_t old, value;
  // A compare-and-swap would fetch a contended line twice.
  if (atomic_adds_words(how)) {
    uint32_t sum = 0;
    FOR_EACH_LANE (lane, lanes) sum += (uint32_t)operand(how, all->first, lane);
    uint32_t next = __atomic_fetch_add((uint32_t *)at, sum, __ATOMIC_SEQ_CST);
    FOR_EACH_LANE (lane, seen ? lanes : 0) {
      seen[lane] = next;
      next += (uint32_t)operand(how, all->first, lane);
    }
    return sum;
  }
  do {
    value = old = load(at, how->element_bytes);
    FOR_EACH_LANE (lane, lanes) {
      if (seen) seen[lane] = value;
      value = apply(all, how, lane, value);
    }
  } while (value != old && !replace(at, how->element_bytes, old, value));
  return value != old;
}

// No other core comes to shared memory.
INLINE uint32_t perform_alone(const AtomicLanes *all, const AccessDetail *how, uint8_t *bytes,
                              const uint64_t *offsets, LaneMask lanes, uint64_t *seen) {
  uint32_t changes = 0;
  FOR_EACH_LANE (lane, lanes) {
    uint64_t old = 0;
    access_copy_element(&old, bytes + offsets[lane], how->element_bytes);
    uint64_t value = apply(all, how, lane, old);
    access_copy_element(bytes + offsets[lane], &value, how->element_bytes);
    if (seen) seen[lane] = old;
    changes += value != old;
  }
  return changes;
}

INLINE uint32_t perform(AtomicLanes all, AccessDetail how, uint8_t *bytes, const uint64_t *offsets,
                        LaneMask lanes, uint64_t *seen) {
  if (!all.is_global && !seen && atomic_adds_words(&how))
    return perform_alone(&all, &how, bytes, offsets, lanes, NULL), 1;
  if (!all.is_global) return perform_alone(&all, &how, bytes, offsets, lanes, seen);
  uint32_t changes = 0;
  for (LaneMask left = lanes; left;) {
    uint64_t offset = offsets[first_lane(left)];
    LaneMask before = left;
    while (left && offsets[first_lane(left)] == offset) left &= left - 1;
    changes += perform_at(&all, &how, bytes + offset, before & ~left, seen);
  }
  return changes;
}

// The commonest get loops of their own.
uint32_t atomic_perform_lanes(const AtomicLanes *all, uint8_t *bytes, const uint64_t *offsets,
                              LaneMask lanes, uint64_t *seen) {
  const AccessDetail *how = all->how;
#define PERFORM(op, type)                                                                          \
  perform(*all, (AccessDetail){.element_bytes = 4, .atomic_op = (op), .atomic_type = (type)},      \
          bytes, offsets, lanes, seen)
  if (atomic_adds_words(how)) return PERFORM(ATOMIC_ADD, PTX_U32);
  if (how->atomic_op == ATOMIC_ADD && how->atomic_type == PTX_F32)
    return PERFORM(ATOMIC_ADD, PTX_F32);
  if (how->atomic_op == ATOMIC_CAS && how->element_bytes == 4) return PERFORM(ATOMIC_CAS, PTX_U32);
  if (how->atomic_op == ATOMIC_MIN && how->atomic_type == PTX_S32)
    return PERFORM(ATOMIC_MIN, PTX_S32);
  if (how->atomic_op == ATOMIC_MAX && how->atomic_type == PTX_S32)
    return PERFORM(ATOMIC_MAX, PTX_S32);
  return perform(*all, *how, bytes, offsets, lanes, seen);
}

void atomic_perform(Warp *w, const Insn *in, Region *region, const uint64_t *offsets,
                    LaneMask lanes) {
  AtomicLanes all = {&in->detail.access, reg(w, in->in[ACCESS_DATA]),
                     reg(w, in->in[in->in_count - 1]), region->kind < REGION_SHARED};
  uint64_t seen[WARP_SIZE];
  w->effects +=
      atomic_perform_lanes(&all, region->bytes, offsets, lanes, in->out_count ? seen : NULL);
  if (in->out_count)
    FOR_EACH_LANE (lane, lanes) lane_set(w, in->out[0], lane, seen[lane]);
}

const Insn *exec_fence(Warp *w, const Insn *in) {
  atomic_thread_fence(memory_order_seq_cst);
  Actor actor = actor_of(w, in->site, w->active);
  NOTIFY(w->block, fence, &actor);
  return in + 1;
}
