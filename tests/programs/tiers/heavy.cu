// A submission whose kernel is hot. It says whether its result is right, and whether machine code
// for the kernel came into its process.
#include <cstdio>
#include <fstream>
#include <string>
#include <vector>

const int THREADS = 256, BLOCKS = 1000, N = THREADS * BLOCKS;

__host__ __device__ unsigned stir(unsigned value, bool is_endless) {
  for (int k = 0; k < 6000; k += !is_endless) value = (value ^ value >> 7) * 2654435761U + 1;
  return value;
}

__global__ void stir_all(unsigned *out) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = stir(i, blockIdx.x == BLOCKS);
}

int main() {
  unsigned *out;
  std::vector<unsigned> values(N);
  cudaMalloc(&out, N * sizeof(unsigned));
  stir_all<<<BLOCKS, THREADS>>>(out);
  cudaMemcpy(values.data(), out, N * sizeof(unsigned), cudaMemcpyDeviceToHost);
  cudaFree(out);
  bool is_right = true, is_compiled = false;
  for (int i = 0; i < N; i += 199) is_right &= values[i] == stir(i, false);
  std::ifstream maps("/proc/self/maps");
  for (std::string line; getline(maps, line);) is_compiled |= line.find("kernel.so") != line.npos;
  printf("%s, %s\n", is_right ? "right" : "wrong", is_compiled ? "compiled" : "interpreted");
}
