// Launches of many shapes, whose touches may be foreseen. A first launch shows what each writes.
// Beside a second, the host writes all the rest, which is no race, and then one of those elements,
// which is. It prints how many races that makes.
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

enum { SHAPES = 14, COUNT = 1 << 14 };

__global__ void mark(int shape, int *out, int a, int b, int pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  int all = gridDim.x * blockDim.x;
  // The empty assembly keeps the compiler from merging the stores.
#define MARK(index) (out[index] = 1, ({ asm volatile("// %0" ::"n"(__COUNTER__)); }))
  if (shape == 0 && x < a && y < b) MARK(y * pitch + x);
  if (shape == 1 && x > 0 && x < a - 1 && y >= 1 && y < b) MARK(y * pitch + x + 5);
  if (shape == 2 && x < a) MARK(4000 - x);
  if (shape == 3 && (x < b || x > a)) MARK(x);
  if (shape == 4 && x != b && x < a) MARK(x);
  if (shape == 5 && threadIdx.x == 0) MARK(blockIdx.x + 40 * y);
  if (shape == 6 && x + y < a) MARK(y * pitch + x);
  if (shape == 7 && x % 7 != 3) MARK(x);
  if (shape == 8 && threadIdx.x < b) MARK(x);
  if (shape == 9)
    for (int i = x; i < 40 * a + b; i += all) MARK(i);
  if (shape == 10)
#pragma unroll 1
    for (int i = 0; i < b; i++) MARK(y * pitch + i);
  if (shape == 11) {
    int i = x;
#pragma unroll 1
    do MARK(i);
    while ((i += all) < 3 * a);
  }
  if (shape == 12)
#pragma unroll 1
    for (int i = 0; i < a; i++) {
      if (i == b) break;
      MARK(i * 100 + threadIdx.x);
    }
  if (shape == 13 && x < a)
#pragma unroll 1
    for (int i = 0; i < y; i++) MARK(i * pitch + x);
}

int main() {
  int *out, races = 0;
  cudaMallocManaged(&out, COUNT * sizeof(int));
  for (int trial = 0; trial < 45 * SHAPES; trial++) {
    dim3 grid(1 + rand() % 4, 1 + rand() % 4), block(trial % 5 ? 32 : 24, 1 + rand() % 8);
    int a = 2 + rand() % 130, b = 1 + rand() % 40, pitch = trial % 3 ? 140 : a;
    auto launch = [&] { mark<<<grid, block>>>(trial % SHAPES, out, a, b, pitch); };
    memset(out, 0, COUNT * sizeof(int));
    launch(), cudaDeviceSynchronize();
    std::vector<int> written, rest;
    for (int i = 0; i < COUNT; i++) (out[i] ? written : rest).push_back(i);
    launch();
    for (int i : rest) out[i] = 2;
    if (!written.empty()) {
      size_t pick[] = {0, written.size() - 1, rand() % written.size()};
      out[written[pick[trial / SHAPES % 3]]] = 2, races++; // BUG stream-race
    }
    cudaDeviceSynchronize();
  }
  printf("%d\n", races);
  cudaFree(out);
}
