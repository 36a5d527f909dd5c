// One launch of a plain matrix product. Usage: matmul SIDE [uninit]
// With `uninit` its inputs are never written, so one finding repeats at every read.
#include <cstdio>
#include <cstdlib>
__global__ void mm(const float *a, const float *b, float *c, int n) {
  int r = blockIdx.y * blockDim.y + threadIdx.y, q = blockIdx.x * blockDim.x + threadIdx.x;
  float s = 0;
  for (int k = 0; k < n; k++) s += a[r * n + k] * b[k * n + q];
  c[r * n + q] = s;
}
int main(int argc, char **argv) {
  int n = atoi(argv[1]);
  float *a, *b, *c;
  size_t z = 4ul * n * n;
  cudaMalloc(&a, z);
  cudaMalloc(&b, z);
  cudaMalloc(&c, z);
  if (argc < 3) {
    cudaMemset(a, 0, z);
    cudaMemset(b, 0, z);
  }
  mm<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(a, b, c, n);
  cudaDeviceSynchronize();
  puts("done");
}
