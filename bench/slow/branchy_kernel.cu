// One warp runs a kernel of 500 branches in a row, so the cost is in analysing it.
#include <cuda_runtime.h>

#define ONE(k)                                                                                     \
  if (a[(i + (k)) & 1023] >= (k) % 7)                                                              \
    s += a[(i * (k)) & 1023];                                                                      \
  else                                                                                             \
    b[i] = s;
#define FOUR(k) ONE(k) ONE(k + 1) ONE(k + 2) ONE(k + 3)
#define TWENTY(k) FOUR(k) FOUR(k + 4) FOUR(k + 8) FOUR(k + 12) FOUR(k + 16)
#define HUNDRED(k) TWENTY(k) TWENTY(k + 20) TWENTY(k + 40) TWENTY(k + 60) TWENTY(k + 80)

// NOLINTNEXTLINE(readability-function-size): its length is the point
__global__ void branchy(float *a, float *b) {
  int i = threadIdx.x;
  float s = 0;
  HUNDRED(0) HUNDRED(100) HUNDRED(200) HUNDRED(300) HUNDRED(400);
  b[i] = s;
}

int main() {
  float *a, *b;
  cudaMalloc(&a, 4096), cudaMalloc(&b, 4096), cudaMemset(a, 0, 4096);
  branchy<<<1, 32>>>(a, b);
  cudaDeviceSynchronize();
  cudaFree(a), cudaFree(b);
}
