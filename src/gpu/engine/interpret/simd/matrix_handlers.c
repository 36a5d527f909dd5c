// A tensor core's d = a * b + c, from a warp's fragments to its fragment of d.
//
// The manual leaves the rounding open. An H100 takes exact products, cuts them and c to 25 bits
// below the largest exponent among them, the top, and adds. It rounds the sum toward zero for a
// float, and to the nearest for a half.
//
// A vector's lanes are a part of the warp's, and each computes its own four elements of d. So a
// lane finds its rows of a in its quad, and every quad needs the same columns of b.
#include <math.h>

#include "gpu/engine/interpret/simd/variants.h"
#include "gpu/engine/interpret/simd/vectors.h"
#include "gpu/engine/interpret/tensor.h"

enum { KEPT_BITS = 25, LOWEST_TOP = -133, LOWEST_TOP_INTO_HALF = -21, LOWEST_OF_HALF = -14 };
// Added to exponents. A sum of two still shows either, and the second outweighs the first.
enum { EXPONENT_OF_ZERO = -1000, EXPONENT_OF_NOT_FINITE = 2000 };
// Between these tops floats are exact: nothing overflows, and what underflows is cut to zero.
enum { LOWEST_TOP_IN_FLOATS = -100, HIGHEST_TOP_IN_FLOATS = 120 };
enum { LANES = PTX_WARP_SIZE, PARTS = LANES / VECTOR_LANES };

typedef union {
  double value;
  uint64_t bits;
} Double;

// A word for each word of a and b. A step is four words of depth.
typedef union {
  struct {
    Words a[2][2][PARTS];         // [step][row / 8], by lanes
    uint32_t b[2][QUAD][2][QUAD]; // [column % 2][word in the step][step][column / 2]
  };
  Words all[6 * PARTS];
} Factors;

typedef struct {
  Factors values[4]; // as floats: the first element of each word, the second, and so on
  Factors exponents; // two in a word
  Words c[MAX_OUTPUTS][PARTS];
  unsigned steps, per_word;
} Operands;

// The factors of a lane's element `k` at word `i` of a step.
ALWAYS_INLINE Words a_of(const Factors *x, unsigned part, unsigned k, unsigned step, unsigned i) {
  return spread_in_quads(x->a[step][k / 2][part], i);
}

ALWAYS_INLINE Words b_of(const Factors *x, unsigned k, unsigned step, unsigned i) {
  return repeat_quad(x->b[k % 2][i][step]);
}

ALWAYS_INLINE Floats product_of(const Factors *x, unsigned part, unsigned k, unsigned step,
                                unsigned i) {
  return (Floats)a_of(x, part, k, step, i) * (Floats)b_of(x, k, step, i);
}

#define FOR_ALL_VALUES(x, values, step)                                                            \
  for (const Factors *values = (x)->values; values < (x)->values + (x)->per_word; values++)        \
    for (unsigned step = 0; step < (x)->steps; step++)

ALWAYS_INLINE void split_pairs(const uint64_t *pairs, uint32_t *restrict to) {
  const uint32_t *words = (const uint32_t *)pairs;
  for (size_t lane = 0; lane < LANES; lane++)
    to[lane] = words[2 * lane], to[LANES + lane] = words[2 * lane + 1];
}

ALWAYS_INLINE void gather(const MatrixOperands *from, Factors *restrict words, Operands *to) {
  for (size_t i = 0; i < 2; i++) {
    split_pairs(from->in[MATRIX_A + i], (uint32_t *)words->a[i]);
    split_pairs(from->in[MATRIX_C + i], (uint32_t *)to->c[2 * i]);
  }
  enum { IN_TWO_COLUMNS = 2 * MATRIX_DEPTH };
  const uint32_t *columns = (const uint32_t *)from->in[MATRIX_B];
  uint32_t *quads = (uint32_t *)words->b;
#pragma GCC unroll 1
  for (size_t i = 0; i < IN_TWO_COLUMNS; i++)
    FOR_FOUR (lane) quads[i * QUAD + lane] = columns[lane * IN_TWO_COLUMNS + i];
}

