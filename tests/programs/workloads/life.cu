// Ten steps of Conway's Game of Life on a square board whose edges wrap around.
// One byte and one thread per cell, one launch per step; the time is for all ten.
// Usage: life [side]   (default 1024)
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#include <cuda_runtime.h>

const int TILE = 16;
const int STEPS = 10;
const int REPEATS = 3;

__global__ void life(int n, const unsigned char *in, unsigned char *out) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= n || y >= n) return;

  int left = (x + n - 1) % n, right = (x + 1) % n;
  int up = (y + n - 1) % n, down = (y + 1) % n;
  int neighbors = in[up * n + left] + in[up * n + x] + in[up * n + right] + in[y * n + left] +
                  in[y * n + right] + in[down * n + left] + in[down * n + x] + in[down * n + right];
  out[y * n + x] = neighbors == 3 || (neighbors == 2 && in[y * n + x]);
}

static void life_on_host(int n, const unsigned char *in, unsigned char *out) {
  for (int y = 0; y < n; y++) {
    const unsigned char *up = in + (y > 0 ? y - 1 : n - 1) * n;
    const unsigned char *row = in + y * n;
    const unsigned char *down = in + (y < n - 1 ? y + 1 : 0) * n;
    for (int x = 0; x < n; x++) {
      int l = x > 0 ? x - 1 : n - 1, r = x < n - 1 ? x + 1 : 0;
      int neighbors = up[l] + up[x] + up[r] + row[l] + row[r] + down[l] + down[x] + down[r];
      out[y * n + x] = (neighbors | row[x]) == 3;
    }
  }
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
  long size = argc > 1 ? atol(argv[1]) : 1024;
  if (size < 1 || size > 16384) {
    fprintf(stderr, "usage: life [side, 1 to 16384]\n");
    return 2;
  }
  int n = (int)size;

  int cells = n * n;
  std::vector<unsigned char> board(cells), next(cells), result(cells);
  for (int i = 0; i < cells; i++) board[i] = next_random() < 85; // a third of the cells start alive

  unsigned char *d_in = nullptr, *d_out = nullptr;
  cudaMalloc(&d_in, cells);
  cudaMalloc(&d_out, cells);

  dim3 threads(TILE, TILE);
  dim3 blocks((n + TILE - 1) / TILE, (n + TILE - 1) / TILE);
  double best = 1e30;
  for (int run = 0; run <= REPEATS; run++) { // run 0 is the warm-up
    cudaMemcpy(d_in, board.data(), cells, cudaMemcpyHostToDevice);
    cudaDeviceSynchronize();
    double start = now_ms();
    for (int step = 0; step < STEPS; step++) {
      life<<<blocks, threads>>>(n, d_in, d_out);
      std::swap(d_in, d_out);
    }
    cudaDeviceSynchronize();
    double ms = now_ms() - start;
    if (run > 0 && ms < best) best = ms;
  }
  cudaMemcpy(result.data(), d_in, cells, cudaMemcpyDeviceToHost);
  cudaFree(d_in);
  cudaFree(d_out);

  for (int step = 0; step < STEPS; step++) {
    life_on_host(n, board.data(), next.data());
    board.swap(next);
  }
  bool ok = cudaGetLastError() == cudaSuccess && result == board;

  printf("life n=%d ms=%.3f %s\n", n, best, ok ? "PASSED" : "FAILED");
  return ok ? 0 : 1;
}
