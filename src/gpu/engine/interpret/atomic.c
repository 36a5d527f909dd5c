// Atomic operations. Lanes take effect in order, and neighbours at one address share a single
// compare-and-swap, so a contended counter costs one locked instruction per warp.
#include <math.h>
#include <string.h>

#include "gpu/engine/interpret/access.h"
#include "gpu/ir/mbarrier.h"
#include "gpu/ir/nan.h"
#include "gpu/ir/narrow.h"

typedef union {
  uint64_t bits;
  float f32;
  double f64;
} Word;

static float flushed(float value) {
  return fpclassify(value) == FP_SUBNORMAL ? copysignf(0, value) : value;
}

// A card's adder for global memory flushes subnormal floats; in shared memory it loops instead.
static uint64_t add_floats(PtxType type, Word a, Word b, bool flushes) {
  Word sum = {0};
  if (type == PTX_F64)
    sum.f64 = WITH_CARDS_NAN(a.f64 + b.f64, a.f64, b.f64, 0);
  else
    sum.f32 = flushes ? flushed(flushed(a.f32) + flushed(b.f32)) : a.f32 + b.f32;
  return type == PTX_F32 && isnan(sum.f32) ? INT32_MAX : sum.bits;
}

// One half or bfloat16 is added as a pair, of which the caller keeps the lower.
static uint32_t add_narrow_floats(PtxType type, uint32_t a, uint32_t b) {
  uint32_t sums = 0;
  for (unsigned shift = 0; shift < 32; shift += 16, a >>= 16, b >>= 16)
    sums |=
        (type < PTX_BF16 ? half_of_float(float_of_half(a) + float_of_half(b), NARROW_NEAREST)
                         : bfloat_of_float(float_of_bfloat(a) + float_of_bfloat(b), NARROW_NEAREST))
        << shift;
  return sums;
}

static uint64_t apply(const AccessDetail *how, uint64_t old, uint64_t a, uint64_t b, bool global) {
  PtxType type = how->atomic_type;
  uint64_t sign = type == PTX_S32 ? UINT64_C(1) << 31 : type == PTX_S64 ? UINT64_C(1) << 63 : 0;
  switch ((AtomicOp)how->atomic_op) {
  case ATOMIC_ADD:
    if (type < PTX_F16) return old + a;
    return type >= PTX_F32 ? add_floats(type, (Word){old}, (Word){a}, global)
                           : add_narrow_floats(type, (uint32_t)old, (uint32_t)a);
  case ATOMIC_MIN: return (a ^ sign) < (old ^ sign) ? a : old;
  case ATOMIC_MAX: return (a ^ sign) > (old ^ sign) ? a : old;
  case ATOMIC_INC: return old >= a ? 0 : old + 1;
  case ATOMIC_DEC: return old == 0 || old > a ? a : old - 1;
  case ATOMIC_AND: return old & a;
  case ATOMIC_OR: return old | a;
  case ATOMIC_XOR: return old ^ a;
  case ATOMIC_EXCH: return a;
  case ATOMIC_MBARRIER: return mbarrier_add(old, a);
  case ATOMIC_CAS: break;
  }
  return old == a ? b : old;
}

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
      value = apply(how, value, a, lane_get(w, in->in[in->in_count - 1], lane), global) & all;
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
