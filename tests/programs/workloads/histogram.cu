// Histogram of bytes: each block counts its own chunk of the input into a private
// histogram in shared memory, then adds that to the global one. Both use atomics.
// Usage: histogram [bytes]   (default 16M)
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_runtime.h>

const int BINS = 256;
const int THREADS = BINS;       // one thread per bin
const int CHUNK = 64 * THREADS; // bytes per block
const int REPEATS = 3;

__global__ void histogram(int n, const unsigned char *data, unsigned *bins) {
  __shared__ unsigned counts[BINS];
  int t = threadIdx.x;

  counts[t] = 0;
  __syncthreads();

  int begin = blockIdx.x * CHUNK;
  int end = begin + CHUNK < n ? begin + CHUNK : n;
  for (int i = begin + t; i < end; i += blockDim.x) atomicAdd(&counts[data[i]], 1u);
  __syncthreads();

  atomicAdd(&bins[t], counts[t]);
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
    fprintf(stderr, "usage: histogram [bytes, 1 to 2^30]\n");
    return 2;
  }
  int n = (int)size;

  std::vector<unsigned char> data(n);
  std::vector<unsigned> bins(BINS), expected(BINS);
  for (int i = 0; i < n; i++) {
    data[i] = (unsigned char)next_random();
    expected[data[i]]++;
  }

  unsigned char *d_data = nullptr;
  unsigned *d_bins = nullptr;
  cudaMalloc(&d_data, n);
  cudaMalloc(&d_bins, BINS * sizeof(unsigned));
  cudaMemcpy(d_data, data.data(), n, cudaMemcpyHostToDevice);

  int blocks = (n + CHUNK - 1) / CHUNK;
  double best = 1e30;
  for (int run = 0; run <= REPEATS; run++) { // run 0 is the warm-up
    cudaMemset(d_bins, 0, BINS * sizeof(unsigned));
    cudaDeviceSynchronize();
    double start = now_ms();
    histogram<<<blocks, THREADS>>>(n, d_data, d_bins);
    cudaDeviceSynchronize();
    double ms = now_ms() - start;
    if (run > 0 && ms < best) best = ms;
  }
  cudaMemcpy(bins.data(), d_bins, BINS * sizeof(unsigned), cudaMemcpyDeviceToHost);
  cudaFree(d_data);
  cudaFree(d_bins);

  bool ok = cudaGetLastError() == cudaSuccess && bins == expected;

  printf("histogram n=%d ms=%.3f %s\n", n, best, ok ? "PASSED" : "FAILED");
  return ok ? 0 : 1;
}
