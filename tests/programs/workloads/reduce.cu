// Sum of an array: each block adds up 256 elements with a tree in shared memory,
// with a barrier after every step, and writes one partial sum.
// Usage: reduce [elements]   (default 16M)
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_runtime.h>

const int THREADS = 256;
const int REPEATS = 3;

__global__ void reduce(int n, const int *in, int *partial) {
  __shared__ int sums[THREADS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;

  sums[t] = i < n ? in[i] : 0;
  __syncthreads();

  for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
    if (t < stride) sums[t] += sums[t + stride];
    __syncthreads();
  }

  if (t == 0) partial[blockIdx.x] = sums[0];
}

static double now_ms() {
  using namespace std::chrono;
  return duration<double, std::milli>(steady_clock::now().time_since_epoch()).count();
}

static unsigned next_random() {
  static unsigned state = 12345;
  state = state * 1664525u + 1013904223u;
  return state >> 24; // 0..255
}

int main(int argc, char **argv) {
  long size = argc > 1 ? atol(argv[1]) : 1 << 24;
  if (size < 1 || size > 1 << 30) {
    fprintf(stderr, "usage: reduce [elements, 1 to 2^30]\n");
    return 2;
  }
  int n = (int)size;

  int blocks = (n + THREADS - 1) / THREADS;
  std::vector<int> in(n), partial(blocks), expected(blocks);
  for (int i = 0; i < n; i++) {
    in[i] = (int)next_random();
    expected[i / THREADS] += in[i];
  }

  int *d_in = nullptr, *d_partial = nullptr;
  cudaMalloc(&d_in, n * sizeof(int));
  cudaMalloc(&d_partial, blocks * sizeof(int));
  cudaMemcpy(d_in, in.data(), n * sizeof(int), cudaMemcpyHostToDevice);

  double best = 1e30;
  for (int run = 0; run <= REPEATS; run++) { // run 0 is the warm-up
    double start = now_ms();
    reduce<<<blocks, THREADS>>>(n, d_in, d_partial);
    cudaDeviceSynchronize();
    double ms = now_ms() - start;
    if (run > 0 && ms < best) best = ms;
  }
  cudaMemcpy(partial.data(), d_partial, blocks * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_partial);

  bool ok = cudaGetLastError() == cudaSuccess && partial == expected;

  printf("reduce n=%d ms=%.3f %s\n", n, best, ok ? "PASSED" : "FAILED");
  return ok ? 0 : 1;
}