// Of 16-bit numbers with that many bits of fraction. A subnormal has its format's lowest exponent.
ALWAYS_INLINE Shorts exponents_of(Words numbers, int fraction_bits) {
  const int16_t bias = (int16_t)(0x3fff >> fraction_bits);
  Shorts size = (Shorts)numbers & INT16_MAX;
  Shorts exponent = larger_shorts(size >> fraction_bits, (Shorts){0} + 1) - bias;
  return exponent + ((size == 0) & EXPONENT_OF_ZERO) + ((exponent > bias) & EXPONENT_OF_NOT_FINITE);
}

// The same for floats, in the high half of each word, with that of a zero in the low half.
ALWAYS_INLINE Shorts exponents_of_floats(Words floats) {
  return exponents_of((floats | ((floats & 0xffff) + 0xffff)) & 0xffff0000, 7);
}

ALWAYS_INLINE void unpack_floats(const Factors *words, PtxType type, Operands *to) {
  to->per_word = type == PTX_TF32 ? 1 : 2;
  for (unsigned i = 0; i < COUNT_OF(words->all); i++) {
    Words word = words->all[i], *first = &to->values[0].all[i], *second = &to->values[1].all[i];
    Shorts *exponents = (Shorts *)&to->exponents.all[i];
    if (type == PTX_F16) {
      *first = (Words)floats_of_halves(word), *second = (Words)floats_of_halves(word >> 16);
      *exponents = exponents_of(word, 10);
    } else if (type == PTX_BF16) {
      *first = word << 16, *second = word & 0xffff0000;
      *exponents = exponents_of(word, 7);
    } else {
      *first = word & 0xffffe000; // the other bits are ignored
      *exponents = exponents_of_floats(*first);
    }
  }
}

// For numbers that fit in 16 bits, and a negative `lowest`.
ALWAYS_INLINE Ints at_least(Ints x, int32_t lowest) {
  return (Ints)larger_shorts((Shorts)x, (Shorts)((Ints){0} + lowest));
}

// Unless it sums halves, a top is near EXPONENT_OF_ZERO or below if every term is zero.
ALWAYS_INLINE void find_tops(const Operands *x, unsigned part, bool sums_halves, Ints tops[4]) {
  Shorts pairs[4];
  FOR_FOUR (k) {
    pairs[k] = exponents_of_floats(x->c[k][part]);
    if (!sums_halves) continue;
    // A subnormal c has a half's lowest exponent.
    Shorts is_zero = pairs[k] < LOWEST_TOP;
    pairs[k] =
        larger_shorts(pairs[k], (is_zero & LOWEST_TOP_INTO_HALF) | (~is_zero & LOWEST_OF_HALF));
  }
  for (unsigned step = 0; step < x->steps; step++)
    FOR_FOUR (i)
      FOR_FOUR (k)
        pairs[k] = larger_shorts(pairs[k], (Shorts)a_of(&x->exponents, part, k, step, i) +
                                               (Shorts)b_of(&x->exponents, k, step, i));
  FOR_FOUR (k) tops[k] = (Ints)larger_shorts(pairs[k], (Shorts)((Words)pairs[k] << 16)) >> 16;
}

ALWAYS_INLINE bool suit_floats(const Ints tops[4]) {
  Ints outside = {0}; // in the signs
  FOR_FOUR (k)
    outside |= (HIGHEST_TOP_IN_FLOATS - tops[k]) |
               ((tops[k] - LOWEST_TOP_IN_FLOATS) & (EXPONENT_OF_ZERO / 2 - tops[k]));
  return is_zero_vector(outside >> 31);
}

ALWAYS_INLINE Floats powers_of_two(Ints exponents) { return (Floats)((exponents + 127) << 23); }

