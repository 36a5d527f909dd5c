// A tensor core's d = a * b + c, from a warp's fragments to its fragment of d.
//
// The manual leaves the rounding open. An H100 takes exact products, cuts them and c to 25 bits
// below the largest exponent among them, and adds. It rounds the sum toward zero for a float, and
// to the nearest for a half.
#include <math.h>

#include "gpu/engine/interpret/simd/simd.h"
#include "gpu/engine/interpret/simd/variants.h"
#include "gpu/engine/interpret/tensor.h"
#include "gpu/ir/narrow.h"

enum { KEPT_BITS = 25, LOWEST_EXPONENT = -133, EXPONENT_OF_ZERO = -1000 };
enum { LOWEST_OF_FLOAT = -126, LOWEST_OF_HALF = -14, LOWEST_INTO_HALF = -21 };
enum { ELEMENTS = MATRIX_ROWS * MATRIX_COLUMNS, SIDES = MATRIX_ROWS + MATRIX_COLUMNS };

// GCC would unroll so short a loop, and then fail to vectorize it.
#define FOR_ALL_ROWS(row) _Pragma("GCC unroll 1") for (unsigned row = 0; row < MATRIX_ROWS; row++)

typedef union {
  double value;
  uint64_t bits;
} Double;

// At each depth, the rows of a and then the columns of b.
typedef struct {
  uint32_t words[MATRIX_DEPTH][SIDES];
  Single c[ELEMENTS]; // by columns, as d is
} Operands;

typedef struct {
  unsigned depth;
  double values[2 * MATRIX_DEPTH][SIDES];
  int32_t exponents[2 * MATRIX_DEPTH][SIDES];
} Factors;

ALWAYS_INLINE int32_t larger(int32_t a, int32_t b) { return a > b ? a : b; }

// A subnormal has the lowest exponent of its own format.
ALWAYS_INLINE int32_t exponent_of(uint32_t bits, int32_t lowest) {
  return bits << 1 ? larger((int32_t)(bits >> 23 & 0xff) - 127, lowest) : EXPONENT_OF_ZERO;
}

ALWAYS_INLINE double power_of_two(int32_t exponent) {
  return (Double){.bits = (uint64_t)(exponent + 1023) << 52}.value;
}

// Zero has no sign, and a sum beyond the largest exponent is infinite.
ALWAYS_INLINE uint32_t toward_zero(double sum) {
  Single nearest = {(float)sum};
  nearest.bits -= (fabs((double)nearest.value) > fabs(sum)) & (fabs(sum) < 0x1p128);
  return isnan(sum) ? INT32_MAX : nearest.bits << 1 ? nearest.bits : 0;
}

ALWAYS_INLINE uint32_t nearest_half(double sum) {
  uint32_t half = half_of_float(odd_float(sum, 0), NARROW_NEAREST);
  return half == NARROW_SIGN ? 0 : half;
}

ALWAYS_INLINE unsigned element_of(unsigned lane, unsigned k) {
  return matrix_column(lane, k) * MATRIX_ROWS + matrix_row(lane, k);
}

ALWAYS_INLINE void gather(const MatrixOperands *from, Operands *to) {
  for (unsigned pair = 0; pair < 2; pair++) {
    const uint64_t *a = from->in[MATRIX_A + pair], *b = from->in[MATRIX_B];
    const uint64_t *c = from->in[MATRIX_C + pair];
    FOR_ALL_LANES (lane) {
      uint32_t *words = to->words[pair * 4 + lane % 4] + lane / 4;
      words[0] = (uint32_t)a[lane];
      words[8] = (uint32_t)(a[lane] >> 32);
      words[MATRIX_ROWS] = (uint32_t)(b[lane] >> 32 * pair);
      to->c[element_of(lane, 2 * pair)].bits = (uint32_t)c[lane];
      to->c[element_of(lane, 2 * pair + 1)].bits = (uint32_t)(c[lane] >> 32);
    }
  }
}

ALWAYS_INLINE void unpack(const Operands *x, unsigned words, PtxType type, Factors *to) {
  const uint32_t tf32 = 0xffffe000; // the other bits are ignored
  unsigned per_word = type == PTX_TF32 ? 1 : 2;
  to->depth = words * per_word;
  for (unsigned i = 0; i < to->depth; i++)
    _Pragma("GCC unroll 1") for (unsigned side = 0; side < SIDES; side++) {
      uint32_t bits = x->words[i / per_word][side] >> i % per_word * 16;
      Single element = {.bits = type == PTX_TF32 ? bits & tf32 : bits << 16};
      if (type == PTX_F16) element.value = float_of_half(bits);
      to->values[i][side] = element.value;
      to->exponents[i][side] =
          exponent_of(element.bits, type == PTX_F16 ? LOWEST_OF_HALF : LOWEST_OF_FLOAT);
    }
}

// A scaled term is below this bound unless it is not finite, and then the total goes unused.
ALWAYS_INLINE int32_t cut(double term) { return (int32_t)(fabs(term) < 0x1p27 ? term : 0); }

