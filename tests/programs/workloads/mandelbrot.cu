// Escape counts of the Mandelbrot set over [-2, 1] x [-1.5, 1.5], one thread per pixel.
// Neighboring pixels leave the loop at different times, so warps diverge.
// Usage: mandelbrot [side]   (default 1024)
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_runtime.h>

const int TILE = 16;
const int MAX_ITER = 256;
const int REPEATS = 3;

__host__ __device__ inline int escape_count(int n, int x, int y) {
  float step = 3.0f / n;
  float cr = -2.0f + x * step, ci = -1.5f + y * step;
  float zr = 0.0f, zi = 0.0f;
  int iter = 0;
  while (iter < MAX_ITER && zr * zr + zi * zi <= 4.0f) {
    float next_zr = zr * zr - zi * zi + cr;
    zi = 2.0f * zr * zi + ci;
    zr = next_zr;
    iter++;
  }
  return iter;
}

__global__ void mandelbrot(int n, int *counts) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < n && y < n) counts[y * n + x] = escape_count(n, x, y);
}

static double now_ms() {
  using namespace std::chrono;
  return duration<double, std::milli>(steady_clock::now().time_since_epoch()).count();
}

int main(int argc, char **argv) {
  long size = argc > 1 ? atol(argv[1]) : 1024;
  if (size < 1 || size > 16384) {
    fprintf(stderr, "usage: mandelbrot [side, 1 to 16384]\n");
    return 2;
  }
  int n = (int)size;

  std::vector<int> counts(n * n);
  size_t bytes = n * n * sizeof(int);
  int *d_counts = nullptr;
  cudaMalloc(&d_counts, bytes);

  dim3 threads(TILE, TILE);
  dim3 blocks((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
  double best = 1e30;
  for (int run = 0; run <= REPEATS; run++) { // run 0 is the warm-up
    double start = now_ms();
    mandelbrot<<<blocks, threads>>>(n, d_counts);
    cudaDeviceSynchronize();
    double ms = now_ms() - start;
    if (run > 0 && ms < best) best = ms;
  }
  cudaMemcpy(counts.data(), d_counts, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_counts);

  // Check every 13th pixel. Fused multiply-adds round differently, which changes a
  // few counts at the edge of the set, so up to 1% of those pixels may differ.
  int checked = 0, different = 0;
  for (int i = 0; i < n * n; i += 13) {
    checked++;
    if (counts[i] != escape_count(n, i % n, i / n)) different++;
  }
  bool ok = cudaGetLastError() == cudaSuccess && different * 100 <= checked;

  printf("mandelbrot n=%d ms=%.3f %s\n", n, best, ok ? "PASSED" : "FAILED");
  return ok ? 0 : 1;
}
