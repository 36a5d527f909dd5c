// Operands for the instruction tests: every pair of 32 edge values, then as many random cases that
// are biased towards what goes wrong: ties, cancellation, subnormals and the limits of each type.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <vector>

using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned int;
using u64 = unsigned long long;
using i64 = long long;

const int EDGES = 32;
const int CASES = 2 * EDGES * EDGES;

enum Kind { INT16 = 16, INT32 = 32, INT64 = 64, FLOAT, DOUBLE, HALVES, BFLOATS };

struct Operands {
  u64 a, b, c; // of the kind asked for
  u64 wide;    // any 64 bits
  u32 n, m;    // mostly small, as shift counts and bit positions are
};

template <class T> __host__ __device__ u64 bits_of(T value) {
  u64 bits = 0;
  memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T> __host__ __device__ T from_bits(u64 bits) {
  T value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

__host__ __device__ inline u64 scramble(u64 x) {
  x = (x ^ x >> 31) * 0x9e3779b97f4a7c15ull;
  x = (x ^ x >> 29) * 0xd6e8feb86659fd93ull;
  return x ^ x >> 32;
}

struct Random {
  u64 count = 0;
  u64 next() { return scramble(++count); }
  int below(int limit) { return int(next() % limit); }
};

inline u64 integer_edge(int bits, int index) {
  const u64 top = 1ull << (bits - 1), half = 1ull << bits / 2;
  const u64 positive[EDGES / 2] = {1,        2,    3,       31,     127,      128,
                                   255,      256,  32767,   32768,  0x7fffff, 0x800000,
                                   half - 1, half, top - 1, top / 3};
  if (index == 0) return 0;
  if (index == EDGES / 2 + 2) return top;
  return index < EDGES / 2 ? positive[index - 1] : -positive[index - EDGES / 2];
}

template <class T> u64 float_edge(int index) {
  const bool narrow = sizeof(T) == 4;
  const u64 sign = 1ull << (8 * sizeof(T) - 1), infinity = bits_of(T(INFINITY));
  const u64 smallest_normal = narrow ? 1ull << 23 : 1ull << 52, one = bits_of(T(1));
  const u64 nan = index % 2 ? infinity + 0x123 : infinity + smallest_normal / 2 + 0x45;
  const u64 magnitudes[EDGES / 2] = {0,
                                     1,
                                     smallest_normal - 1,
                                     smallest_normal,
                                     bits_of(T(0.5)),
                                     one - 1,
                                     one,
                                     one + 1,
                                     bits_of(T(1.5)),
                                     bits_of(T(2.5)),
                                     bits_of(T(0x1p31)),
                                     bits_of(T(0x1p32)),
                                     bits_of(T(0x1p63)),
                                     infinity - 1,
                                     infinity,
                                     nan};
  return magnitudes[index / 2] | (index % 2 ? sign : 0);
}

inline u64 narrow_edge(Kind kind, int index) {
  const u64 unit = kind == HALVES ? 0x400 : 0x80, infinity = 0x8000 - unit, one = 0x4000 - unit;
  const u64 nan = index % 2 ? infinity + 3 : infinity + unit / 2 + 5;
  const u64 magnitudes[EDGES / 2] = {0,
                                     1,
                                     unit - 1,
                                     unit,
                                     one - unit,
                                     one - 1,
                                     one,
                                     one + 1,
                                     one + unit / 2,
                                     one + unit + unit / 4,
                                     one + 7 * unit,
                                     one + 8 * unit,
                                     one + 15 * unit,
                                     infinity - 1,
                                     infinity,
                                     nan};
  return magnitudes[index / 2] | (index % 2 ? 0x8000 : 0);
}

inline u64 edge(Kind kind, int index) {
  if (kind >= HALVES) return narrow_edge(kind, index) | narrow_edge(kind, index * 7 % EDGES) << 16;
  if (kind == FLOAT) return float_edge<float>(index);
  return kind == DOUBLE ? float_edge<double>(index) : integer_edge(kind, index);
}

// Few significant bits make exact results and ties likely.
inline u64 random_digits(Random &random, int bits) {
  u64 digits = random.next() >> (64 - bits);
  int dropped = random.below(2) ? random.below(bits) : 0;
  return digits >> dropped << dropped;
}

template <class T> u64 random_float(Random &random) {
  const int limit = sizeof(T) == 4 ? 128 : 1024, digits = sizeof(T) == 4 ? 24 : 53;
  const int centres[] = {
      0,   0,    0,    8,         16,         31,        63,     -63,
      127, -126, -146, limit / 2, -limit / 2, limit - 4, -limit, -limit - digits + 4};
  int exponent = centres[random.below(16)];
  exponent += random.below(7) - 3;
  T value =
      std::ldexp(T(random_digits(random, digits) | 1ull << (digits - 1)), exponent - digits + 1);
  return bits_of(random.below(2) ? value : -value);
}

inline u64 random_narrow(Kind kind, Random &random) {
  const int digits = kind == HALVES ? 10 : 7;
  if (random.below(2)) return random.next() & 0xffff;
  u64 near_one = 0x4000 + (random.below(16) - 8) * (1 << digits);
  near_one |= random_digits(random, digits);
  return near_one | random.below(2) << 15;
}

inline u64 random_value(Kind kind, Random &random) {
  if (kind >= HALVES) {
    u64 low = random_narrow(kind, random);
    return low | random_narrow(kind, random) << 16;
  }
  if (kind == FLOAT) return random_float<float>(random);
  if (kind == DOUBLE) return random_float<double>(random);
  u64 value = random_digits(random, random.below(2) ? kind : 1 + random.below(kind));
  return random.below(4) ? value : -value;
}

inline u32 random_count(Random &random) {
  const u32 limits[] = {8, 33, 33, 33, 66, 66, 300, 0xffffffff};
  u32 limit = limits[random.below(8)];
  return u32(random.next() % limit);
}

// An addend that cancels all of a * b but its rounding error.
template <class T> u64 cancelling(u64 a, u64 b) {
  T product = from_bits<T>(a) * from_bits<T>(b);
  return std::isnan(product) ? 0 : bits_of(-product);
}

// Which of two NaNs a double operation passes on depends on how the assembler orders its operands.
inline void make_nans_equal(u64 first, u64 &second) {
  if (std::isnan(from_bits<double>(first)) && std::isnan(from_bits<double>(second))) second = first;
}

inline Operands make_case(Kind kind, int index, Random &random) {
  Operands o;
  if (index < EDGES * EDGES) {
    o.a = edge(kind, index / EDGES);
    o.b = edge(kind, index % EDGES);
    o.c = edge(kind, random.below(EDGES));
  } else {
    o.a = random_value(kind, random);
    o.b = index % 8 ? random_value(kind, random) : o.a ^ random.below(8);
    o.c = random_value(kind, random);
    if (index % 8 == 1 && kind == FLOAT) o.c = cancelling<float>(o.a, o.b);
    if (index % 8 == 1 && kind == DOUBLE) o.c = cancelling<double>(o.a, o.b);
  }
  if (kind == DOUBLE) {
    make_nans_equal(o.a, o.b);
    make_nans_equal(o.a, o.c);
    make_nans_equal(o.b, o.c);
  }
  o.wide = random.next();
  o.n = random_count(random);
  o.m = random_count(random);
  return o;
}

inline std::vector<Operands> make_cases(Kind kind) {
  Random random;
  std::vector<Operands> cases(CASES);
  for (int i = 0; i < CASES; i++) cases[i] = make_case(kind, i, random);
  return cases;
}
