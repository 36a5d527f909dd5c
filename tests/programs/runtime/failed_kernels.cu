// How a kernel's failure surfaces. The argument picks the failure.
#include <cassert>
#include <cstring>

#include "show.h"

__global__ void fail(int *data, char how) {
  printf("the kernel began\n");
  if (how == 'a') assert(data == nullptr);
  if (how == 't') __trap();
  if (how == 'm') *(volatile int *)((char *)data + 1) = 1;
  if (how == 'n') *(volatile int *)(size_t)(how - 'n') = 1;
}

int main(int, char **argv) {
  int *data = nullptr, *pinned = nullptr, value = 0;
  size_t bytes = 0;
  cudaEvent_t event;
  cudaDeviceProp properties;
  cudaMalloc(&data, 8);
  cudaMallocHost(&pinned, 8);
  cudaEventCreate(&event);
  LAUNCH(fail<<<1, 1>>>(data, argv[1][0]));
  TRY(cudaDeviceSynchronize());
  TRY(cudaSetDevice(0));
  TRY(cudaGetDeviceProperties(&properties, 0));
  TRY(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 0));
  TRY(cudaMemGetInfo(&bytes, &bytes));
  TRY(cudaStreamQuery(nullptr));
  TRY(cudaEventDestroy(event));
  TRY(cudaFreeHost(pinned));
  TRY(cudaFree(nullptr));
  TRY(cudaDeviceReset());
}
