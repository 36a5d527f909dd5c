// A program that cannot tell the time; with SEED, one that only seeds its generator from it.
#include <cstdlib>
#include <ctime>

__global__ void mark(int *out) { out[threadIdx.x] = 1; }

int main() {
#ifdef SEED
  srand((unsigned)time(nullptr));
#endif
  int *out;
  cudaMalloc(&out, 32 * sizeof(int));
  mark<<<1, 32>>>(out);
  cudaFree(out);
}
