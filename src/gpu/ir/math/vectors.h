// The VECTOR rows of include/warplab/math_table.h as loops over lanes, for each instruction set.
// floats.c and doubles.c include this, and say what the symbols and the lookup are called.
#include <string.h>

#include "base/processor.h"
#include "gpu/ir/math/circular.h"
#include "gpu/ir/math/find.h"
#include "gpu/ir/math/gaussian.h"

// A float function makes the card's one NaN. A double function passes on its first operand that is
// one, and otherwise makes a negative one.
LANE Real with_cards_nan(Real result, Real a, Real b) {
  RealBits nan = (RealBits)-1 >> 1, quiet = (RealBits)1 << (FRACTION_BITS - 1);
  if (sizeof(Real) == sizeof(double))
    nan = real_bits(isnan(a) ? a : isnan(b) ? b : -INFINITY) | quiet;
  return isnan(result) ? real_from_bits(nan) : result;
}

// So that the compiler can leave out the loop for odd lanes at the end.
#define FOR_LANES(lane, lanes)                                                                     \
  for (size_t lane = 0; lane < (size_t)((lanes) / MATH_LANE_STEP) * MATH_LANE_STEP; lane++)

#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety) interleave(disable)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

// ---- Functions that have more than one way ----

typedef bool Condition(Real a, Real b);

LANE bool holds_anywhere(Condition *condition, const Real *a, const Real *b, unsigned lanes) {
  RealBits any = 0;
  FOR_LANES(lane, lanes) any |= condition(a[lane], b[lane]) ? (RealBits)-1 : 0;
  return any;
}

LANE bool has_far_angle(Real a, Real b) { return (void)b, is_far_angle(a); }
LANE bool is_no_square(Real a, Real b) { return (void)a, b != 2; }

static double far_sin(double a, double b) { return (void)b, sin(a); }
static double far_cos(double a, double b) { return (void)b, cos(a); }
static double far_tan(double a, double b) { return (void)b, tan(a); }

// The lanes where `is_far` holds are left to the C library.
typedef struct {
  Condition *is_far;
  double (*function)(double a, double b);
} Fallback;

typedef void LaneLoop(Real *out, const Real *a, const Real *b, unsigned lanes);

__attribute__((noinline)) static void fall_back(Fallback fallback, LaneLoop *loop, Real *out,
                                                const Real *a, const Real *b, unsigned lanes) {
  Real results[MATH_MAX_LANES];
  loop(results, a, b, lanes);
  FOR_LANES(lane, lanes)
  out[lane] =
      fallback.is_far(a[lane], b[lane]) ? (Real)fallback.function(a[lane], b[lane]) : results[lane];
}

LANE void with_fallback(Fallback fallback, LaneLoop *loop, Real *out, const Real *a, const Real *b,
                        unsigned lanes) {
  if (holds_anywhere(fallback.is_far, a, b, lanes))
    fall_back(fallback, loop, out, a, b, lanes);
  else
    loop(out, a, b, lanes);
}

// Most calls of pow only square.
LANE void with_squares(LaneLoop *loop, Real *out, const Real *a, const Real *b, unsigned lanes) {
  if (holds_anywhere(is_no_square, a, b, lanes))
    loop(out, a, b, lanes);
  else
    INDEPENDENT FOR_LANES(lane, lanes) out[lane] = with_cards_nan(a[lane] * a[lane], a[lane], 2);
}

// ---- The table ----

// A row is X(name, operands, method), and the method says how the function uses its loop.
// clang-format off
#define VECTOR_FUNCTIONS(X) \
  X(acos, 1, LOOP)        X(acosh, 1, LOOP)       X(asin, 1, LOOP)        X(asinh, 1, LOOP) \
  X(atan, 1, LOOP)        X(atan2, 2, LOOP)       X(atanh, 1, LOOP)       X(cbrt, 1, LOOP) \
  X(cos, 1, ANGLE)        X(cosh, 1, LOOP)        X(cospi, 1, LOOP)       X(erf, 1, LOOP) \
  X(erfc, 1, LOOP)        X(erfcinv, 1, LOOP)     X(erfinv, 1, LOOP)      X(exp, 1, LOOP) \
  X(exp10, 1, LOOP)       X(exp2, 1, LOOP)        X(expm1, 1, LOOP)       X(fmod, 2, QUOTIENT) \
  X(hypot, 2, LOOP)       X(log, 1, LOOP)         X(log10, 1, LOOP)       X(log1p, 1, LOOP) \
  X(log2, 1, LOOP)        X(normcdf, 1, LOOP)     X(normcdfinv, 1, LOOP)  X(pow, 2, POWER) \
  X(sin, 1, ANGLE)        X(sinh, 1, LOOP)        X(sinpi, 1, LOOP)       X(tan, 1, ANGLE) \
  X(tanh, 1, LOOP)
// clang-format on

#define USE_LOOP(name, loop, ...) loop(__VA_ARGS__)
#define USE_ANGLE(name, ...) with_fallback((Fallback){has_far_angle, far_##name}, __VA_ARGS__)
#define USE_QUOTIENT(name, ...) with_fallback((Fallback){is_far_quotient, name}, __VA_ARGS__)
#define USE_POWER(name, ...) with_squares(__VA_ARGS__)

#define OPERANDS_1 (a[lane])
#define OPERANDS_2 (a[lane], b[lane])

#define DEFINE_FOR(level, attributes, name, operands, method)                                      \
  attributes static void loop_##name##_##level(Real *out, const Real *a, const Real *b,            \
                                               unsigned lanes) {                                   \
    INDEPENDENT FOR_LANES(lane, lanes) out[lane] =                                                 \
        with_cards_nan(real_##name OPERANDS_##operands, a[lane], b[lane]);                         \
  }                                                                                                \
  attributes static void name##_##level(void *out, const void *const *in, unsigned lanes) {        \
    USE_##method(name, loop_##name##_##level, out, in[0], in[(operands)-1], lanes);                \
  }
#define ENTRY_FOR(level, attributes, symbol, function)                                             \
  [PROCESSOR_##level] = {.name = symbol, .call = function##_##level},

#ifdef __x86_64__
#define FOR_EACH_LEVEL(X, ...)                                                                     \
  X(BASELINE, , __VA_ARGS__)                                                                       \
  X(AVX2, __attribute__((target("avx2,fma"))), __VA_ARGS__)                                        \
  X(AVX512, __attribute__((target("avx2,fma,avx512f,avx512vl,avx512bw,avx512dq"))), __VA_ARGS__)
#else
#define FOR_EACH_LEVEL(X, ...) X(BASELINE, , __VA_ARGS__)
#endif

#define DEFINE(name, operands, method) FOR_EACH_LEVEL(DEFINE_FOR, name, operands, method)
#define ENTRIES(name, ...) {FOR_EACH_LEVEL(ENTRY_FOR, VECTOR_SYMBOL(name), name)},

VECTOR_FUNCTIONS(DEFINE)
static const MathFunction FUNCTIONS[][PROCESSOR_AVX512 + 1] = {VECTOR_FUNCTIONS(ENTRIES)};

const MathFunction *VECTOR_FIND(const char *symbol) {
  for (size_t i = 0; i < sizeof FUNCTIONS / sizeof *FUNCTIONS; i++)
    if (strcmp(FUNCTIONS[i]->name, symbol) == 0) return &FUNCTIONS[i][processor_find()->kind];
  return NULL;
}
