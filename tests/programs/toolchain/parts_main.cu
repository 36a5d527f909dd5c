// Uses a file that has only device functions, and one in plain C.
#include <cstdio>

__device__ int triple(int value);
extern "C" int from_c(void);

__global__ void compute(int *out) {
  out[0] = triple(14);
#ifdef __CUDA_ARCH__
  out[1] = __CUDA_ARCH__;
#endif
}

int main() {
  int *device, host[2];
  cudaMalloc(&device, sizeof host);
  compute<<<1, 1>>>(device);
  cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
  cudaFree(device);
  printf("%d %d %d\n", host[0], host[1], from_c());
}
