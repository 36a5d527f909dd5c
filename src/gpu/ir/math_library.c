// Answers device code's math calls: the rows of include/warplab/math_table.h, plus a few with
// integer operands or results. The common ones are in math/, and the rest are here, from the host's
// C library.
#include "gpu/ir/math_library.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "../../../include/warplab/math_extras.h"
#include "../../../include/warplab/math_table.h"
#include "gpu/ir/math/find.h"
#include "gpu/ir/random/jump.h"

// The NaNs that the card makes.
static const uint64_t FLOAT_NAN = 0x7fffffff;
static const uint64_t DOUBLE_NAN = 0xfff8000000000000;
static const uint64_t DOUBLE_QUIET_BIT = 0x0008000000000000;

typedef union {
  uint32_t bits;
  float value;
} FloatBits;

typedef union {
  uint64_t bits;
  double value;
} DoubleBits;

static float as_float(uint64_t bits) { return (FloatBits){.bits = (uint32_t)bits}.value; }
static double as_double(uint64_t bits) { return (DoubleBits){.bits = bits}.value; }
static int as_int(uint64_t bits) { return (int)(uint32_t)bits; }

static uint64_t from_float(float value) {
  return isnan(value) ? FLOAT_NAN : (FloatBits){.value = value}.bits;
}
static uint64_t from_double(double value) {
  return isnan(value) ? DOUBLE_NAN : (DoubleBits){.value = value}.bits;
}
static uint64_t from_int(int value) { return (uint32_t)value; }

// A double function passes on an operand's NaN, and makes its own only if there is none.
static uint64_t first_nan(const uint64_t *operands, int count) {
  for (int i = 0; i < count; i++)
    if (isnan(as_double(operands[i]))) return operands[i] | DOUBLE_QUIET_BIT;
  return DOUBLE_NAN;
}

// The C library's answers for zero and NaN depend on the host.
static int exponent_of(double x) { return x == 0 || isnan(x) ? INT_MIN : ilogb(x); }

// The low bits and the sign of the quotient that remquo rounds to.
static int quotient_of(double x, double y) {
  int quotient = 0;
  remquo(x, y, &quotient);
  return quotient % 8;
}

// CUDA does not reflect a negative order, as the C library does.
static double bessel_j(int order, double x) { return order < 0 ? NAN : jn(order, x); }
static double bessel_y(int order, double x) { return order < 0 ? NAN : yn(order, x); }

// Calls `function` for each lane. `widths` has the bytes of the result and of each
// operand. A lane that repeats the one before it, as idle ones do, costs nothing.
static void call_serially(uint64_t (*function)(const uint64_t *), const uint8_t *widths, void *out,
                          const void *const *in, unsigned lanes) {
  int saved_errno = errno;
  uint64_t operands[MATH_OPERANDS] = {0}, result = 0;
  for (unsigned lane = 0; lane < lanes; lane++) {
    bool repeats = lane > 0;
    for (unsigned k = 0; k < MATH_OPERANDS && widths[k + 1]; k++) {
      uint64_t bits =
          widths[k + 1] == 8 ? ((const uint64_t *)in[k])[lane] : ((const uint32_t *)in[k])[lane];
      repeats &= bits == operands[k];
      operands[k] = bits;
    }
    if (!repeats) result = function(operands);
    if (widths[0] == 8)
      ((uint64_t *)out)[lane] = result;
    else
      ((uint32_t *)out)[lane] = (uint32_t)result;
  }
  errno = saved_errno;
}

// ---- The table ----
// A row is FUNCTION(name, result type, result in terms of the operands `a`, first, count,
// widths...), where `count` operands from `first` on are doubles that may pass on a NaN.

#define OPERANDS_1(T) (as_##T(a[0]))
#define OPERANDS_2(T) (as_##T(a[0]), as_##T(a[1]))
#define OPERANDS_3(T) (as_##T(a[0]), as_##T(a[1]), as_##T(a[2]))
#define OPERANDS_4(T) (as_##T(a[0]), as_##T(a[1]), as_##T(a[2]), as_##T(a[3]))
#define WIDTHS(n, T) sizeof(T), (n > 1) * sizeof(T), (n > 2) * sizeof(T), (n > 3) * sizeof(T)

#define BOTH(name, n, for_float, for_double)                                                       \
  FUNCTION(name##f, float, for_float OPERANDS_##n(float), 0, 0, WIDTHS(n, float))                  \
  FUNCTION(name, double, for_double OPERANDS_##n(double), 0, n, WIDTHS(n, double))

#define VECTOR(name, operands)
#define LIBM(name, operands) BOTH(name, operands, name##f, name)
#define DOUBLE(name, operands) BOTH(name, operands, name, name)
#define WIDER(name, operands) BOTH(name, operands, name, name##l)
#define EXTRA(name, operands) BOTH(name, operands, __warplab_extra_##name, __warplab_extra_##name)
#define ROW(name, operands, method) method(name, operands)

#define MIXED(T, f, doubles)                                                                       \
  FUNCTION(ldexp##f, T, ldexp##f(as_##T(a[0]), as_int(a[1])), 0, doubles, sizeof(T), sizeof(int))  \
  FUNCTION(ilogb##f, int, exponent_of(as_##T(a[0])), 0, 0, WIDTHS(1, T))                           \
  FUNCTION(quotient##f, int, quotient_of(as_##T(a[0]), as_##T(a[1])), 0, 0, WIDTHS(2, T))          \
  FUNCTION(jn##f, T, bessel_j(as_int(a[0]), as_##T(a[1])), 1, doubles, sizeof(int), sizeof(T))     \
  FUNCTION(yn##f, T, bessel_y(as_int(a[0]), as_##T(a[1])), 1, doubles, sizeof(int), sizeof(T))

#define ALL_FUNCTIONS                                                                              \
  __WARPLAB_STANDARD_MATH(ROW)                                                                     \
  __WARPLAB_POSIX_MATH(ROW)                                                                        \
  __WARPLAB_CUDA_MATH(ROW)                                                                         \
  __WARPLAB_CUDA_DEVICE_MATH(ROW)                                                                  \
  MIXED(float, f, 0)                                                                               \
  MIXED(double, , 1)

#define FUNCTION(name, T, result, first, count, ...)                                               \
  static uint64_t lane_##name(const uint64_t *a) {                                                 \
    uint64_t bits = from_##T((T)(result));                                                         \
    return bits == DOUBLE_NAN ? first_nan(a + first, count) : bits;                                \
  }                                                                                                \
  static void call_##name(void *out, const void *const *in, unsigned lanes) {                      \
    static const uint8_t widths[1 + MATH_OPERANDS] = {sizeof(T), __VA_ARGS__};                     \
    call_serially(lane_##name, widths, out, in, lanes);                                            \
  }
ALL_FUNCTIONS
#undef FUNCTION

#define FUNCTION(name, ...) {"__warplab_" #name, call_##name, .is_serial = true},
static const MathFunction FUNCTIONS[] = {ALL_FUNCTIONS};
#undef FUNCTION

const MathFunction *math_library_find(const char *symbol) {
  if (strcmp(RANDOM_JUMP.name, symbol) == 0) return &RANDOM_JUMP;
  for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++)
    if (strcmp(FUNCTIONS[i].name, symbol) == 0) return &FUNCTIONS[i];
  const MathFunction *of_floats = math_find_floats(symbol);
  return of_floats ? of_floats : math_find_doubles(symbol);
}
