// Device code beside the C++ library's headers and `using namespace std`, in any standard from
// C++11: overloads resolve as they do under nvcc, and the vector types have the card's layout.
// clang-format off
#include <memory>
#include <complex>
#include <random>
#include <iostream>
#include <math.h>
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cuComplex.h>
#include <cuda.h>
#include <device_launch_parameters.h>
#include <math_constants.h>
// clang-format on

using namespace std;

// Prints the size of the result's type, and the result.
#define SHOW(...)                                                                                  \
  printf("%s: %d %.5g\n", #__VA_ARGS__, int(sizeof(__VA_ARGS__)), double(__VA_ARGS__));

// clang-format off
__host__ __device__ __noinline__ void show_overloads(float f, double d, int i) {
  SHOW(sin(f)) SHOW(sin(d)) SHOW(std::sin(f)) SHOW(::sin(f)) SHOW(sinf(d))
  SHOW(sqrt(f)) SHOW(std::exp(f)) SHOW(log2(f)) SHOW(tanh(f))
  SHOW(pow(f, f)) SHOW(pow(f, i)) SHOW(pow(i, i)) SHOW(pow(d, f)) SHOW(hypot(f, f))
  SHOW(fmod(f, f)) SHOW(fma(f, f, f)) SHOW(erf(f)) SHOW(lgamma(f))
  SHOW(floor(f)) SHOW(round(f)) SHOW(lround(f)) SHOW(ldexp(f, i)) SHOW(ilogb(f))
  SHOW(abs(-f)) SHOW(abs(-d)) SHOW(abs(-i)) SHOW(std::abs(-3L * i)) SHOW(abs(-3LL * i)) SHOW(fabs(-f))
  SHOW(min(i, 2)) SHOW(max(f, 1.0f)) SHOW(max(f, d)) SHOW(min(-i, 2u)) SHOW(min(sizeof f, size_t(i)))
  SHOW(rsqrt(f)) SHOW(rsqrt(d)) SHOW(rsqrtf(i)) SHOW(rcbrt(f)) SHOW(exp10(f)) SHOW(sinpi(f)) SHOW(cospi(d))
  SHOW(erfinv(f / 4)) SHOW(erfcinv(d / 4)) SHOW(erfcx(d)) SHOW(normcdf(f)) SHOW(normcdfinv(d / 4))
  SHOW(int(std::isnan(f))) SHOW(int(isinf(f / (i - 3))))
  int exponent;
  float whole, sine, cosine;
  SHOW(frexp(f, &exponent)) SHOW(exponent) SHOW(modf(f, &whole)) SHOW(whole) SHOW(remquo(f, 0.5f, &exponent))
  sincos(f, &sine, &cosine);
  SHOW(sine) SHOW(cosine)
  cuFloatComplex z = cuCdivf(cuCmulf(make_cuComplex(f, 2), cuConjf(make_cuComplex(i, 1))), make_cuComplex(1, -7));
  cuDoubleComplex w = cuCfma(cuComplexFloatToDouble(z), make_cuDoubleComplex(d, 1), make_cuDoubleComplex(1, 2));
  SHOW(cuCrealf(z)) SHOW(cuCimagf(z)) SHOW(cuCabs(w))
}

// nvcc leaves these to the host unless given a flag, so there the host supplies the expected values.
#ifndef __clang__
#define LIBRARY_KERNEL
#define LAUNCH
#else
#define LIBRARY_KERNEL __global__
#define LAUNCH <<<1, 1>>>
#endif

LIBRARY_KERNEL void show_library(float f, double d, int i) {
  SHOW(sin(i)) SHOW(sqrt(i)) SHOW(log(i)) SHOW(cbrt(i))
  SHOW(atan2(i, f)) SHOW(fmod(d, i)) SHOW(fmax(f, i)) SHOW(ceil(i))
  SHOW(std::min(i, 2)) SHOW(std::max<double>(f, d)) SHOW(numeric_limits<float>::max())
  complex<float> z(f, i);
  complex<double> w(d, -1);
  SHOW((z * z / exp(z)).real()) SHOW((w / (w * w + 1.0)).imag()) SHOW(abs(z)) SHOW(norm(w)) SHOW(arg(w))
}

__global__ void on_device(float f, double d, int i) {
  show_overloads(f, d, i);
  SHOW(CUDART_PI_F) SHOW(CUDART_L2E) SHOW(CUDART_SQRT_HALF_F) SHOW(CUDART_INF_F) SHOW(CUDART_NAN_F) SHOW(CUDART_NAN)
}

#define LAYOUT(T) printf(" %s %zu/%zu", #T, sizeof(T), alignof(T));
#define FAMILY(name) LAYOUT(name##1) LAYOUT(name##2) LAYOUT(name##3) LAYOUT(name##4) printf("\n");

void show_layouts() {
  FAMILY(char) FAMILY(uchar) FAMILY(short) FAMILY(ushort) FAMILY(int) FAMILY(uint)
  FAMILY(long) FAMILY(ulong) FAMILY(longlong) FAMILY(ulonglong) FAMILY(float) FAMILY(double)
  LAYOUT(double4_16a) LAYOUT(double4_32a) LAYOUT(dim3) printf("\n");
}
// clang-format on

// Assigning one crashes an unaided clang 14 in C++20.
struct Pairs {
  pair<char, int> items[2];
};

int main() {
  dim3 blockDim(1), gridDim(1);
  on_device<<<gridDim, blockDim>>>(1.75f, 2.25, 3);
  cudaDeviceSynchronize();
  show_library LAUNCH(1.75f, 2.25, 3);
  cudaDeviceSynchronize();
  show_overloads(1.75f, 2.25, 3);
  show_layouts();

  unique_ptr<void, decltype(&free)> owner(malloc(1), free);
  Pairs pairs, copy;
  copy.items[0].second = 2;
  pairs = copy;
  cout << pairs.items[0].second << endl;

  mt19937 generator;
  auto number = make_shared<complex<double>>(generator() % 10, 2);
  cout << *number * *number << ' ' << std::max(string("a"), string("b")) << endl;
}
