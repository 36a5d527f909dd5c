// Two clean launches, and then one that looks much like them and has a race.
#include <cstring>

const int THREADS = 128, BLOCKS = 64, N = THREADS * BLOCKS;

// An odd step scatters the threads over all the elements.
__global__ void spread(int *to, const int *from, int step, int factor) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  to[(i ^ i >> 3) * step % N] = factor * (from[i] + i); // BUG
}

int main(int, char **arguments) {
  auto is = [&](const char *name) { return strcmp(arguments[1], name) == 0; };
  int *a, *b, step = is("other_values") ? 2 : 3;
  cudaMalloc(&a, N * sizeof(int));
  cudaMalloc(&b, N * sizeof(int));
  for (int round = 0; round < 3; round++) {
    cudaMemset(a, round, N * sizeof(int));
    cudaMemset(b, round, N * sizeof(int));
    bool is_last = round == 2;
    spread<<<BLOCKS, THREADS>>>(a, is_last && is("aliased") ? a : b,
                                is_last && is("other_step") ? 2 : step,
                                is_last || !is("other_values"));
  }
  cudaFree(a);
  cudaFree(b);
}
