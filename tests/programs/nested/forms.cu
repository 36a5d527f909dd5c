// The ways in which a kernel may name, launch and wait for another. Each case prints its name
// and 1.
#include <cstdio>

#define SHOW(name, holds) printf("%s %d\n", name, (int)(holds))

struct Padded {
  char letter;
  double number;
};

namespace shapes {
template <typename T> __global__ void add(T *to, const T *from) { *to += *from; }
} // namespace shapes
__global__ void take(int *to, Padded padded, bool flag, short small) {
  *to += padded.letter + (int)padded.number + flag + small;
}
struct alignas(16) Wide {
  int parts[12];
};
struct Empty {};
__global__ void take(char first, Empty, Wide wide, float3 odd, int *to) {
  *to += first + wide.parts[11] + (int)odd.z;
}
__global__ void take(int *to) { *to += 1000; }
static __global__ void bump(int *to) { *to += 10000; }
__device__ void (*table[])(int *) = {bump};

#define LAUNCH(kernel, ...) kernel<<<1, 1>>>(__VA_ARGS__)
__device__ void helper(int *to) { LAUNCH(bump, to); }

__global__ void names(int *sum, const int *one) {
  Padded padded;
  padded.letter = 10, padded.number = 20;
  // The line before ends in a dot.
  shapes::add<<<1, 1>>>(sum, one);
  if (*one)
    ::shapes::add<int><<<dim3(1, 1), 1, 0, 0>>>(sum, one);
  else
    take<<<1, 1>>>(sum);
  take<<<1, 1>>>(sum, padded, true, 69);
  take<<<1, 1>>>(sum);
  Wide wide;
  wide.parts[11] = 200000;
  take<<<1, 1>>>(-1, Empty(), wide, make_float3(0, 0, 1), sum);
  helper(sum);
  table[0]<<<1, 1>>>(sum);
  (*table[0])<<<1, 1>>>(sum);
}

// The example of CUDA's programming guide, in its shape.
__global__ void increment(int *data) { data[threadIdx.x]++; }
__global__ void with_tail(int *data) {
  data[threadIdx.x] = threadIdx.x;
  __syncthreads();
  if (threadIdx.x) return;
  increment<<<1, 256>>>(data);
  increment<<<1, 256, 0, cudaStreamTailLaunch>>>(data);
}

// A sum by halves, as textbooks had it before the wait was removed.
__global__ void halves(int *data, int count) {
  int own = threadIdx.x;
  data += blockIdx.x * count;
  if (own < count / 2) data[own] += data[own + count / 2];
  __syncthreads();
  if (own == 0 && count > 2) {
    halves<<<1, count / 2>>>(data, count / 2);
    cudaDeviceSynchronize();
    data[0]++;
  }
}

__global__ void say(int number) { printf("%d", number); }
__global__ void converse() {
  printf("order_1");
  say<<<1, 1>>>(2);
  cudaDeviceSynchronize();
  printf("3");
  say<<<1, 1>>>(4);
}

__global__ void moves(int *data) {
  cudaMemsetAsync(data, 1, 8);
  cudaMemcpyAsync(data + 2, data, 8, cudaMemcpyDeviceToDevice);
  increment<<<1, 4>>>(data);
}

__global__ void gate(volatile int *flag) {
  while (!*flag) continue;
}
__global__ void behind_gate(int *flag, int *data) {
  gate<<<1, 1>>>(flag);
  increment<<<1, 1>>>(data);
  increment<<<1, 1, 0, cudaStreamTailLaunch>>>(data);
}

int main() {
  int *data, *flag;
  cudaMallocManaged(&data, 256 * sizeof(int)), cudaMallocHost(&flag, sizeof(int));
  data[0] = 0, data[1] = 1;
  names<<<1, 1>>>(data, data + 1), cudaDeviceSynchronize();
  SHOW("names", data[0] == 231102);

  with_tail<<<1, 256>>>(data), cudaDeviceSynchronize();
  SHOW("tail", data[255] == 257);

  for (int i = 0; i < 256; i++) data[i] = 1;
  halves<<<4, 64>>>(data, 64), cudaDeviceSynchronize();
  SHOW("old_wait", data[0] == 64 + 5 && data[192] == 64 + 5);

  converse<<<1, 1>>>(), cudaDeviceSynchronize();
  SHOW("", true);

  moves<<<1, 1>>>(data), cudaDeviceSynchronize();
  SHOW("moves", data[3] == 0x01010102);

  *flag = data[0] = 0;
  behind_gate<<<1, 1>>>(flag, data);
  increment<<<1, 1>>>(data);
  bool is_held = cudaStreamQuery(0) == cudaErrorNotReady;
  *flag = 1;
  cudaDeviceSynchronize();
  SHOW("child_waits", is_held && data[0] == 3);
  cudaFree(data), cudaFreeHost(flag);
}
