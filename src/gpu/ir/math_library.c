// Answers device code's math calls from the host's C library. The functions are the rows of
// include/warplab/math_table.h, plus a few with integer operands or results.
#include "gpu/ir/math_library.h"

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "../../../include/warplab/math_extras.h"
#include "../../../include/warplab/math_table.h"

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

// ---- The table ----
// A row is FUNCTION(name, result type, result in terms of the arguments `a`, first, count), where
// `count` arguments from `first` on are doubles that may pass on a NaN.

#define OPERANDS_1(T) (as_##T(a[0]))
#define OPERANDS_2(T) (as_##T(a[0]), as_##T(a[1]))
#define OPERANDS_3(T) (as_##T(a[0]), as_##T(a[1]), as_##T(a[2]))
#define OPERANDS_4(T) (as_##T(a[0]), as_##T(a[1]), as_##T(a[2]), as_##T(a[3]))

#define BOTH(name, operands, for_float, for_double)                                                \
  FUNCTION(name##f, float, for_float OPERANDS_##operands(float), 0, 0)                             \
  FUNCTION(name, double, for_double OPERANDS_##operands(double), 0, operands)

#define LIBM(name, operands) BOTH(name, operands, name##f, name)
#define DOUBLE(name, operands) BOTH(name, operands, name, name)
#define WIDER(name, operands) BOTH(name, operands, name, name##l)
#define EXTRA(name, operands) BOTH(name, operands, __warplab_extra_##name, __warplab_extra_##name)
#define ROW(name, operands, method) method(name, operands)

#define MIXED(T, f, doubles)                                                                       \
  FUNCTION(ldexp##f, T, ldexp##f(as_##T(a[0]), as_int(a[1])), 0, doubles)                          \
  FUNCTION(ilogb##f, int, exponent_of(as_##T(a[0])), 0, 0)                                         \
  FUNCTION(quotient##f, int, quotient_of(as_##T(a[0]), as_##T(a[1])), 0, 0)                        \
  FUNCTION(jn##f, T, bessel_j(as_int(a[0]), as_##T(a[1])), 1, doubles)                             \
  FUNCTION(yn##f, T, bessel_y(as_int(a[0]), as_##T(a[1])), 1, doubles)

#define ALL_FUNCTIONS                                                                              \
  __WARPLAB_STANDARD_MATH(ROW)                                                                     \
  __WARPLAB_POSIX_MATH(ROW)                                                                        \
  __WARPLAB_CUDA_MATH(ROW)                                                                         \
  __WARPLAB_CUDA_DEVICE_MATH(ROW)                                                                  \
  MIXED(float, f, 0)                                                                               \
  MIXED(double, , 1)

#define FUNCTION(name, T, result, first, count)                                                    \
  static uint64_t call_##name(const uint64_t *a) {                                                 \
    int saved_errno = errno;                                                                       \
    uint64_t bits = from_##T((T)(result));                                                         \
    errno = saved_errno;                                                                           \
    return bits == DOUBLE_NAN ? first_nan(a + first, count) : bits;                                \
  }
ALL_FUNCTIONS
#undef FUNCTION

#define FUNCTION(name, ...) {"__warplab_" #name, call_##name},
static const MathFunction FUNCTIONS[] = {ALL_FUNCTIONS};
#undef FUNCTION

const MathFunction *math_library_find(const char *symbol) {
  for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++)
    if (strcmp(FUNCTIONS[i].name, symbol) == 0) return &FUNCTIONS[i];
  return NULL;
}
