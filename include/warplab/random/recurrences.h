// The generators of cuRAND, one step at a time, and how their integers become other numbers. Valid
// C, so that kernels and the library on the host share it.
#pragma once

#if defined(__clang__) && defined(__CUDA__)
#define __WARPLAB_RANDOM __WARPLAB_DEVICE
#else
#define __WARPLAB_RANDOM static __inline__ __attribute__((always_inline))
#endif

// ---- XORWOW: Marsaglia, "Xorshift RNGs" (2003). Five words, and a counter added to the last ----

#define __WARPLAB_XORWOW_STRIDE 362437U

// Mixes the seed into the paper's starting values, and returns the counter.
__WARPLAB_RANDOM unsigned __warplab_xorwow_seed(unsigned long long __seed, unsigned *__v) {
  unsigned __low = 1099087573U * ((unsigned)__seed ^ 0xaad26b49U);
  unsigned __high = 2591861531U * ((unsigned)(__seed >> 32) ^ 0xf7dcefddU);
  __v[0] = 123456789U + __low;
  __v[1] = 362436069U ^ __low;
  __v[2] = 521288629U + __high;
  __v[3] = 88675123U ^ __high;
  __v[4] = 5783321U + __low;
  return 6615241U + __low + __high;
}

__WARPLAB_RANDOM unsigned __warplab_xorwow_step(unsigned *__v) {
  unsigned __t = __v[0] ^ __v[0] >> 2;
  __v[0] = __v[1], __v[1] = __v[2], __v[2] = __v[3], __v[3] = __v[4];
  return __v[4] ^= __v[4] << 4 ^ __t ^ __t << 1;
}

// ---- Philox4x32-10: Salmon and others, "Parallel Random Numbers: As Easy as 1, 2, 3" (2011) ----

// Turns a counter of four words into four random ones.
__WARPLAB_RANDOM void __warplab_philox(unsigned *__c, unsigned __key0, unsigned __key1) {
#pragma GCC unroll 10
  for (unsigned __round = 0; __round < 10; __round++) {
    unsigned long long __a = 0xd2511f53ULL * __c[0], __b = 0xcd9e8d57ULL * __c[2];
    __c[0] = (unsigned)(__b >> 32) ^ __c[1] ^ (__key0 + __round * 0x9e3779b9U);
    __c[2] = (unsigned)(__a >> 32) ^ __c[3] ^ (__key1 + __round * 0xbb67ae85U);
    __c[1] = (unsigned)__b;
    __c[3] = (unsigned)__a;
  }
}

// ---- MRG32k3a: L'Ecuyer, "Good Parameters and Implementations for Combined Multiple Recursive
// Random Number Generators" (1999). Two recurrences of three words ----

#define __WARPLAB_MRG_M1 4294967087U
#define __WARPLAB_MRG_M2 4294944443U

// Each modulus is a little below 2^32, so the high word folds into the low one without a division.
__WARPLAB_RANDOM unsigned __warplab_mrg_reduce(unsigned long long __x, unsigned __modulus) {
  for (int __i = 0; __i < 3; __i++) __x = (__x >> 32) * (0U - __modulus) + (unsigned)__x;
  return (unsigned)(__x >= __modulus ? __x - __modulus : __x);
}

__WARPLAB_RANDOM void __warplab_mrg_seed(unsigned long long __seed, unsigned *__s1,
                                         unsigned *__s2) {
  unsigned long long __low = __seed ? (unsigned)__seed ^ 0x55555555U : 1;
  unsigned long long __high = __seed ? (unsigned)(__seed >> 32) ^ 0xaaaaaaaaU : 1;
  __s1[0] = __s1[2] = __warplab_mrg_reduce(12345 * __low, __WARPLAB_MRG_M1);
  __s1[1] = __warplab_mrg_reduce(12345 * __high, __WARPLAB_MRG_M1);
  __s2[0] = __s2[2] = __warplab_mrg_reduce(12345 * __high, __WARPLAB_MRG_M2);
  __s2[1] = __warplab_mrg_reduce(12345 * __low, __WARPLAB_MRG_M2);
}

__WARPLAB_RANDOM unsigned __warplab_mrg_step1(unsigned *__s) {
  unsigned long long __sum = 1403580ULL * __s[1] + 810728ULL * (__WARPLAB_MRG_M1 - __s[0]);
  __s[0] = __s[1], __s[1] = __s[2];
  return __s[2] = __warplab_mrg_reduce(__sum, __WARPLAB_MRG_M1);
}