// Rounds a + b toward zero, or to the neighbour whose last bit is odd. The sum may need 33 bits,
// but a float holds each piece, and `rest` is the exact error.
ALWAYS_INLINE Floats round_sum(Ints a, Ints b, bool to_odd) {
  Floats high = floats_of((a >> 8) + (b >> 8)) * 256, low = floats_of((a & 255) + (b & 255));
  Floats nearest = high + low, rest = high - nearest + low;
  Ints bits = (Ints)nearest + (rest * nearest < 0);
  return (Floats)(to_odd ? bits | ((rest != 0) & 1) : bits);
}

// The total of the products fits in 32 bits. A sum that is to become a half is rounded to odd,
// which is as good as not rounding it yet.
ALWAYS_INLINE void sum_in_floats(const Operands *x, unsigned part, const Ints tops[4], bool to_odd,
                                 Words d[][PARTS]) {
  Ints shifts[4], totals[4] = {0};
  Floats scales[4];
  FOR_FOUR (k) {
    shifts[k] = KEPT_BITS - at_least(tops[k], LOWEST_TOP_IN_FLOATS);
    scales[k] = powers_of_two(shifts[k]);
  }
  FOR_ALL_VALUES (x, values, step)
    FOR_FOUR (i)
      FOR_FOUR (k) totals[k] += ints_of(product_of(values, part, k, step, i) * scales[k]);
  FOR_FOUR (k) {
    Floats whole = round_sum(totals[k], ints_of((Floats)x->c[k][part] * scales[k]), to_odd);
    d[k][part] = (Words)(whole * powers_of_two(-shifts[k]));
  }
}

ALWAYS_INLINE double power_of_two(int32_t exponent) {
  return (Double){.bits = (uint64_t)(exponent + 1023) << 52}.value;
}

// A scaled term is below this bound unless it is not finite, and then the total goes unused.
ALWAYS_INLINE int32_t cut(double term) { return (int32_t)(fabs(term) < 0x1p27 ? term : 0); }

// Zero has no sign, and a sum beyond the largest exponent is infinite.
ALWAYS_INLINE uint32_t toward_zero(double sum) {
  Single nearest = {(float)sum};
  nearest.bits -= (fabs((double)nearest.value) > fabs(sum)) & (fabs(sum) < 0x1p128);
  return isnan(sum) ? INT32_MAX : nearest.bits << 1 ? nearest.bits : 0;
}

// What sum_in_floats gives for element `k`, but at any top.
__attribute__((noinline)) static Words sum_in_doubles(const Operands *x, unsigned part, unsigned k,
                                                      Ints top, bool to_odd) {
  Lanes c = {x->c[k][part]}, shift = {(Words)(KEPT_BITS - at_least(top, LOWEST_TOP))}, d;
  double scale[VECTOR_LANES], plain[VECTOR_LANES], total[VECTOR_LANES];
  FOR_VECTOR (lane) {
    scale[lane] = power_of_two(shift.ints[lane]);
    plain[lane] = c.floats[lane];
    total[lane] = cut(plain[lane] * scale[lane]);
  }
  FOR_ALL_VALUES (x, values, step) {
    Lanes a[QUAD], b[QUAD];
    FOR_FOUR (i) a[i].all = a_of(values, part, k, step, i), b[i].all = b_of(values, k, step, i);
    FOR_VECTOR (lane) {
      int32_t terms = 0;
      FOR_FOUR (i) {
        double product = (double)a[i].floats[lane] * b[i].floats[lane];
        plain[lane] += product;
        terms += cut(product * scale[lane]);
      }
      total[lane] += terms;
    }
  }
  // Only an infinite or NaN operand keeps the plain sum from being finite.
  FOR_VECTOR (lane)
    total[lane] =
        fabs(plain[lane]) < INFINITY ? total[lane] * power_of_two(-shift.ints[lane]) : plain[lane];
  if (to_odd)
    FOR_VECTOR (lane) d.floats[lane] = odd_float(total[lane], 0);
  else
    FOR_VECTOR (lane) d.words[lane] = toward_zero(total[lane]);
  return d.all;
}

