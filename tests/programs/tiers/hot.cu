// Steps a generator in each thread of as many blocks as the argument says, and in one warp.
#include <cstdio>
#include <cstdlib>

const int STEPS = 5000;

__host__ __device__ unsigned advance(unsigned state, int steps) {
  for (int i = 0; i < steps; i++) state = (state ^ state >> 7) * 1664525u + 1013904223u;
  return state;
}

__global__ void generate(unsigned *out, int steps) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = advance(i, steps);
}

int main(int, char **arguments) {
  int blocks = atoi(arguments[1]), wrong = 0;
  unsigned *out;
  cudaMallocManaged(&out, (blocks + 1) * 256 * sizeof *out);
  generate<<<1, 32>>>(out, 1);
  if (blocks) generate<<<blocks, 256>>>(out, STEPS);
  cudaDeviceSynchronize();
  for (int i = 0; i < blocks * 256; i += 997) wrong += out[i] != advance(i, STEPS);
  printf("%d wrong\n", wrong);
  cudaFree(out);
}