__WARPLAB_RANDOM unsigned __warplab_mrg_step2(unsigned *__s) {
  unsigned long long __sum = 527612ULL * __s[2] + 1370589ULL * (__WARPLAB_MRG_M2 - __s[0]);
  __s[0] = __s[1], __s[1] = __s[2];
  return __s[2] = __warplab_mrg_reduce(__sum, __WARPLAB_MRG_M2);
}

// From 1 to the first modulus.
__WARPLAB_RANDOM unsigned __warplab_mrg_step(unsigned *__s1, unsigned *__s2) {
  unsigned __a = __warplab_mrg_step1(__s1), __b = __warplab_mrg_step2(__s2);
  return __a - __b + (__a <= __b ? __WARPLAB_MRG_M1 : 0);
}

__WARPLAB_RANDOM unsigned __warplab_mrg_bits(unsigned __x) {
  return (unsigned)(__x * 1.000000048662);
}
__WARPLAB_RANDOM double __warplab_mrg_uniform(unsigned __x) {
  return __x * (1.0 / __WARPLAB_MRG_M1);
}

// ---- Jumping ahead. The virtual GPU answers __warplab_jump itself: see src/gpu/ir/random ----

// A recurrence, and the unit in which a jump is counted.
enum {
  __WARPLAB_XORWOW_STEPS,
  __WARPLAB_XORWOW_SUBSEQUENCES,
  __WARPLAB_MRG1_STEPS,
  __WARPLAB_MRG1_SUBSEQUENCES,
  __WARPLAB_MRG1_SEQUENCES,
  __WARPLAB_MRG2_STEPS,
  __WARPLAB_MRG2_SUBSEQUENCES,
  __WARPLAB_MRG2_SEQUENCES,
  __WARPLAB_JUMP_KINDS
};

// ---- Uniform numbers, above 0 and up to 1 ----

#define __WARPLAB_ULP32 (1.0 / 4294967296.0)
#define __WARPLAB_ULP53 (1.0 / 9007199254740992.0)

__WARPLAB_RANDOM float __warplab_uniform(unsigned __x) {
  return (float)__x * (float)__WARPLAB_ULP32 + (float)(__WARPLAB_ULP32 / 2);
}
__WARPLAB_RANDOM double __warplab_uniform32(unsigned __x) { return (__x + 1.0) * __WARPLAB_ULP32; }
__WARPLAB_RANDOM double __warplab_uniform53(unsigned long long __x) {
  return (double)(long long)__x * __WARPLAB_ULP53 + __WARPLAB_ULP53 / 2;
}
__WARPLAB_RANDOM double __warplab_uniform_of_two(unsigned __x, unsigned __y) {
  return __warplab_uniform53(__x ^ (unsigned long long)__y << 21);
}

// How far an integer of 32 or 64 bits lies from the nearer end of its range, as a share of that
// range; negative for the lower end. So both tails of a distribution keep their precision.
__WARPLAB_RANDOM double __warplab_signed_tail(unsigned long long __x, unsigned __bits) {
  int __is_upper = __x > 1ULL << (__bits - 1);
  if (__is_upper) __x = ~__x;
  double __tail =
      __bits == 32 ? ((unsigned)__x + 0.5) * __WARPLAB_ULP32 : __warplab_uniform53(__x >> 11);
  return __is_upper ? __tail : -__tail;
}

// ---- A Poisson distribution as a table, by Walker's alias method ----

// Each has an equal share of the interval from 0 to 1. Below its `threshold` it gives its own
// value, and otherwise `alias`.
struct __warplab_alias_column {
  double threshold;
  unsigned value, alias;
};

// Its columns follow it. Without any, the normal distribution stands in.
struct curandDiscreteDistribution_st {
  double lambda;
  unsigned long long columns;
};

__WARPLAB_RANDOM unsigned __warplab_look_up(const struct curandDiscreteDistribution_st *__table,
                                            double __u) {
  unsigned __last = (unsigned)__table->columns - 1, __place = (unsigned)(__u * (__last + 1));
  const struct __warplab_alias_column *__column =
      (const struct __warplab_alias_column *)(__table + 1) + (__place < __last ? __place : __last);
  return __u < __column->threshold ? __column->value : __column->alias;
}
