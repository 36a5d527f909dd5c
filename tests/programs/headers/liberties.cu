// What nvcc accepts, or once did, and clang by default does not.
// clang-format off
#include <builtin_types.h>
#include <cuda.h>
#include <device_launch_parameters.h>
#include <emmintrin.h>
#include <sm_20_atomic_functions.h>
#include <sm_35_intrinsics.h>
#include <vector>

#include "liberties.h"

#if !defined(__DRIVER_TYPES_H__) || !defined(__NVCC__) || CUDA_VERSION < 9000 || __CUDACC_VER_MAJOR__ < 9
#error "a helper's test fails"
#endif

float Point::sum() const { return x + y; }
float Point::twice() const { return 2 * sum(); }
__host__ __device__ int host_only() { return atoi("7"); }
template <class T> T first(std::vector<T> &all) { std::vector<T>::iterator i = all.begin(); return *i; }

__global__ void kernel(register int *out, int choice) {
  __shared__ Point points[32], one;
  __device__ __shared__ int flag;
  extern __shared__ int unused[8];
  int lane;
  READ_LANE(lane);
  points[lane].x = points[lane].y = lane;
  if (lane == 0) one = Point(), flag = 100;
  __syncthreads();
#pragma unroll
  if (lane != 5) return;
  switch (choice) {
  case 0: int value = points[31 - lane].twice(); out[0] = value; break;
  case 1: out[1] = one.sum() + flag + saturate(7.f) + (int)out % 4; break;
  default: out[choice] = 0; // BUG: out-of-bounds
  }
}

__global__ void shape(int *out) { if (blockIdx.y == 2 && !blockIdx.x && threadIdx.x == 3) *out = gridDim.x * blockDim.x; }

main(int argc, char **) {
  char *text = "a << <b >> > (c)";
  double two = 2;
  int narrow[] = {two, 3}, count = 3;
  int host[count] = {0};
  void *bytes;
  cudaMalloc(&bytes, sizeof host);
  int zeros = host[0] + host[2];
  kernel << <ceil(two / 3), 32 >> > ((int *)bytes, 0);
  LAUNCH(kernel, (int *)bytes, argc > 1 ? 3 : 1);
  shape<<<{2, 3}, {4, 1}>>>((int *)(bytes + 8));
  cudaThreadSynchronize();
  cudaThreadSetCacheConfig(cudaFuncCachePreferL1);
  cudaMemcpy(host, bytes, sizeof host, cudaMemcpyDeviceToHost);
  {
    std::vector<int> all(narrow, narrow + 2);
    void *end = host;
    end += sizeof host;
    printf("%s %d %d %d %d\n", text, zeros, host[0], host[1], ((int *)end)[-1]);
    printf("%d %d %d %d\n", host_only(), max(1, 2), first(all), _mm_cvtsi128_si32(_mm_set1_epi32(9)));
  }
  cudaFree(bytes);
}
