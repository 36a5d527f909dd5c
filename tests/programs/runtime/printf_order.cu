// When a kernel's text appears among the host's.
#include <cstdio>

__global__ void say(int step) { printf("kernel %d\n", step); }
static void CUDART_CB callback(void *) { puts("callback"); }

#define AFTER_A_KERNEL(...)                                                                        \
  (say<<<1, 1>>>(++step), puts("before " #__VA_ARGS__), __VA_ARGS__, puts("after"),                \
   cudaDeviceSynchronize())

int main() {
  int step = 0, host = 0, *device = nullptr, *spare = nullptr;
  cudaEvent_t event;
  cudaEventCreate(&event);
  cudaMalloc(&device, sizeof host);
  cudaMemset(device, 0, sizeof host);
  AFTER_A_KERNEL(cudaDeviceSynchronize());
  AFTER_A_KERNEL(cudaStreamSynchronize(nullptr));
  AFTER_A_KERNEL(cudaEventRecord(event), cudaEventSynchronize(event));
  AFTER_A_KERNEL(cudaMemcpy(&host, device, sizeof host, cudaMemcpyDeviceToHost));
  AFTER_A_KERNEL(cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice));
  AFTER_A_KERNEL(cudaMemcpyAsync(&host, device, sizeof host, cudaMemcpyDeviceToHost));
  AFTER_A_KERNEL(cudaMemset(device, 0, sizeof host));
  AFTER_A_KERNEL(cudaGetLastError());
  AFTER_A_KERNEL(cudaMalloc(&spare, 4));
  AFTER_A_KERNEL(cudaFree(spare));
  AFTER_A_KERNEL(say<<<1, 1>>>(100));
  AFTER_A_KERNEL(cudaLaunchHostFunc(nullptr, callback, nullptr), cudaDeviceSynchronize());
  AFTER_A_KERNEL(cudaDeviceReset());
}