// The total of the products fits in 32 bits, but not with c as well.
ALWAYS_INLINE void sum_column(const Factors *x, const MatrixDetail *how, unsigned b,
                              const Single *c, double *sums) {
  int32_t top[MATRIX_ROWS], total[MATRIX_ROWS];
  int32_t lowest_of_c = how->sums_halves ? LOWEST_OF_HALF : LOWEST_OF_FLOAT;
  int32_t lowest = how->sums_halves ? LOWEST_INTO_HALF : LOWEST_EXPONENT;
  double scale[MATRIX_ROWS], plain[MATRIX_ROWS];
  FOR_ALL_ROWS (row) top[row] = larger(exponent_of(c[row].bits, lowest_of_c), lowest);
  for (unsigned i = 0; i < x->depth; i++)
    FOR_ALL_ROWS (row) top[row] = larger(top[row], x->exponents[i][row] + x->exponents[i][b]);
  FOR_ALL_ROWS (row) {
    scale[row] = power_of_two(KEPT_BITS - top[row]);
    plain[row] = c[row].value;
    total[row] = 0;
  }
  for (unsigned i = 0; i < x->depth; i++)
    FOR_ALL_ROWS (row) {
      double product = x->values[i][row] * x->values[i][b];
      plain[row] += product;
      total[row] += cut(product * scale[row]);
    }
  // Only an infinite or NaN operand keeps the plain sum, in doubles, from being finite.
  FOR_ALL_ROWS (row) {
    double whole = (double)total[row] + cut(c[row].value * scale[row]);
    sums[row] =
        fabs(plain[row]) < INFINITY ? whole * power_of_two(top[row] - KEPT_BITS) : plain[row];
  }
}

ALWAYS_INLINE void multiply_floats(const Operands *x, const MatrixDetail *how, uint32_t *d) {
  Factors factors;
  double sums[ELEMENTS];
  switch (how->a_type) {
  case PTX_F16: unpack(x, how->depth, PTX_F16, &factors); break;
  case PTX_BF16: unpack(x, how->depth, PTX_BF16, &factors); break;
  default: unpack(x, how->depth, PTX_TF32, &factors); break;
  }
  for (unsigned column = 0, first = 0; column < MATRIX_COLUMNS; column++, first += MATRIX_ROWS)
    sum_column(&factors, how, MATRIX_ROWS + column, &x->c[first], &sums[first]);
  if (how->sums_halves)
    for (unsigned i = 0; i < ELEMENTS; i++) d[i] = nearest_half(sums[i]);
  else
    for (unsigned i = 0; i < ELEMENTS; i++) d[i] = toward_zero(sums[i]);
}

// `bias` is 128 for a signed byte, and otherwise 0.
ALWAYS_INLINE int32_t byte_of(uint32_t word, unsigned index, int32_t bias) {
  return ((int32_t)(word >> 8 * index & 0xff) ^ bias) - bias;
}

ALWAYS_INLINE void multiply_bytes(const Operands *x, const MatrixDetail *how, uint32_t *d) {
  int32_t a_bias = how->a_type == PTX_S8 ? 128 : 0, b_bias = how->b_type == PTX_S8 ? 128 : 0;
  for (unsigned column = 0, first = 0; column < MATRIX_COLUMNS; column++, first += MATRIX_ROWS) {
    int32_t total[MATRIX_ROWS] = {0};
    for (unsigned i = 0; i < 4U * how->depth; i++) {
      const uint32_t *words = x->words[i / 4];
      int32_t b = byte_of(words[MATRIX_ROWS + column], i % 4, b_bias);
      FOR_ALL_ROWS (row) total[row] += byte_of(words[row], i % 4, a_bias) * b;
    }
    FOR_ALL_ROWS (row) {
      int64_t sum = (int64_t)total[row] + (int32_t)x->c[first + row].bits;
      int64_t inside = sum < INT32_MIN ? INT32_MIN : sum > INT32_MAX ? INT32_MAX : sum;
      d[first + row] = (uint32_t)(how->saturates ? inside : sum);
    }
  }
}

void SIMD_NAME(multiply_matrices)(const MatrixDetail *how, const MatrixOperands *lanes) {
  Operands operands;
  uint32_t d[ELEMENTS];
  gather(lanes, &operands);
  if (how->a_type == PTX_S8 || how->a_type == PTX_U8)
    multiply_bytes(&operands, how, d);
  else
    multiply_floats(&operands, how, d);
  for (unsigned k = 0; k < MAX_OUTPUTS; k++) {
    uint32_t *to = lanes->out[k];
    FOR_ALL_LANES (lane) to[lane] = d[element_of(lane, k)];
  }
}

const Insn *SIMD_NAME(exec_matrix)(Warp *w, const Insn *in) {
  if (w->active != ALL_LANES) return tensor_fail_partial_warp(w, in);
  MatrixOperands lanes;
  for (unsigned k = 0; k < MATRIX_INPUTS; k++) lanes.in[k] = reg(w, in->in[k])->u64;
  for (unsigned k = 0; k < MAX_OUTPUTS; k++) lanes.out[k] = reg(w, in->out[k])->u32;
  SIMD_NAME(multiply_matrices)(&in->detail.matrix, &lanes);
  return in + 1;
}
