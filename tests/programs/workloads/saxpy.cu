// y = a * x + y, one element per thread.
// Usage: saxpy [elements]   (default 16M)
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_runtime.h>

const int THREADS = 256;
const int REPEATS = 3;

__global__ void saxpy(int n, float a, const float *x, float *y) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] = a * x[i] + y[i];
}

static double now_ms() {
  using namespace std::chrono;
  return duration<double, std::milli>(steady_clock::now().time_since_epoch()).count();
}

int main(int argc, char **argv) {
  long size = argc > 1 ? atol(argv[1]) : 1 << 24;
  if (size < 1 || size > 1 << 30) {
    fprintf(stderr, "usage: saxpy [elements, 1 to 2^30]\n");
    return 2;
  }
  int n = (int)size;

  // Small whole numbers, so that every result is exact.
  const float a = 2.0f;
  std::vector<float> x(n), y(n);
  for (int i = 0; i < n; i++) {
    x[i] = (float)(i % 1000);
    y[i] = (float)(i % 7);
  }

  size_t bytes = n * sizeof(float);
  float *d_x = nullptr, *d_y = nullptr;
  cudaMalloc(&d_x, bytes);
  cudaMalloc(&d_y, bytes);
  cudaMemcpy(d_x, x.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_y, y.data(), bytes, cudaMemcpyHostToDevice);

  int blocks = (n + THREADS - 1) / THREADS;
  double best = 1e30;
  for (int run = 0; run <= REPEATS; run++) { // run 0 is the warm-up
    double start = now_ms();
    saxpy<<<blocks, THREADS>>>(n, a, d_x, d_y);
    cudaDeviceSynchronize();
    double ms = now_ms() - start;
    if (run > 0 && ms < best) best = ms;
  }
  cudaMemcpy(y.data(), d_y, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_x);
  cudaFree(d_y);

  // Every run added a * x once more.
  bool ok = cudaGetLastError() == cudaSuccess;
  for (int i = 0; i < n && ok; i++) ok = y[i] == (REPEATS + 1) * a * x[i] + (float)(i % 7);

  printf("saxpy n=%d ms=%.3f %s\n", n, best, ok ? "PASSED" : "FAILED");
  return ok ? 0 : 1;
}
