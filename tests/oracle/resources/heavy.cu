// Kernels that need many registers, or whose count is bounded. It is only compiled.
#include <cuda_fp16.h>
#include <mma.h>

#include <cstdio>

#define AT(k) ((k) * 1024 + threadIdx.x)

template <class T, int N> __device__ void stir(T *x, int rounds) {
  T r[N];
  for (int k = 0; k < N; k++) r[k] = x[AT(k)];
  for (int j = 0; j < rounds; j++)
    for (int k = 0; k < N; k++) r[k] = r[k] * r[(k + 7) % N] + r[(k + 3) % N];
  for (int k = 0; k < N; k++) x[AT(k)] = r[k];
}
template <class T, int N> __global__ void carried(T *x, int rounds) { stir<T, N>(x, rounds); }
template <int N, int THREADS, int BLOCKS>
__global__ void __launch_bounds__(THREADS, BLOCKS) bounded(float *x, int rounds) { stir<float, N>(x, rounds); }
__global__ void __launch_bounds__(1024) for_full_blocks(float *x, int rounds) { stir<float, 96>(x, rounds); }
__global__ void __maxnreg__(40) capped(float *x, int rounds) { stir<float, 96>(x, rounds); }

template <int N> __global__ void moments(const float *x, float *out, int n) {
  float sums[N] = {};
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    float power = 1;
#pragma unroll
    for (int k = 0; k < N; k++) sums[k] += power *= x[i];
  }
#pragma unroll
  for (int k = 0; k < N; k++) out[AT(k)] = sums[k];
}
template <int N> __global__ void filter(const float *x, const float *taps, float *out, int n) {
  float own[N];
#pragma unroll
  for (int k = 0; k < N; k++) own[k] = taps[AT(k)];
  for (int i = 0; i < n; i++) {
    float total = 0;
#pragma unroll
    for (int k = 0; k < N; k++) total += own[k] * x[i + k];
    out[AT(i)] = total;
  }
}
template <int N> __global__ void reverse(float *x) {
  float r[N];
#pragma unroll
  for (int k = 0; k < N; k++) r[k] = x[AT(k)];
  __syncthreads();
#pragma unroll
  for (int k = 0; k < N; k++) x[AT(k) ^ 1] = r[N - 1 - k];
}
template <int N> __global__ void total(float *x) {
  float r[N], sum = 0;
#pragma unroll
  for (int k = 0; k < N; k++) r[k] = x[AT(k)];
#pragma unroll
  for (int k = 0; k < N; k++) sum += r[k];
  x[threadIdx.x] = sum;
}
template <int N> __global__ void normalize(float *x) {
  float r[N], sum = 0;
#pragma unroll
  for (int k = 0; k < N; k++) sum += r[k] = x[AT(k)];
#pragma unroll
  for (int k = 0; k < N; k++) x[AT(k)] = r[k] / sum;
}
template <int N> __global__ void copy_freely(const float *__restrict__ x, float *__restrict__ out) {
  float r[N];
#pragma unroll
  for (int k = 0; k < N; k++) r[k] = x[AT(k)];
#pragma unroll
  for (int k = 0; k < N; k++) out[AT(k)] = 2 * r[k];
}
template <int N> __global__ void multiply(const double *a, const double *b, double *c) {
  double left[N][N], right[N][N];
  for (int i = 0; i < N * N; i++) left[i / N][i % N] = a[AT(i)], right[i / N][i % N] = b[AT(i)];
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) {
      double sum = 0;
      for (int k = 0; k < N; k++) sum += left[i][k] * right[k][j];
      c[AT(i * N + j)] = sum;
    }
}
template <int N> __global__ void derived(float *x, int n) {
  float seed = x[threadIdx.x];
  for (int i = 0; i < n; i++) {
    float total = 0;
#pragma unroll
    for (int k = 0; k < N; k++) total += (seed + k) * x[i + k];
    x[AT(i)] = total;
  }
}
template <int N> __global__ void indexed(float *x, int n) {
  float r[N];
  for (int k = 0; k < N; k++) r[k] = x[AT(k)];
  for (int i = 0; i < n; i++) r[(int)x[i] % N] += 1;
  for (int k = 0; k < N; k++) x[AT(k)] = r[k];
}
template <int N> __global__ void fragments(const __half *a, const __half *b, float *c, int n) {
  using namespace nvcuda::wmma;
  fragment<accumulator, 16, 16, 16, float> sums[N][N];
  fragment<matrix_a, 16, 16, 16, __half, row_major> left[N];
  fragment<matrix_b, 16, 16, 16, __half, col_major> right;
  for (int i = 0; i < N * N; i++) fill_fragment(sums[i / N][i % N], 0);
  for (int k = 0; k < n; k += 16) {
    for (int i = 0; i < N; i++) load_matrix_sync(left[i], a + 16 * i * n + k, n);
    for (int j = 0; j < N; j++) {
      load_matrix_sync(right, b + 16 * j * n + k, n);
      for (int i = 0; i < N; i++) mma_sync(sums[i][j], left[i], right, sums[i][j]);
    }
  }
  for (int i = 0; i < N * N; i++) store_matrix_sync(c + 256 * i, sums[i / N][i % N], 16, mem_row_major);
}

#define APPLY(name, T, expression) \
  __global__ void name(T *p) { T x = p[threadIdx.x], y = p[AT(1)]; p[threadIdx.x] = expression; }
APPLY(float_sum, float, x + y)
APPLY(float_quotient, float, x / y)
APPLY(float_root, float, sqrtf(x) + y)
APPLY(float_sine, float, sinf(x) + y)
APPLY(float_power, float, powf(x, y))
APPLY(float_gamma, float, lgammaf(x) + y)
APPLY(double_quotient, double, x / y)
APPLY(double_exponential, double, exp(x) + y)
APPLY(double_logarithm, double, log(x) + y)
APPLY(double_sine, double, sin(x) + cos(y))
APPLY(double_power, double, pow(x, y))
APPLY(long_quotient, long, x / y)
APPLY(printing, int, printf("%d %d\n", x, y))
APPLY(allocating, long, (long)malloc(x + y))

#define KERNEL(...) (const void *)__VA_ARGS__
const void *kernels[] = {
    KERNEL(carried<float, 24>), KERNEL(carried<float, 48>), KERNEL(carried<float, 58>), KERNEL(carried<float, 64>),
    KERNEL(carried<float, 72>), KERNEL(carried<float, 96>), KERNEL(carried<float, 130>), KERNEL(carried<float, 200>),
    KERNEL(carried<double, 16>), KERNEL(carried<double, 40>), KERNEL(carried<unsigned, 80>),
    KERNEL(carried<unsigned char, 96>), KERNEL(carried<short, 96>), KERNEL(carried<__half, 96>),
    KERNEL(carried<__half2, 48>), KERNEL(bounded<96, 256, 4>), KERNEL(bounded<96, 384, 2>), KERNEL(bounded<24, 128, 1>),
    KERNEL(moments<20>), KERNEL(moments<60>), KERNEL(moments<100>), KERNEL(moments<300>),
    KERNEL(filter<16>), KERNEL(filter<56>), KERNEL(filter<80>), KERNEL(reverse<40>), KERNEL(reverse<100>),
    KERNEL(total<100>), KERNEL(normalize<32>), KERNEL(normalize<100>), KERNEL(copy_freely<100>),
    KERNEL(multiply<3>), KERNEL(multiply<5>), KERNEL(derived<100>), KERNEL(indexed<100>),
    KERNEL(fragments<2>), KERNEL(fragments<4>)};
