// A tensor core's d = a * b + c in TF32, from a warp's fragments to its fragment of d.
//
// The manual leaves the rounding open. An H100 takes exact products, cuts them and c to 25 bits
// below the largest exponent among them, adds, and rounds the sum toward zero.
#include <math.h>

#include "exec/matrix.h"
#include "exec/narrow.h"
#include "exec/simd/simd.h"
#include "exec/simd/variants.h"

enum { KEPT_BITS = 25, LOWEST_EXPONENT = -133, EXPONENT_OF_ZERO = -1000 };
enum { ELEMENTS = MATRIX_ROWS * MATRIX_COLUMNS };

// GCC would unroll so short a loop, and then fail to vectorize it.
#define FOR_ALL_ROWS(row) _Pragma("GCC unroll 1") for (unsigned row = 0; row < MATRIX_ROWS; row++)

typedef union {
  double value;
  uint64_t bits;
} Double;

ALWAYS_INLINE int32_t larger(int32_t a, int32_t b) { return a > b ? a : b; }

ALWAYS_INLINE int32_t exponent_of(uint32_t bits) {
  int32_t biased = (int32_t)(bits >> 23 & 0xff);
  return bits << 1 ? (biased ? biased : 1) - 127 : EXPONENT_OF_ZERO;
}

ALWAYS_INLINE double power_of_two(int32_t exponent) {
  return (Double){.bits = (uint64_t)(exponent + 1023) << 52}.value;
}

// Zero has no sign, and a sum beyond the largest exponent is infinite.
ALWAYS_INLINE uint32_t toward_zero(double sum) {
  Single nearest = {(float)sum};
  nearest.bits -= (fabs((double)nearest.value) > fabs(sum)) & (fabs(sum) < 0x1p128);
  return nearest.bits << 1 ? nearest.bits : 0;
}

typedef struct {
  uint32_t a[MATRIX_DEPTH][MATRIX_ROWS], b[MATRIX_DEPTH][MATRIX_COLUMNS];
  Single c[ELEMENTS]; // by columns, as d is
} Operands;

ALWAYS_INLINE unsigned element_of(unsigned lane, unsigned k) {
  return matrix_column(lane, k) * MATRIX_ROWS + matrix_row(lane, k);
}

ALWAYS_INLINE void gather(const Warp *w, const Insn *in, Operands *to) {
  const uint32_t tf32 = 0xffffe000; // the other bits are ignored
  for (unsigned pair = 0; pair < 2; pair++) {
    const uint64_t *a = reg(w, in->in[MATRIX_A + pair])->u64, *b = reg(w, in->in[MATRIX_B])->u64;
    const uint64_t *c = reg(w, in->in[MATRIX_C + pair])->u64;
    FOR_ALL_LANES (lane) {
      unsigned i = pair * 4 + lane % 4, group = lane / 4;
      to->a[i][group] = (uint32_t)a[lane] & tf32;
      to->a[i][group + 8] = (uint32_t)(a[lane] >> 32) & tf32;
      to->b[i][group] = (uint32_t)(b[lane] >> 32 * pair) & tf32;
      to->c[element_of(lane, 2 * pair)].bits = (uint32_t)c[lane];
      to->c[element_of(lane, 2 * pair + 1)].bits = (uint32_t)(c[lane] >> 32);
    }
  }
}

ALWAYS_INLINE double value_of(uint32_t bits) { return (Single){.bits = bits}.value; }

// A scaled term is below this bound unless it is not finite, and then the total goes unused.
ALWAYS_INLINE int32_t cut(double term) { return (int32_t)(fabs(term) < 0x1p27 ? term : 0); }

ALWAYS_INLINE void multiply_column(const Operands *x, size_t column, Single *d) {
  const Single *c = &x->c[column * MATRIX_ROWS];
  int32_t top[MATRIX_ROWS], total[MATRIX_ROWS];
  double scale[MATRIX_ROWS], plain[MATRIX_ROWS];
  FOR_ALL_ROWS (row) top[row] = larger(exponent_of(c[row].bits), LOWEST_EXPONENT);
  for (unsigned i = 0; i < MATRIX_DEPTH; i++)
    FOR_ALL_ROWS (row)
      top[row] = larger(top[row], exponent_of(x->a[i][row]) + exponent_of(x->b[i][column]));
  FOR_ALL_ROWS (row) {
    scale[row] = power_of_two(KEPT_BITS - top[row]);
    plain[row] = c[row].value;
    total[row] = cut(plain[row] * scale[row]);
  }
  for (unsigned i = 0; i < MATRIX_DEPTH; i++)
    FOR_ALL_ROWS (row) {
      double product = value_of(x->a[i][row]) * value_of(x->b[i][column]);
      plain[row] += product;
      total[row] += cut(product * scale[row]);
    }
  // Only an infinite or NaN operand keeps the plain sum, in doubles, from being finite.
  FOR_ALL_ROWS (row) {
    double sum = total[row] * power_of_two(top[row] - KEPT_BITS);
    uint32_t bits = toward_zero(fabs(plain[row]) < INFINITY ? sum : plain[row]);
    d[row].bits = isnan(plain[row]) ? 0x7fffffff : bits;
  }
}

const Insn *SIMD_NAME(exec_matrix)(Warp *w, const Insn *in) {
  if (w->active != ALL_LANES)
    return launch_fail(w, in->site, first_lane(w->active), LAUNCH_PARTIAL_WARP);
  Operands operands;
  Single d[ELEMENTS];
  gather(w, in, &operands);
  for (size_t column = 0; column < MATRIX_COLUMNS; column++)
    multiply_column(&operands, column, &d[column * MATRIX_ROWS]);
  for (unsigned k = 0; k < 4; k++) {
    Reg *to = reg(w, in->out[k]);
    FOR_ALL_LANES (lane) to->u32[lane] = d[element_of(lane, k)].bits;
  }
  return in + 1;
}
