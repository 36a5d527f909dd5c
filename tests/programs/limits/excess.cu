// Usage: excess CASE [NUMBER]. Each case asks for more than a computer has.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Without the exclusive or, the race detector could tell that it need not watch.
__global__ void fill(int *x) {
  x[(blockIdx.x ^ (gridDim.x > 1)) * blockDim.x + threadIdx.x] = threadIdx.x;
}

__device__ __noinline__ int descend(int depth) {
  volatile int frame[8] = {depth};
  return depth < 0 ? 0 : descend(depth + 1) * frame[depth % 8] + 1; // DESCEND
}

__global__ void recurse(int *x) { *x = descend(threadIdx.x); }

__global__ void shout() { printf("%999d\n", threadIdx.x); }

__global__ void churn(unsigned *x, long trips) {
  unsigned value = threadIdx.x;
  for (long i = 0; i < trips; i++) value = value * value + 1; // CHURN
  x[threadIdx.x] = value;
}

__global__ void nest(unsigned *x, int trips) {
  unsigned value = threadIdx.x;
  for (int i = 0; i < trips; i++) // NEST
    for (int k = 0; k < trips; k++) value = value * value + i;
  x[threadIdx.x] = value;
}

__global__ void wander(unsigned *x, unsigned first_block) {
  if (blockIdx.x < first_block) return;
  unsigned value = 2;
  while (value != 7) value = value * value + 2;
  *x = value;
}

cudaError_t allocate(const char *kind, void **pointer, size_t bytes) {
  if (!strcmp(kind, "pinned")) return cudaMallocHost(pointer, bytes);
  if (!strcmp(kind, "managed")) return cudaMallocManaged(pointer, bytes);
  if (!strcmp(kind, "async")) return cudaMallocAsync(pointer, bytes, 0);
  return cudaMalloc(pointer, bytes);
}

// Takes pieces until one is refused, then uses them all, and gives them back.
void exhaust(const char *kind, size_t bytes) {
  void *pieces[16];
  int count = 0;
  cudaError_t error = cudaSuccess;
  while (count < 16 && !(error = allocate(kind, &pieces[count], bytes))) count++;
  cudaGetLastError();
  for (int i = 0; i < count; i++) cudaMemset(pieces[i], 1, bytes);
  cudaDeviceSynchronize();
  for (int i = 0; i < count; i++) (strcmp(kind, "pinned") ? cudaFree : cudaFreeHost)(pieces[i]);
  printf("%s %d %s\n", kind, count, cudaGetErrorName(error));
}

int main(int count, char **argv) {
  const char *name = argv[1];
  long number = count > 2 ? atol(argv[2]) : 0;
  unsigned *x;
  cudaMalloc(&x, !strcmp(name, "fill") ? number << 20 : 4096);
  if (!strcmp(name, "exhaust")) {
    const char *kinds[] = {"pinned", "managed", "async", "device"};
    for (const char *kind : kinds) exhaust(kind, number << 20);
  }
  if (!strcmp(name, "fill")) fill<<<number << 10, 256>>>((int *)x);
  if (!strcmp(name, "overrun")) fill<<<1, 1024>>>((int *)x + 1);
  if (!strcmp(name, "recurse")) recurse<<<number, 1024>>>((int *)x);
  if (!strcmp(name, "churn")) churn<<<1, 32>>>(x, number);
  if (!strcmp(name, "nest")) nest<<<1, 32>>>(x, number);
  if (!strcmp(name, "wander")) wander<<<number, 1>>>(x, 0);
  if (!strcmp(name, "straggle")) wander<<<number, 1>>>(x, number - 1);
  for (int i = 0; !strcmp(name, "shout") && i < number; i++) shout<<<80 / number, 1000>>>();
  cudaDeviceSynchronize();
  cudaFree(x);
}
