// The instructions and math functions whose results may differ from a card's in the last digits.
// A row gives the name, the type, the error that the manuals allow (in units in the last place, and
// absolute), and the results for special and ordinary values. The test compares it with the card's.
#include <cmath>
#include <cstdio>

const int SPECIAL = 12, CASES = 32;

struct Function {
  const char *name;
  int ulps;
  double absolute;
};

// The special values, and then ordinary ones between `low` and `high`. Those for y are in another
// order, and between 0.5 and 4.
template <class T> struct Inputs {
  T special[SPECIAL];

  __device__ T x(int i, T low, T high) const {
    return i < SPECIAL ? special[i] : fma(high - low, T(i * 157 % 256) / 256, low);
  }
  __device__ T y(int i) const {
    return i < SPECIAL ? special[(i * 5 + 2) % SPECIAL] : T(0.5) + T(i * 11 % 29) / 8;
  }
};

// A table's body runs on the host, where a row describes itself, and on the device.
#ifdef __CUDA_ARCH__
#define ROW(name, ulps, absolute, low, high, ...)                                                  \
  {                                                                                                \
    T x = inputs.x(threadIdx.x, low, high), y = inputs.y(threadIdx.x), spare = y;                  \
    results[rows++ * CASES + threadIdx.x] = (__VA_ARGS__);                                         \
  }
#else
#define ROW(name, ulps, absolute, ...) functions[rows++] = {name, ulps, absolute};
#endif

#define INSTRUCTION(form, constraint, operands)                                                    \
  [=] {                                                                                            \
    T d;                                                                                           \
    asm(form " %0, " operands ";" : "=" constraint(d) : constraint(x), constraint(y));             \
    return d;                                                                                      \
  }()

// clang-format off
#define F32(name, operands, ...) \
  ROW(name ".f32", __VA_ARGS__, INSTRUCTION(name ".f32", "f", operands)) \
  ROW(name ".ftz.f32", __VA_ARGS__, INSTRUCTION(name ".ftz.f32", "f", operands))
#define F64(form, ...) ROW(form, __VA_ARGS__, INSTRUCTION(form, "d", "%1"))
#define CALL(call, ...) ROW(#call, __VA_ARGS__, call)

// X(name, arguments, ulps for float, ulps for double, low, high)
#define LIBRARY(X) \
  X(acos, (x), 2, 2, -1, 1)         X(acosh, (x), 4, 3, 1, 50)        X(asin, (x), 2, 2, -1, 1) \
  X(asinh, (x), 3, 3, -50, 50)      X(atan, (x), 2, 2, -9, 9)         X(atan2, (x, y), 3, 2, -9, 9) \
  X(atanh, (x), 3, 2, -1, 1)        X(cbrt, (x), 1, 1, -1e6, 1e6)     X(cos, (x), 2, 2, -1e6, 1e6) \
  X(cosh, (x), 2, 1, -80, 80)       X(cospi, (x), 1, 2, -9, 10)       X(erf, (x), 2, 2, -4, 4) \
  X(erfc, (x), 4, 5, -3, 9)         X(erfcinv, (x), 4, 6, 0, 2)       X(erfcx, (x), 4, 4, -8, 60) \
  X(erfinv, (x), 2, 5, -1, 1)       X(exp, (x), 2, 1, -100, 90)       X(exp10, (x), 2, 1, -40, 40) \
  X(exp2, (x), 2, 1, -140, 130)     X(expm1, (x), 1, 1, -5, 5)        X(hypot, (x, y), 3, 2, -9, 9) \
  X(lgamma, (x), 6, 4, 3, 90)       X(log, (x), 1, 1, 0, 99)          X(log10, (x), 2, 1, 0, 99) \
  X(log1p, (x), 1, 1, -1, 9)        X(log2, (x), 1, 1, 0, 99)         X(normcdf, (x), 5, 5, -12, 5) \
  X(normcdfinv, (x), 5, 8, 0, 1)    X(pow, (x, y), 4, 2, -3, 20)      X(pow, (y, x), 4, 2, -20, 20) \
  X(rcbrt, (x), 1, 1, -99, 99)      X(rhypot, (x, y), 2, 1, -9, 9)    X(rsqrt, (x), 2, 1, 0, 99) \
  X(sin, (x), 2, 2, -99, 99)        X(sinh, (x), 3, 2, -80, 80)       X(sinpi, (x), 1, 2, -9, 10) \
  X(tan, (x), 4, 2, -9, 9)          X(tanh, (x), 2, 1, -6, 6)         X(tgamma, (x), 5, 10, -9, 30) \
  X(cyl_bessel_i0, (x), 6, 6, -80, 80)      X(cyl_bessel_i1, (x), 6, 6, -80, 80) \
  X(norm3d, (x, y, 2), 3, 2, -9, 9)         X(rnorm3d, (x, y, 2), 2, 1, -9, 9) \
  X(norm4d, (x, y, 2, x), 3, 2, -9, 9)      X(rnorm4d, (x, y, 2, x), 2, 1, -9, 9)

#define FOR_FLOAT(name, arguments, ulps, unused, ...) CALL(name##f arguments, ulps, 0, __VA_ARGS__)
#define FOR_DOUBLE(name, arguments, unused, ulps, ...) CALL(name arguments, ulps, 0, __VA_ARGS__)

