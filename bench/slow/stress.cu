// Patterns of access, and of calls to the runtime, at a chosen size. Usage: stress MODE N
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vector>
#define TID (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void scatter(int *a, unsigned n) {
  unsigned i = TID;
  if (i < n) a[(unsigned long long)i * 2654435761ull % n] = i;
}

__global__ void scatterb(char *a, unsigned n) {
  unsigned i = TID;
  if (i < n) a[(unsigned long long)i * 2654435761ull % n] = i;
}

__global__ void gather(const int *a, int *b, unsigned n) {
  unsigned i = TID;
  if (i < n) {
    int s = 0;
    unsigned h = i;
    for (int k = 0; k < 4; k++) {
      h = h * 1664525u + 1013904223u;
      s += a[h % n];
    }
    b[i] = s;
  }
}

__global__ void atom(int *a, unsigned n) {
  unsigned i = TID;
  unsigned h = i * 2654435761u;
  h ^= h >> 15;
  if (i < n) atomicAdd(&a[h % n], 1);
}

__global__ void atomfence(int *a, int *c, unsigned n) {
  unsigned i = TID;
  if (i < n) {
    a[i] = i;
    __threadfence();
    atomicAdd(c, 1);
  }
}

__global__ void cas(int *a, unsigned n) {
  unsigned i = TID;
  if (i >= n) return;
  unsigned h = (i * 2654435761u) % (2 * n);
  while (atomicCAS(&a[h], 0, i + 1)) h = (h + 1) % (2 * n);
}

__global__ void lock(int *l, int *v) {
  if (threadIdx.x == 0) {
    while (atomicCAS(l, 0, 1)) {
    }
    __threadfence();
    *v += 1;
    __threadfence();
    atomicExch(l, 0);
  }
}

__global__ void bytes(int *o, int iters) {
  __shared__ unsigned char c[64][128];
  for (int b = 0; b < 64; b++) c[b][threadIdx.x] = 0;
  unsigned h = TID;
  for (int k = 0; k < iters; k++) {
    h = h * 1664525u + 1013904223u;
    c[h >> 26][threadIdx.x]++;
  }
  __syncthreads();
  int s = 0;
  for (int t = 0; t < 128; t++) s += c[threadIdx.x & 63][t];
  o[TID] = s;
}

__global__ void tiny(int *a) { a[threadIdx.x] += 1; }

__global__ void loop(float *a, int n) {
  float s = a[threadIdx.x];
  for (int k = 0; k < n; k++) s = s * 0.999f + 1;
  a[threadIdx.x] = s;
}

__global__ void loopsync(float *a, int n) {
  __shared__ float t[256];
  for (int k = 0; k < n; k++) {
    t[threadIdx.x] = a[threadIdx.x];
    __syncthreads();
    a[threadIdx.x] = t[threadIdx.x ^ 33] + 1;
    __syncthreads();
  }
}

#define IS(x) (!strcmp(mode, x))
#define ALLOC(p, k) cudaMalloc(&p, (size_t)(k)*4), cudaMemset(p, 0, (size_t)(k)*4)

static void one_launch(const char *mode, int n) {
  int *a, *b, g = (n + 255) / 256;
  if (IS("scatter")) {
    ALLOC(a, n);
    scatter<<<g, 256>>>(a, n);
  }
  if (IS("scatterb")) {
    ALLOC(a, n / 4 + 1);
    scatterb<<<g, 256>>>((char *)a, n);
  }
  if (IS("gather")) {
    ALLOC(a, n);
    ALLOC(b, n);
    gather<<<g, 256>>>(a, b, n);
  }
  if (IS("atomic")) {
    ALLOC(a, n);
    atom<<<g, 256>>>(a, n);
  }
  if (IS("fence")) {
    ALLOC(a, n);
    ALLOC(b, 1);
    atomfence<<<g, 256>>>(a, b, n);
  }
  if (IS("cas")) {
    ALLOC(a, 2 * n);
    cas<<<g, 256>>>(a, n);
  }
  if (IS("lock")) {
    ALLOC(a, 1);
    ALLOC(b, 1);
    lock<<<n, 32>>>(a, b);
  }
  if (IS("bytes")) {
    ALLOC(a, 128 * 64);
    bytes<<<64, 128>>>(a, n);
  }
  if (IS("loop")) {
    ALLOC(a, 256);
    loop<<<1, 256>>>((float *)a, n);
  }
  if (IS("loopsync")) {
    ALLOC(a, 256);
    loopsync<<<1, 256>>>((float *)a, n);
  }
}

