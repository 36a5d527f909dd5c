// Each wavefront turns its part of an array by one place, with plain accesses and no barrier.
#include <hip/hip_runtime.h>

__global__ void rotate(int *data) {
  int *own = data + (blockIdx.x * blockDim.x + threadIdx.x) / warpSize * warpSize;
  own[threadIdx.x % warpSize] = own[(threadIdx.x + 1) % warpSize];
}

int main() {
  int *data, n = 8 * 64, wrong = 0;
  hipMallocManaged(&data, n * sizeof(int));
  for (int i = 0; i < n; i++) data[i] = i;
  rotate<<<4, 128>>>(data);
  hipDeviceSynchronize();
  for (int i = 0; i < n; i++) wrong += data[i] != i / 64 * 64 + (i + 1) % 64;
  printf("%d wrong", wrong);
  hipFree(data);
}
