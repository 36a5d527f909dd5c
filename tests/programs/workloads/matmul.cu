// C = A * B for square matrices, with 16x16 tiles in shared memory.
// Usage: matmul [side]   (default 512)
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <vector>

#include <cuda_runtime.h>

const int TILE = 16;
const int REPEATS = 3;

__global__ void matmul(int n, const float *a, const float *b, float *c) {
  __shared__ float tile_a[TILE][TILE];
  __shared__ float tile_b[TILE][TILE];
  int tx = threadIdx.x, ty = threadIdx.y;
  int row = blockIdx.y * TILE + ty;
  int col = blockIdx.x * TILE + tx;

  float sum = 0.0f;
  for (int base = 0; base < n; base += TILE) {
    tile_a[ty][tx] = (row < n && base + tx < n) ? a[row * n + base + tx] : 0.0f;
    tile_b[ty][tx] = (base + ty < n && col < n) ? b[(base + ty) * n + col] : 0.0f;
    __syncthreads();

    for (int k = 0; k < TILE; k++) sum += tile_a[ty][k] * tile_b[k][tx];
    __syncthreads();
  }

  if (row < n && col < n) c[row * n + col] = sum;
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
  long size = argc > 1 ? atol(argv[1]) : 512;
  if (size < 1 || size > 16384) {
    fprintf(stderr, "usage: matmul [side, 1 to 16384]\n");
    return 2;
  }
  int n = (int)size;

  // Small whole numbers, so that every result is exact.
  std::vector<float> a(n * n), b(n * n), c(n * n);
  for (int i = 0; i < n * n; i++) {
    a[i] = (float)(next_random() % 8);
    b[i] = (float)(next_random() % 8);
  }

  size_t bytes = n * n * sizeof(float);
  float *d_a = nullptr, *d_b = nullptr, *d_c = nullptr;
  cudaMalloc(&d_a, bytes);
  cudaMalloc(&d_b, bytes);
  cudaMalloc(&d_c, bytes);
  cudaMemcpy(d_a, a.data(), bytes, cudaMemcpyHostToDevice);
  cudaMemcpy(d_b, b.data(), bytes, cudaMemcpyHostToDevice);

  dim3 threads(TILE, TILE);
  dim3 blocks((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
  double best = 1e30;
  for (int run = 0; run <= REPEATS; run++) { // run 0 is the warm-up
    double start = now_ms();
    matmul<<<blocks, threads>>>(n, d_a, d_b, d_c);
    cudaDeviceSynchronize();
    double ms = now_ms() - start;
    if (run > 0 && ms < best) best = ms;
  }
  cudaMemcpy(c.data(), d_c, bytes, cudaMemcpyDeviceToHost);
  cudaFree(d_a);
  cudaFree(d_b);
  cudaFree(d_c);

  // Checking C * v == A * (B * v) for v = (1, 2, ..., n) takes only n^2 steps.
  bool ok = cudaGetLastError() == cudaSuccess;
  std::vector<double> bv(n);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) bv[i] += b[i * n + j] * (j + 1.0);
  for (int i = 0; i < n && ok; i++) {
    double cv = 0, abv = 0;
    for (int j = 0; j < n; j++) {
      cv += c[i * n + j] * (j + 1.0);
      abv += a[i * n + j] * bv[j];
    }
    ok = cv == abv;
  }

  printf("matmul n=%d ms=%.3f %s\n", n, best, ok ? "PASSED" : "FAILED");
  return ok ? 0 : 1;
}