// `f` is the suffix of the type's functions. The Bessel functions have an absolute bound.
#define IRREGULAR(f, absolute) \
  CALL(j0##f(x), 9, absolute, -30, 30) CALL(j1##f(x), 9, absolute, -30, 30) CALL(jn##f(3, x), 9, absolute, -30, 30) \
  CALL(y0##f(x), 9, absolute, 0, 30) CALL(y1##f(x), 9, absolute, 0, 30) CALL(yn##f(3, x), 9, absolute, 0, 30) \
  CALL(jn##f(-1, x), 0, 0, 0, 1) CALL(yn##f(-1, x), 0, 0, 0, 1) \
  CALL((sincos##f(x, &y, &spare), y), 2, 0, -9, 9) CALL((sincos##f(x, &y, &spare), spare), 2, 0, -9, 9) \
  CALL((sincospi##f(x, &y, &spare), y), 2, 0, -9, 9) CALL((sincospi##f(x, &y, &spare), spare), 2, 0, -9, 9) \
  CALL(norm##f(2, Pair<T>{{x, y}}.values), 3, 0, -9, 9) CALL(rnorm##f(2, Pair<T>{{x, y}}.values), 3, 0, -9, 9)

template <class T> struct Pair { T values[2]; };

__host__ __device__ int table(const Inputs<float> &inputs, Function *functions, float *results) {
  using T = float;
  int rows = 0;
  F32("rcp.approx", "%1", 1, 0, -99, 99) F32("sqrt.approx", "%1", 2, 0, 0, 99) F32("rsqrt.approx", "%1", 2, 0, 0, 99)
  F32("div.approx", "%1, %2", 2, 0, -99, 99) F32("div.full", "%1, %2", 2, 0, -99, 99)
  F32("div.approx", "%2, %1", 2, 0, 1e37f, 3e38f) F32("div.full", "%2, %1", 2, 0, 1e37f, 3e38f)
  F32("sin.approx", "%1", 0, 7e-7, -3, 3) F32("cos.approx", "%1", 0, 7e-7, -3, 3)
  F32("lg2.approx", "%1", 2, 2.4e-7, 0, 99) F32("ex2.approx", "%1", 2, 0, -150, 130)
  ROW("tanh.approx.f32", 8192, 0, -5, 5, INSTRUCTION("tanh.approx.f32", "f", "%1"))
  CALL(__expf(x), 6, 0, -4, 4) CALL(__exp10f(x), 8, 0, -2, 2) CALL(__logf(x), 3, 3.7e-7, 0, 99)
  CALL(__log2f(x), 2, 2.4e-7, 0, 99) CALL(__log10f(x), 3, 1e-7, 0, 99) CALL(__powf(x, y), 32, 0, 0, 9)
  CALL(__sinf(x), 0, 7e-7, -3, 3) CALL(__cosf(x), 0, 7e-7, -3, 3) CALL(__tanf(x), 16, 4e-6, -1, 1)
  CALL(__tanhf(x), 8192, 0, -5, 5) CALL(__fdividef(x, y), 2, 0, -99, 99)
  CALL((__sincosf(x, &y, &spare), y + 2 * spare), 0, 2e-6, -3, 3)
  LIBRARY(FOR_FLOAT) IRREGULAR(f, 2.2e-6)
  return rows;
}

__host__ __device__ int table(const Inputs<double> &inputs, Function *functions, double *results) {
  using T = double;
  int rows = 0;
  F64("rsqrt.approx.f64", 2, 0, 0, 99)
  F64("rcp.approx.ftz.f64", 0, 2e-6, 1, 9) F64("rsqrt.approx.ftz.f64", 0, 2e-6, 1, 9)
  LIBRARY(FOR_DOUBLE) IRREGULAR(, 5e-12)
  return rows;
}
// clang-format on

template <class T> __global__ void evaluate(Inputs<T> inputs, T *results) {
  table(inputs, nullptr, results);
}

template <class T> void print_table(const char *type, int digits, T subnormal) {
  const int MOST_ROWS = 128;
  Inputs<T> inputs = {
      {0, -T(0), 1, -1, INFINITY, -INFINITY, NAN, 2, -2, 0.5, subnormal, -subnormal}};
  Function functions[MOST_ROWS];
  int rows = table(inputs, functions, nullptr);

  T *device_results, results[MOST_ROWS * CASES];
  cudaMalloc(&device_results, rows * CASES * sizeof(T));
  evaluate<<<1, CASES>>>(inputs, device_results);
  cudaMemcpy(results, device_results, rows * CASES * sizeof(T), cudaMemcpyDeviceToHost);
  cudaFree(device_results);

  for (int row = 0; row < rows; row++) {
    printf("%s: %s %d %g:", functions[row].name, type, functions[row].ulps,
           functions[row].absolute);
    for (int i = 0; i < CASES; i++) printf(" %.*g", digits, results[row * CASES + i]);
    printf("\n");
  }
}

int main() {
  print_table<float>("float", 9, 1e-38f);
  print_table<double>("double", 17, 1e-308);
}
