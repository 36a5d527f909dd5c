// Right behaviour: PASSED with no finding. The sum with INT_MAX is never looked at.
#include <climits>
#include <cstdio>
__global__ void relax(const int *from, const int *weight, int *to) {
  int e = threadIdx.x, through = from[e] + weight[e];
  if (from[e] != INT_MAX && through < to[e]) to[e] = through;
}
int main() {
  int *x;
  cudaMallocManaged(&x, 6 * sizeof(int));
  x[0] = 0, x[1] = INT_MAX, x[2] = x[3] = 5, x[4] = x[5] = 100;
  relax<<<1, 2>>>(x, x + 2, x + 4);
  cudaDeviceSynchronize();
  puts(x[4] == 5 && x[5] == 100 ? "PASSED" : "FAILED");
  cudaFree(x);
}
