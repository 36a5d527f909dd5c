// The device functions that HIP has and CUDA has not.
#pragma once

#define unsafeAtomicAdd atomicAdd
#define safeAtomicAdd atomicAdd
#define atomicAddNoRet (void)atomicAdd
#define unsafeAtomicMin atomicMin
#define unsafeAtomicMax atomicMax
#define __clock clock
#define __clock64 clock64

#ifdef __clang__
#define WARPLAB_HIP_DEVICE static __device__ __inline__ __attribute__((always_inline, nodebug))
#else
#define WARPLAB_HIP_DEVICE static __device__ __forceinline__
#endif

#ifdef __WARPLAB_WAVEFRONTS
WARPLAB_HIP_DEVICE unsigned __lane_id() { return __warplab_wave::__lane(); }
#else
WARPLAB_HIP_DEVICE unsigned __lane_id() {
  unsigned lane;
  __asm__("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

#ifdef __WARPLAB_LANE_BITS
__WARPLAB_LANE_BITS
#endif
WARPLAB_HIP_DEVICE unsigned long long __warplab_ballot(int predicate) {
  return __ballot_sync(__activemask(), predicate);
}
#endif

WARPLAB_HIP_DEVICE unsigned __bitextract_u32(unsigned value, unsigned offset, unsigned width) {
  return (value >> (offset & 31)) & ((1U << (width & 31)) - 1);
}

WARPLAB_HIP_DEVICE unsigned long long __bitextract_u64(unsigned long long value, unsigned offset,
                                                       unsigned width) {
  return (value >> (offset & 63)) & ((1ULL << (width & 63)) - 1);
}

WARPLAB_HIP_DEVICE unsigned __bitinsert_u32(unsigned into, unsigned value, unsigned offset,
                                            unsigned width) {
  unsigned field = ((1U << (width & 31)) - 1) << (offset & 31);
  return (into & ~field) | (value << (offset & 31) & field);
}

WARPLAB_HIP_DEVICE unsigned long long __bitinsert_u64(unsigned long long into,
                                                      unsigned long long value, unsigned offset,
                                                      unsigned width) {
  unsigned long long field = ((1ULL << (width & 63)) - 1) << (offset & 63);
  return (into & ~field) | (value << (offset & 63) & field);
}

// What follows are templates, so that a program's own function of the same name wins.
template <class = void> WARPLAB_HIP_DEVICE unsigned __smid() {
  unsigned id;
  __asm__ volatile("mov.u32 %0, %%smid;" : "=r"(id));
  return id;
}

template <class = void> WARPLAB_HIP_DEVICE unsigned long long __lanemask_eq() {
  return 1ULL << __lane_id();
}

template <class = void> WARPLAB_HIP_DEVICE unsigned long long __lanemask_lt() {
  return (1ULL << __lane_id()) - 1;
}

template <class = void> WARPLAB_HIP_DEVICE unsigned long long __lanemask_gt() {
  return ~1ULL << __lane_id() & ~0ULL >> (64 - warpSize);
}

// HIP has atomics for more types than CUDA has.
#define WARPLAB_HIP_ATOMIC(name, T, result)                                                        \
  template <class = void> WARPLAB_HIP_DEVICE T name(T *address, T value) { return result; }
#define WARPLAB_HIP_LONG_ATOMIC(name)                                                              \
  WARPLAB_HIP_ATOMIC(name, unsigned long,                                                          \
                     name((unsigned long long *)address, (unsigned long long)value))

WARPLAB_HIP_LONG_ATOMIC(atomicAdd)
WARPLAB_HIP_LONG_ATOMIC(atomicExch)
WARPLAB_HIP_LONG_ATOMIC(atomicMin)
WARPLAB_HIP_LONG_ATOMIC(atomicMax)
WARPLAB_HIP_LONG_ATOMIC(atomicAnd)
WARPLAB_HIP_LONG_ATOMIC(atomicOr)
WARPLAB_HIP_LONG_ATOMIC(atomicXor)
WARPLAB_HIP_ATOMIC(atomicSub, unsigned long, atomicAdd(address, -value))
WARPLAB_HIP_ATOMIC(atomicSub, unsigned long long, atomicAdd(address, -value))
WARPLAB_HIP_ATOMIC(atomicSub, float, atomicAdd(address, -value))
WARPLAB_HIP_ATOMIC(atomicSub, double, atomicAdd(address, -value))
WARPLAB_HIP_ATOMIC(
    atomicExch, double,
    __longlong_as_double(atomicExch((unsigned long long *)address,
                                    (unsigned long long)__double_as_longlong(value))))

template <class = void>
WARPLAB_HIP_DEVICE unsigned long atomicCAS(unsigned long *address, unsigned long compare,
                                           unsigned long value) {
  return atomicCAS((unsigned long long *)address, (unsigned long long)compare,
                   (unsigned long long)value);
}

// The first exchange only reads, since a plain load would be a race.
#define WARPLAB_HIP_FLOAT_EXTREME(name, T, Bits, to_bits, from_bits, beats)                        \
  template <class = void> WARPLAB_HIP_DEVICE T name(T *address, T value) {                         \
    Bits seen = atomicCAS((Bits *)address, (Bits)0, (Bits)0), expected = ~seen;                    \
    while (seen != expected && value beats from_bits(seen))                                        \
      expected = seen, seen = atomicCAS((Bits *)address, expected, (Bits)to_bits(value));          \
    return from_bits(seen);                                                                        \
  }
#define WARPLAB_HIP_FLOAT_ATOMICS(T, Bits, to_bits, from_bits)                                     \
  WARPLAB_HIP_FLOAT_EXTREME(atomicMin, T, Bits, to_bits, from_bits, <)                             \
  WARPLAB_HIP_FLOAT_EXTREME(atomicMax, T, Bits, to_bits, from_bits, >)                             \
  template <class = void> WARPLAB_HIP_DEVICE T atomicCAS(T *address, T compare, T value) {         \
    return from_bits(atomicCAS((Bits *)address, (Bits)to_bits(compare), (Bits)to_bits(value)));    \
  }

WARPLAB_HIP_FLOAT_ATOMICS(float, int, __float_as_int, __int_as_float)
WARPLAB_HIP_FLOAT_ATOMICS(double, unsigned long long, __double_as_longlong, __longlong_as_double)

#undef WARPLAB_HIP_FLOAT_ATOMICS
#undef WARPLAB_HIP_FLOAT_EXTREME
#undef WARPLAB_HIP_LONG_ATOMIC
#undef WARPLAB_HIP_ATOMIC
#undef WARPLAB_HIP_DEVICE
