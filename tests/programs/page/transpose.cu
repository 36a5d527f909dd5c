// Three transposes: strided stores, a tile with bank conflicts, and the same tile padded.
#include <cstdio>

constexpr int TILE = 32;

__global__ void naive(float *out, const float *in, int n) {
  int x = blockIdx.x * TILE + threadIdx.x;
  int y = blockIdx.y * TILE + threadIdx.y;
  float value = in[y * n + x]; // ROW
  out[x * n + y] = value;      // COLUMN
}

template <int PAD> __global__ void tiled(float *out, const float *in, int n) {
  __shared__ float tile[TILE][TILE + PAD];
  int x = blockIdx.x * TILE + threadIdx.x;
  int y = blockIdx.y * TILE + threadIdx.y;
  tile[threadIdx.y][threadIdx.x] = in[y * n + x];
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x;
  y = blockIdx.x * TILE + threadIdx.y;
  out[y * n + x] = tile[threadIdx.x][threadIdx.y]; // BANKS
}

int main() {
  const int n = 1024;
  const size_t bytes = sizeof(float) * n * n;
  float *host, *in, *out;
  cudaMallocHost(&host, bytes);
  cudaMalloc(&in, bytes);
  cudaMalloc(&out, bytes);
  for (int i = 0; i < n * n; i++) host[i] = (float)i;
  cudaMemcpy(in, host, bytes, cudaMemcpyHostToDevice);

  dim3 grid(n / TILE, n / TILE), block(TILE, TILE);
  naive<<<grid, block>>>(out, in, n);
  tiled<0><<<grid, block>>>(out, in, n);
  tiled<1><<<grid, block>>>(out, in, n);

  cudaMemcpy(host, out, bytes, cudaMemcpyDeviceToHost);
  printf("%g\n", host[1]);
  cudaFreeHost(host);
  cudaFree(in);
  cudaFree(out);
}
