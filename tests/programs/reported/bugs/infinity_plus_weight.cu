// Right behaviour: warn that INT_MAX, which stands for "not reached", overflows when added to.
#include <climits>
#include <cstdio>
__global__ void relax(const int *from, const int *weight, int *to) {
  int e = threadIdx.x;
  if (from[e] + weight[e] < to[e]) to[e] = from[e] + weight[e]; // BUG: int-overflow
}
int main() {
  int *x;
  cudaMallocManaged(&x, 6 * sizeof(int));
  x[0] = 0, x[1] = INT_MAX, x[2] = x[3] = 5, x[4] = x[5] = 100;
  relax<<<1, 2>>>(x, x + 2, x + 4);
  cudaDeviceSynchronize();
  printf("%d %d (want 5 100)\n", x[4], x[5]);
  cudaFree(x);
}
