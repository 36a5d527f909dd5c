// A long loop over a small grid whose time depends on its data, and then one launch on other data.
#include <initializer_list>

#define OWN (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void set(int *turns, int value) { turns[OWN] = value; }

__global__ void spin(const int *turns, float *x) {
  float value = x[OWN];
  for (int i = 0; i < turns[OWN]; i++) value = sqrtf(value + 2);
  x[OWN] += value;
}

int main() {
  int *turns;
  float *x, ms;
  cudaMalloc(&turns, 4 * 4096), cudaMalloc(&x, 4 * 4096), cudaMemset(x, 0, 4 * 4096);
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventRecord(start);
  for (int launches : {300, 301, 302}) {
    set<<<16, 256>>>(turns, 20);
    while (launches--) spin<<<16, 256>>>(turns, x);
    set<<<16, 256>>>(turns, 200);
    spin<<<16, 256>>>(turns, x);
  }
  cudaEventRecord(stop), cudaEventSynchronize(stop), cudaEventElapsedTime(&ms, start, stop);
  cudaDeviceReset();
}
