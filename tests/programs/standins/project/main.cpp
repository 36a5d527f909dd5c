#include <cstdio>
#include <cuda_runtime.h>

#include "shapes.h"

int round_trip(int value) {
  int *device, back = 0;
  cudaMalloc(&device, sizeof value);
  cudaMemcpy(device, &value, sizeof value, cudaMemcpyHostToDevice);
  cudaMemcpy(&back, device, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(device);
  return back;
}

int main() { std::printf("%d %d %d\n", scaled_sum(10), device_count(), round_trip(7)); }
