// What an atomic operation makes of the value in memory.
#pragma once
#include <float.h>
#include <math.h>

#include "gpu/ir/mbarrier.h"
#include "gpu/ir/nan.h"
#include "gpu/ir/narrow.h"
#include "gpu/ir/step.h"

typedef union {
  uint64_t bits;
  float f32;
  double f64;
} AtomicWord;

static inline float flushed(float value) {
  return fabsf(value) < FLT_MIN ? copysignf(0, value) : value;
}

// A card's adder for global memory flushes subnormal floats; in shared memory it loops instead.
static inline uint64_t add_floats(PtxType type, AtomicWord a, AtomicWord b, bool flushes) {
  AtomicWord sum = {0};
  if (type == PTX_F64)
    sum.f64 = WITH_CARDS_NAN(a.f64 + b.f64, a.f64, b.f64, 0);
  else
    sum.f32 = flushes ? flushed(flushed(a.f32) + flushed(b.f32)) : a.f32 + b.f32;
  return type == PTX_F32 && isnan(sum.f32) ? INT32_MAX : sum.bits;
}

// One half or bfloat16 is added as a pair, of which the caller keeps the lower.
static inline uint32_t add_narrow_floats(PtxType type, uint32_t a, uint32_t b) {
  uint32_t sums = 0;
  for (unsigned shift = 0; shift < 32; shift += 16, a >>= 16, b >>= 16)
    sums |=
        (type < PTX_BF16 ? half_of_float(float_of_half(a) + float_of_half(b), NARROW_NEAREST)
                         : bfloat_of_float(float_of_bfloat(a) + float_of_bfloat(b), NARROW_NEAREST))
        << shift;
  return sums;
}

// The new value. `a` has no bits beyond the element's, and the caller drops those of the result.
static inline uint64_t atomic_apply(const AccessDetail *how, uint64_t old, uint64_t a, uint64_t b,
                                    bool global) {
  PtxType type = how->atomic_type;
  uint64_t sign = type == PTX_S32 ? UINT64_C(1) << 31 : type == PTX_S64 ? UINT64_C(1) << 63 : 0;
  switch ((AtomicOp)how->atomic_op) {
  case ATOMIC_ADD:
    if (type < PTX_F16) return old + a;
    return type >= PTX_F32 ? add_floats(type, (AtomicWord){old}, (AtomicWord){a}, global)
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

// The two commonest, for memory that no other core is changing.
static inline bool atomic_adds_words(const AccessDetail *how) {
  return how->atomic_op == ATOMIC_ADD &&
         (how->atomic_type == PTX_U32 || how->atomic_type == PTX_S32);
}
static inline void atomic_add_float(uint32_t *at, uint32_t amount, bool global) {
  *at = (uint32_t)add_floats(PTX_F32, (AtomicWord){*at}, (AtomicWord){amount}, global);
}
