// One kernel for each piece of advice, with the line that earns it marked, and kernels that earn
// none. With an argument it ends abruptly.
#include <cstdlib>
#include <vector>

constexpr int N = 1 << 20, THREADS = 256;
__device__ int gid() { return (int)(blockIdx.x * blockDim.x + threadIdx.x); }

__global__ void clean_saxpy(const float *x, float *y, int n) {
  if (gid() < n) y[gid()] = 2 * x[gid()] + y[gid()];
}
__global__ void clean_tree(const float *in, float *out) {
  __shared__ float part[THREADS];
  part[threadIdx.x] = in[gid()];
  for (unsigned step = blockDim.x / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) part[threadIdx.x] += part[threadIdx.x + step];
  }
  if (threadIdx.x == 0) out[blockIdx.x] = part[0];
}
__global__ void columns(const float *in, float *out) {
  float value = in[gid()];
  out[gid() % 1024 * 1024 + gid() / 1024] = value; // uncoalesced
}
__global__ void shifted(const float *in, float *out) {
  out[gid()] = in[gid() + 1]; // misaligned
}
__global__ void unpadded(float *out) {
  __shared__ float tile[32][32];
  tile[threadIdx.y][threadIdx.x] = (float)threadIdx.x;
  __syncthreads();
  float value = tile[threadIdx.x][threadIdx.y]; // bank-conflict
  out[blockIdx.x * 1024 + threadIdx.y * 32 + threadIdx.x] = value;
}
__global__ void odd_and_even(const float *in, float *out) {
  float x = in[gid()];
  if (threadIdx.x % 2) { // divergence
    for (int i = 0; i < 8; i++) x = sinf(x) + sinf(x + 1);
    out[gid()] = x;
  }
}
__global__ void one_total(const float *in, float *total) {
  atomicAdd(total, in[gid()]); // atomic-contention
}
__global__ void own_array(float *out, int rounds) {
  float own[16] = {};
  for (int i = 0; i < rounds; i++) own[(threadIdx.x + i) % 16] += 1; // local-memory
  out[gid()] = own[rounds % 16];
}
__global__ void in_double(const float *in, float *out) {
  out[gid()] = (float)pow(in[gid()] + 1.5, 1.1); // double-precision
}
__global__ void window(const float *in, float *out, int width) {
  float sum = 0;
  for (int i = 0; i < width; i++) sum += in[gid() + 32 * i]; // repeated-loads
  out[gid()] = sum;
}
template <int> __global__ void scale(const float *in, float *out, int n) {
  for (int i = gid(); i < n; i += (int)(gridDim.x * blockDim.x)) out[i] = 2 * in[i];
}

int main(int count, char **) {
  float *a, *b, *pinned;
  cudaMalloc(&a, 2 * sizeof(float) * N);
  cudaMalloc(&b, sizeof(float) * N);
  cudaMallocHost(&pinned, sizeof(float) * N);
  std::vector<float> ones(N + N, 1);
  cudaMemcpy(a, ones.data(), 2 * sizeof(float) * N, cudaMemcpyHostToDevice);
  cudaMemset(b, 0, sizeof(float) * N);
  cudaMemcpy(pinned, a, sizeof(float) * N, cudaMemcpyDeviceToHost);

  const int blocks = N / THREADS;
  clean_saxpy<<<blocks, THREADS>>>(a, b, N - 5);
  clean_tree<<<blocks, THREADS>>>(a, b);
  columns<<<blocks, THREADS>>>(a, b);
  shifted<<<blocks, THREADS>>>(a, b);
  unpadded<<<N / 1024, dim3(32, 32)>>>(b);
  odd_and_even<<<blocks / 8, THREADS>>>(a, b);
  one_total<<<blocks / 8, THREADS>>>(a, b);
  own_array<<<blocks / 8, THREADS>>>(b, 20);
  in_double<<<blocks / 8, THREADS>>>(a, b);
  window<<<blocks / 8, THREADS>>>(a, b, 64);
  scale<1><<<2, THREADS>>>(a, b, N);
  scale<2><<<N / 32, 8>>>(a, b, N / 4);
  scale<3><<<blocks, 64, 32768>>>(a, b, N);
  scale<4><<<blocks, THREADS>>>(pinned, b, N);
  for (int i = 0; i < 2100; i++) scale<5><<<1, 32>>>(a, b, 32);
  if (count > 1) abort();

  cudaFree(a);
  cudaFree(b);
  cudaFreeHost(pinned);
}