static void many_launches(const char *mode, int n) {
  int *a;
  if (IS("launches")) {
    ALLOC(a, 32);
    for (int i = 0; i < n; i++) tiny<<<1, 32>>>(a);
  }
  if (IS("launchbig")) {
    ALLOC(a, 1 << 24);
    for (int i = 0; i < n; i++) tiny<<<1, 32>>>(a + i * 32);
  }
  if (IS("streams")) {
    ALLOC(a, 32 * n);
    cudaDeviceSynchronize();
    std::vector<cudaStream_t> s(n);
    for (auto &x : s) cudaStreamCreate(&x);
    for (int i = 0; i < n; i++) tiny<<<1, 32, 0, s[i]>>>(a + 32 * i);
    cudaDeviceSynchronize();
    for (auto x : s) cudaStreamDestroy(x);
    // The peak that its parent is told starts from what the parent had.
    FILE *status = fopen("/proc/self/status", "r");
    char line[256];
    for (long peak; fgets(line, sizeof line, status);)
      if (sscanf(line, "VmHWM: %ld", &peak) == 1) printf("peak_kib=%ld\n", peak);
    fclose(status);
  }
  if (IS("streamchurn")) {
    ALLOC(a, 32);
    for (int i = 0; i < n; i++) {
      cudaStream_t s;
      cudaStreamCreate(&s);
      tiny<<<1, 32, 0, s>>>(a);
      cudaStreamSynchronize(s);
      cudaStreamDestroy(s);
    }
  }
  if (IS("twostreams")) {
    ALLOC(a, 32 * n);
    cudaDeviceSynchronize();
    cudaStream_t s[4];
    for (auto &x : s) cudaStreamCreate(&x);
    int *h;
    cudaMallocHost(&h, 128 * n);
    memset(h, 0, 128 * n);
    for (int i = 0; i < n; i++) {
      cudaMemcpyAsync(a + 32 * i, h + 32 * i, 128, cudaMemcpyHostToDevice, s[i % 4]);
      tiny<<<1, 32, 0, s[i % 4]>>>(a + 32 * i);
      cudaMemcpyAsync(h + 32 * i, a + 32 * i, 128, cudaMemcpyDeviceToHost, s[i % 4]);
    }
  }
  if (IS("events")) {
    ALLOC(a, 32);
    cudaDeviceSynchronize();
    cudaStream_t s[2];
    for (auto &x : s) cudaStreamCreate(&x);
    std::vector<cudaEvent_t> e(n);
    for (int i = 0; i < n; i++) {
      cudaEventCreate(&e[i]);
      tiny<<<1, 32, 0, s[i & 1]>>>(a);
      cudaEventRecord(e[i], s[i & 1]);
      cudaStreamWaitEvent(s[~i & 1], e[i]);
    }
    cudaDeviceSynchronize();
    for (auto x : e) cudaEventDestroy(x);
  }
}

static void allocations_and_graphs(const char *mode, int n) {
  int *a;
  if (IS("allocs")) {
    std::vector<int *> p(n);
    for (auto &x : p) cudaMalloc(&x, 128);
    for (auto x : p) cudaFree(x);
  }
  if (IS("allocuse")) {
    std::vector<int *> p(n);
    for (auto &x : p) {
      ALLOC(x, 32);
      tiny<<<1, 32>>>(x);
    }
    for (auto x : p) cudaFree(x);
  }
  if (IS("allocchurn")) {
    for (int i = 0; i < n; i++) {
      ALLOC(a, 32);
      tiny<<<1, 32>>>(a);
      cudaFree(a);
    }
  }
  if (IS("graph") || IS("graphwide")) {
    ALLOC(a, 32 * n);
    cudaDeviceSynchronize();
    cudaGraph_t G;
    cudaGraphExec_t X;
    cudaStream_t s;
    cudaStreamCreate(&s);
    if (IS("graph")) {
      cudaStreamBeginCapture(s, cudaStreamCaptureModeGlobal);
      for (int i = 0; i < n; i++) tiny<<<1, 32, 0, s>>>(a);
      cudaStreamEndCapture(s, &G);
    } else {
      cudaGraphCreate(&G, 0);
      for (int i = 0; i < n; i++) {
        int *p = a + 32 * i;
        void *args[] = {&p};
        cudaKernelNodeParams k = {};
        k.func = (void *)tiny;
        k.gridDim = 1;
        k.blockDim = 32;
        k.kernelParams = args;
        cudaGraphNode_t node;
        cudaGraphAddKernelNode(&node, G, 0, 0, &k);
      }
    }
    cudaGraphInstantiate(&X, G, 0, 0, 0);
    cudaGraphLaunch(X, s);
    cudaGraphLaunch(X, s);
  }
  if (IS("managed")) {
    cudaMallocManaged(&a, 16 << 20);
    memset(a, 0, 16 << 20);
    for (int i = 0; i < n; i++) {
      tiny<<<1, 32>>>(a);
      cudaDeviceSynchronize();
      a[i % (4 << 20)]++;
    }
  }
  if (IS("managedmany")) {
    std::vector<int *> p(n);
    for (auto &x : p) {
      cudaMallocManaged(&x, 128);
      memset(x, 0, 128);
    }
    for (auto x : p) {
      tiny<<<1, 32>>>(x);
      cudaDeviceSynchronize();
      x[0]++;
    }
  }
}

int main(int, char **argv) {
  for (auto modes : {one_launch, many_launches, allocations_and_graphs})
    modes(argv[1], atoi(argv[2]));
  cudaError_t error = cudaDeviceSynchronize();
  if (!error) error = cudaGetLastError();
  if (error) puts(cudaGetErrorString(error));
  cudaDeviceReset();
  return error != cudaSuccess;
}
