// A program for each kind of page, chosen by the argument.
#include <csignal>
#include <cstring>
#include <mma.h>

struct Particle {
  float x, y, z;
};

__global__ void scale(float *data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 2 * data[i] + 1;
}

__global__ void polynomial(float *data) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = data[i], sum = x;
  for (int k = 0; k < 200; k++) sum = sum * x + 0.5F;
  data[i] = sum;
}

__global__ void products(const half *in, float *out) {
  namespace wmma = nvcuda::wmma;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> a;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::col_major> b;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
  wmma::fill_fragment(sum, 0);
  wmma::load_matrix_sync(a, in, 16);
  wmma::load_matrix_sync(b, in, 16);
  for (int k = 0; k < 60; k++) wmma::mma_sync(sum, a, b, sum); // TENSOR
  wmma::store_matrix_sync(out, sum, 16, wmma::mem_row_major);
}

__global__ void patterns(const Particle *particles, float *out) {
  __shared__ float words[1024];
  __shared__ double pairs[64];
  __shared__ int counts[4];
  unsigned t = threadIdx.x;
  for (unsigned i = t; i < 1024; i += 32) words[i] = 1;
  if (t < 4) counts[t] = 0;
  pairs[2 * t] = t; // WIDE
  __syncthreads();
  float sum = particles[t].x;       // FIELD
  sum += words[2 * t];              // TWO-WAY
  sum += words[t / 8];              // BROADCAST
  atomicAdd(&counts[t % 2], t + 1); // ATOMIC
  sum += (float)pairs[2 * (31 - t)];
  if (t < 20) out[t + 1] = sum; // GUARDED
}

__global__ void shaped() {}

static void pipeline() {
  const int streams = 4, n = 1 << 17;
  float *host, *device;
  cudaMallocHost(&host, sizeof(float) * streams * n);
  cudaMalloc(&device, sizeof(float) * streams * n);
  memset(host, 0, sizeof(float) * streams * n);
  cudaStream_t stream[streams];
  for (cudaStream_t &each : stream) cudaStreamCreate(&each);
  for (size_t s = 0; s < streams; s++) {
    float *part = device + s * n;
    cudaMemcpyAsync(part, host + s * n, sizeof(float) * n, cudaMemcpyHostToDevice, stream[s]);
    scale<<<n / 256, 256, 0, stream[s]>>>(part, n);
    polynomial<<<n / 256, 256, 0, stream[s]>>>(part);
    cudaMemcpyAsync(host + s * n, part, sizeof(float) * n, cudaMemcpyDeviceToHost, stream[s]);
  }
  cudaDeviceSynchronize();
  cudaFreeHost(host);
  cudaFree(device);
}

int main(int count, char **arguments) {
  auto is = [&](const char *name) { return count > 1 && !strcmp(arguments[1], name); };
  const int n = is("huge") ? 1 << 24 : 1024;
  float *data;
  if (count == 1) return 0;
  cudaMalloc(&data, sizeof(float) * n);
  cudaMemset(data, 0, sizeof(float) * n);
  if (is("streams")) pipeline();
  if (is("patterns")) patterns<<<1, 32>>>((const Particle *)data, data + 512);
  if (is("tensor")) products<<<1, 32>>>((const half *)data, data + 512);
  if (is("huge") || is("crash")) scale<<<n / 256, 256>>>(data, n);
  for (int i = 0; is("many") && i < 5000; i++) scale<<<1 + i % 900, 1>>>(data, 1);
  if (is("shapes")) {
    shaped<<<dim3(5, 4, 3), dim3(7, 3, 2)>>>();
    shaped<<<dim3(300, 200), dim3(16, 16)>>>();
    shaped<<<3, 100>>>();
  }
  cudaDeviceSynchronize();
  if (is("crash")) raise(SIGSEGV);
  cudaFree(data);
}
