// y = a * x + y in HIP, with one thread per element.
#include <hip/hip_runtime.h>
#include <stdio.h>
#include <stdlib.h>

static void check(hipError_t error) {
  if (error == hipSuccess) return;
  fprintf(stderr, "HIP error: %s\n", hipGetErrorString(error));
  exit(1);
}

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

int main() {
  const int n = 1000000, threads = 256;
  static float x[n], y[n];
  for (int i = 0; i < n; i++) {
    x[i] = i;
    y[i] = 1;
  }

  float *device_x, *device_y;
  check(hipMalloc(&device_x, sizeof x));
  check(hipMalloc(&device_y, sizeof y));
  check(hipMemcpy(device_x, x, sizeof x, hipMemcpyHostToDevice));
  check(hipMemcpy(device_y, y, sizeof y, hipMemcpyHostToDevice));

  int blocks = (n + threads - 1) / threads;
  saxpy<<<blocks, threads>>>(n, 2.0f, device_x, device_y);
  check(hipGetLastError());

  check(hipMemcpy(y, device_y, sizeof y, hipMemcpyDeviceToHost));
  check(hipFree(device_x));
  check(hipFree(device_y));

  int wrong = 0;
  for (int i = 0; i < n; i++) wrong += y[i] != 2.0f * i + 1;
  printf("saxpy: %d blocks of %d threads, y[%d] = %.0f, %d wrong\n", blocks, threads, n - 1,
         y[n - 1], wrong);
  return wrong != 0;
}