// Zero has no sign.
ALWAYS_INLINE Words nearest_halves(Words sums) {
  Words halves = halves_of_floats((Floats)sums);
  return halves & (Words)(halves != NARROW_SIGN);
}

ALWAYS_INLINE void multiply_floats(const Factors *words, const MatrixDetail *how, Operands *x,
                                   Words d[][PARTS]) {
  switch (how->a_type) {
  case PTX_F16: unpack_floats(words, PTX_F16, x); break;
  case PTX_BF16: unpack_floats(words, PTX_BF16, x); break;
  default: unpack_floats(words, PTX_TF32, x); break;
  }
  for (unsigned part = 0; part < PARTS; part++) {
    Ints tops[4];
    find_tops(x, part, how->sums_halves, tops);
    if (suit_floats(tops))
      sum_in_floats(x, part, tops, how->sums_halves, d);
    else
      FOR_FOUR (k) d[k][part] = sum_in_doubles(x, part, k, tops[k], how->sums_halves);
    if (how->sums_halves)
      FOR_FOUR (k) d[k][part] = nearest_halves(d[k][part]);
  }
}

ALWAYS_INLINE void unpack_bytes(const Factors *words, const MatrixDetail *how, Operands *to) {
  to->per_word = 4;
  for (unsigned i = 0; i < COUNT_OF(words->all); i++) {
    PtxType type = i < sizeof words->a / sizeof(Words) ? how->a_type : how->b_type;
    int32_t kept = type == PTX_S8 ? -1 : 0xff;
    FOR_FOUR (byte)
      to->values[byte].all[i] =
          (Words)floats_of((Ints)(words->all[i] << (24 - 8 * byte)) >> 24 & kept);
  }
}

// The total of the products is below 2^24, so floats are exact.
ALWAYS_INLINE void multiply_bytes(const Factors *words, const MatrixDetail *how, Operands *x,
                                  Words d[][PARTS]) {
  unpack_bytes(words, how, x);
  for (unsigned part = 0; part < PARTS; part++) {
    Floats totals[4] = {0};
    FOR_ALL_VALUES (x, values, step)
      FOR_FOUR (i)
        FOR_FOUR (k) totals[k] += product_of(values, part, k, step, i);
    FOR_FOUR (k) {
      Words total = (Words)ints_of(totals[k]), c = x->c[k][part], sum = total + c;
      Words overflows = (Words)((Ints)((sum ^ total) & (sum ^ c)) >> 31);
      Words limit = (c >> 31) + INT32_MAX;
      d[k][part] = how->saturates ? (sum & ~overflows) | (limit & overflows) : sum;
    }
  }
}

void SIMD_NAME(multiply_matrices)(const MatrixDetail *how, const MatrixOperands *lanes) {
  _Alignas(sizeof(Words)) Factors words;
  _Alignas(sizeof(Words)) Operands operands;
  _Alignas(sizeof(Words)) Words d[MAX_OUTPUTS][PARTS];
  operands.steps = how->depth / QUAD;
  gather(lanes, &words, &operands);
  if (how->a_type == PTX_S8 || how->a_type == PTX_U8)
    multiply_bytes(&words, how, &operands, d);
  else
    multiply_floats(&words, how, &operands, d);
  FOR_FOUR (k)
    for (unsigned part = 0; part < PARTS; part++) ((Words *)lanes->out[k])[part] = d[k][part];
}

const Insn *SIMD_NAME(exec_matrix)(Warp *w, const Insn *in) {
  if (w->active != ALL_LANES) return tensor_fail_partial_warp(w, in);
  MatrixOperands lanes;
  for (unsigned k = 0; k < MATRIX_INPUTS; k++) lanes.in[k] = reg(w, in->in[k])->u64;
  for (unsigned k = 0; k < MAX_OUTPUTS; k++) lanes.out[k] = reg(w, in->out[k])->u32;
  SIMD_NAME(multiply_matrices)(&in->detail.matrix, &lanes);
  return in + 1;
}
