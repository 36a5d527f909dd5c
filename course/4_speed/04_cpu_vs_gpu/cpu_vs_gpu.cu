// cpu_vs_gpu: the dot product on the host, against the GPU with its transfers.
//
// Without warplab: nvcc -I../../harness cpu_vs_gpu.cu device_dot.cu check.cpp -o cpu_vs_gpu
#include "checked.h"
#include "device_dot.h" // void device_dot(d_a, d_b, n, d_result), on device pointers
#include <cuda_runtime.h>

// In both functions, a and b are host pointers to n floats each.
float dot_cpu(const float *a, const float *b, int n) {
  // TODO 1: a plain loop.
  return 0;
}

float dot_gpu(const float *a, const float *b, int n) {
  // TODO 2: allocate, copy a and b to the device, call device_dot, copy the result back, and free.
  return 0;
}

// For n elements the CPU takes cpu * n seconds, and the GPU takes fixed + gpu * n.
// Returns the n at which they take equally long, or -1 if the GPU never catches up.
double crossover(double cpu, double gpu, double fixed) {
  // TODO 3
  return 0;
}
