// Allocate, copy, free: the frame around nearly every GPU program.
//
// The host never looks behind d_first or d_second. It only hands them to the runtime, which knows
// how to reach the device's memory. In later labs, a computation takes the place of the middle
// copy.
#include <cuda_runtime.h>

void round_trip(const float *in, float *out, int n) {
  size_t bytes = n * sizeof(float);
  float *d_first, *d_second;
  cudaMalloc(&d_first, bytes);
  cudaMalloc(&d_second, bytes);

  cudaMemcpy(d_first, in, bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_second, d_first, bytes, cudaMemcpyDeviceToDevice); // never leaves the card
  cudaMemcpy(out, d_second, bytes, cudaMemcpyDeviceToHost);       // returns when out is filled

  cudaFree(d_first);
  cudaFree(d_second);
}
