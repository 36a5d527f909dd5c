// What programs written for older versions of CUDA call, and define for themselves.
#include <cuda.h>
#include <device_functions.h>
#include <stdio.h>

template <class T> __device__ T __ldg(const T *p) { return *p; }

__device__ double atomicAdd(double *address, double value) {
  printf("the program's own atomicAdd\n");
  return *address += value;
}

inline float rsqrtf(float x) { return 10 / sqrtf(x); }

__device__ double total = 1;

// NOLINTBEGIN(clang-diagnostic-deprecated-declarations)
__global__ void use_old_functions() {
  int lane = threadIdx.x;
  int sum = lane;
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor(sum, offset);
  double third = __shfl(lane * 0.5, 3);
  int above = __shfl_down(char(lane), 2, 8), below = __shfl_up(lane, 4);
  unsigned odd = __ballot(lane % 2);
  int all = __all(lane < 31), any = __any(lane == 31);
  if (lane != 5) return;
  atomicAdd(&total, __ldg(&total));
  printf("%d %g %d %d %x %d %d %g\n", sum, third, above, below, odd, all, any, total);
}
// NOLINTEND(clang-diagnostic-deprecated-declarations)

int main() {
  use_old_functions<<<1, 32>>>();
  cudaDeviceSynchronize();
  printf("%g\n", rsqrtf(4));
}
