// matmul: c = a * b, with a thread for each element of c.
//
// Without warplab: nvcc -I../../harness matmul.cu check.cpp -o matmul
#include <cuda_runtime.h>

__global__ void multiply(const float *a, const float *b, float *c, int m, int n, int k) {
  // TODO 1: find this thread's row and column of c, and work out that element if there is one.
}

// Device pointers to row-major matrices: a is m x n, b is n x k, and c is m x k.
extern "C" void solve(const float *a, const float *b, float *c, int m, int n, int k) {
  dim3 block(16, 16);
  dim3 grid(1, 1); // TODO 2: enough blocks to cover c
  multiply<<<grid, block>>>(a, b, c, m, n, k);
}
