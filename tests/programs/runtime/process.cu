// The runtime and its process: the argument picks a case.
#include <unistd.h>

#include "../host_checks/cases.h"

__managed__ int table[2] = {3, 4};
__global__ void greet() { printf("kernel\n"); }
__global__ void store(int *to) { *to = 1; }
__global__ void spin(volatile int *count) {
  printf("spinning\n");
  for (;;) *count = *count + 1;
}

CASE(text_after_a_long_sleep) {
  greet<<<1, 1>>>();
  usleep(600000);
}

CASE(text_at_once) { greet<<<1, 1>>>(); }

CASE(endless) {
  printf("host\n");
  greet<<<1, 1>>>();
  spin<<<1, 1>>>(zeroed_on_device());
  cudaDeviceSynchronize();
}

CASE(recovers_after_reset) {
  int *good = zeroed_on_device();
  store<<<1, 1>>>(nullptr);
  printf("%d ", cudaGetLastError());
  printf("%d ", cudaMemsetAsync(good, 0, 4));
  cudaStreamAddCallback(
      nullptr, [](cudaStream_t, cudaError_t status, void *) { printf("%d ", status); }, nullptr, 0);
  printf("%d ", cudaDeviceSynchronize());
  printf("%d ", cudaDeviceReset());
  store<<<1, 1>>>(table);
  printf("%d ", cudaDeviceSynchronize());
  printf("%d %d\n", table[0], table[1]);
}

CASE(managed_calls) {
  char *data = nullptr, *device = (char *)zeroed_on_device();
  cudaMemLocation gpu = {cudaMemLocationTypeDevice, 0}, missing = {cudaMemLocationTypeDevice, 4};
  cudaPointerAttributes attributes;
  cudaMallocManaged(&data, 100);
  cudaPointerGetAttributes(&attributes, table + 1);
  printf("%d ", attributes.type);
  printf("%d ", cudaMemPrefetchAsync(data, 100, gpu, 0));
  printf("%d ", cudaMemAdvise(data, 100, cudaMemAdviseSetReadMostly, gpu));
  printf("%d ", cudaStreamAttachMemAsync(nullptr, data));
  printf("%d ", cudaMemPrefetchAsync(data, 101, gpu, 0));
  printf("%d ", cudaMemPrefetchAsync(data, 100, missing, 0));
  printf("%d ", cudaMemPrefetchAsync(device, 100, gpu, 0));
  printf("%d ", cudaMallocManaged(&device, size_t(1) << 50));
  printf("%d ", cudaMemset(data, 9, 100));
  printf("%d\n", data[99]);
  cudaGetLastError();
}

CASE(two_streams) {
  int *data = zeroed_on_device();
  store<<<1, 1>>>(data);
  cudaMemsetAsync(data, 0, 4, new_stream(0));
  cudaDeviceReset();
}

CASE(cluster) {
  cudaLaunchAttribute attribute = {};
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {2, 1, 1};
  cudaLaunchConfig_t config = {dim3(2), dim3(1), 0, nullptr, &attribute, 1};
  cudaLaunchKernelEx(&config, greet);
}

int main(int, char **argv) { return run_case(argv[1]); }
