// Large launches that a sample of blocks could misjudge, each kernel launched on two sets of data.
#include <cstdio>
#include <vector>

const int BLOCKS = 4096, THREADS = 256, N = BLOCKS * THREADS, SIDE = 1024;

#define OWN int(blockIdx.x * blockDim.x + threadIdx.x)

__device__ float spin(float x, int turns) {
  for (int i = 0; i < turns; i++) x = 1 / sqrtf(x + 2);
  return x;
}

__global__ void triangle(float *x) { x[OWN] = spin(x[OWN], blockIdx.x / 128); }
__global__ void first_works(float *x) { x[OWN] = spin(x[OWN], blockIdx.x == 0 ? 2000 : 1); }
__global__ void last_works(float *x) {
  x[OWN] = spin(x[OWN], blockIdx.x == gridDim.x - 1 ? 2000 : 1);
}
__global__ void odd_blocks_work(float *x) { x[OWN] = spin(x[OWN], blockIdx.x % 2 * 20); }
__global__ void left_columns_work(float *x) {
  x[blockIdx.y * gridDim.x * THREADS + OWN] = spin(x[N + OWN], blockIdx.x < 16 ? 40 : 1);
}
__global__ void exits_early(float *x, int n) {
  if (OWN < n) x[OWN] = spin(x[OWN], 40);
}
__global__ void turns_by_data(const int *turns, float *x) {
  x[OWN] = spin(x[OWN], turns[OWN] / 16);
}
__global__ void count(const int *keys, int *bins) { atomicAdd(&bins[keys[OWN] * 128], 1); }
__global__ void own_counters(int *bins) { atomicAdd(&bins[OWN], 1); }
// These three use little of a large allocation: densely, sparsely, and all the same few bytes.
__global__ void stencil(const double *from, double *to) {
  int i = (blockIdx.y * 16 + threadIdx.y + 1) * SIDE + blockIdx.x * 16 + threadIdx.x;
  to[i] = from[i - SIDE] + from[i] + from[i + SIDE];
}
__global__ void strided(const float *from, float *to, int stride) { to[OWN] = from[OWN * stride]; }
__global__ void column(const float *from, float *to) { to[OWN] = from[threadIdx.x * (N / 16)]; }

int main() {
  float *x, *large;
  int *keys, *bins;
  cudaMalloc(&x, 8 * N), cudaMalloc(&large, 4 * 16 * N);
  cudaMalloc(&keys, 4 * N), cudaMalloc(&bins, 4 * N);
  cudaMemset(x, 0, 8 * N), cudaMemset(bins, 0, 4 * N), cudaMemset(large, 0, 4 * 16 * N);
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventRecord(start);
  for (int round = 0; round < 2; round++) {
    std::vector<int> values(N);
    for (int i = 0; i < N; i++) values[i] = round ? 7 : i * 2654435761u >> 24;
    cudaMemcpy(keys, values.data(), 4 * N, cudaMemcpyHostToDevice);
    triangle<<<BLOCKS, THREADS>>>(x);
    first_works<<<BLOCKS, THREADS>>>(x);
    last_works<<<BLOCKS, THREADS>>>(x);
    odd_blocks_work<<<BLOCKS, THREADS>>>(x);
    left_columns_work<<<dim3(64, 64), THREADS>>>(x);
    exits_early<<<BLOCKS, THREADS>>>(x, round ? N / 2 : N / 5);
    turns_by_data<<<BLOCKS, THREADS>>>(keys, x);
    count<<<BLOCKS, THREADS>>>(keys, bins);
    own_counters<<<BLOCKS, THREADS>>>(bins);
    stencil<<<dim3(64, 64), dim3(16, 16)>>>((double *)large, (double *)large + 2 * N);
    strided<<<BLOCKS, THREADS>>>(large, x, round ? 16 : 4);
    column<<<BLOCKS, THREADS>>>(large, x);
  }
  float ms;
  cudaEventRecord(stop), cudaEventSynchronize(stop), cudaEventElapsedTime(&ms, start, stop);
  cudaDeviceReset();
}
