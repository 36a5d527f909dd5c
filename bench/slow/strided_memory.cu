// Doubles 64 MiB into another 64. Usage: strided_memory 0 (neighbours) or 1 (a chunk per thread)
#include <cstdlib>
__global__ void twice(const float *in, float *out, int each, bool chunks) {
  int t = blockIdx.x * blockDim.x + threadIdx.x, all = gridDim.x * blockDim.x;
  for (int k = 0; k < each; k++) {
    int i = chunks ? t * each + k : k * all + t;
    out[i] = 2 * in[i];
  }
}
int main(int, char **v) {
  int n = 1 << 24;
  float *in, *out;
  cudaMalloc(&in, 4 * n);
  cudaMalloc(&out, 4 * n);
  cudaMemset(in, 0, 4 * n);
  for (int r = 0; r < 3; r++) twice<<<256, 256>>>(in, out, n / 65536, atoi(v[1]));
  cudaFree(in);
  cudaFree(out);
}
