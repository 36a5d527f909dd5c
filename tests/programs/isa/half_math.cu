// The mathematical functions of half and bfloat16, on every number: how many results are not the
// double function's, rounded to the format, and how many of those are more than one place away.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdio>

#include "operands.h"

// clang-format off
#define FUNCTIONS(X)                                                                               \
  X(sqrt, sqrt) X(rsqrt, 1 / sqrt) X(rcp, 1 /) X(exp, exp) X(exp2, exp2) X(exp10, exp10)           \
  X(log, log) X(log2, log2) X(log10, log10) X(sin, sin) X(cos, cos) X(tanh, tanh)
// clang-format on

template <class T> __device__ void judge(T got, T wanted, int *counts) {
  int distance = __hisnan(got) && __hisnan(wanted) ? 0 : abs(int(bits_of(got) - bits_of(wanted)));
  if (distance > 0) atomicAdd(&counts[0], 1);
  if (distance > 1) atomicAdd(&counts[1], 1);
}

template <class T, class Two> __global__ void evaluate(int *counts) {
  T x = from_bits<T>(blockIdx.x * blockDim.x + threadIdx.x);
#define JUDGE(name, exact)                                                                         \
  judge(h2##name(Two(x, x)).y, T(exact(double(float(x)))), counts), counts += 2;
  FUNCTIONS(JUDGE)
}

void print(const char *format, void (*kernel)(int *)) {
  int *device, counts[24] = {}, *next = counts;
  cudaMalloc(&device, sizeof counts);
  cudaMemset(device, 0, sizeof counts);
  kernel<<<256, 256>>>(device);
  cudaMemcpy(counts, device, sizeof counts, cudaMemcpyDeviceToHost);
#define SHOW(name, exact) printf("%s " #name ": %d %d\n", format, next[0], next[1]), next += 2;
  FUNCTIONS(SHOW)
  cudaFree(device);
}

int main() {
  print("half", evaluate<half, half2>);
  print("bfloat16", evaluate<nv_bfloat16, nv_bfloat162>);
}
