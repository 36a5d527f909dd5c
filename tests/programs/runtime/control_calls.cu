// What the calls on devices, streams, events and kernels return for odd arguments.
#include <initializer_list>

#include "show.h"

__device__ int counter = 5;
__global__ void count() { atomicAdd(&counter, threadIdx.x + blockIdx.x == 0); }
__global__ void __launch_bounds__(128) bounded() {}
__global__ void add(int *to, char a, double b) { *to = a + int(b); }
__global__ void with_shared(int *out) {
  __shared__ int tile[1000];
  tile[threadIdx.x] = int(threadIdx.x);
  __syncthreads();
  *out = tile[blockDim.x - 1];
}
static void not_a_kernel() {}

static void devices() {
  int value = -7, least = 9, greatest = 9;
  unsigned flags = 99;
  cudaDeviceProp properties = {};
  cudaFuncCache cache = cudaFuncCachePreferL1;
  TRY(cudaGetDeviceCount(nullptr));
  TRY(cudaGetDevice(nullptr));
  TRY(cudaGetDeviceProperties(nullptr, 0));
  TRY(cudaGetDeviceProperties(&properties, 9));
  TRY(cudaDeviceGetAttribute(&value, cudaDeviceAttr(9999), 0));
  TRY(cudaDeviceGetAttribute(&value, cudaDevAttrWarpSize, 9));
  TRY(cudaDeviceGetAttribute(nullptr, cudaDevAttrWarpSize, 0));
  TRY(cudaChooseDevice(&value, &properties));
  VALUE(value);
  TRY(cudaRuntimeGetVersion(&value));
  VALUE(value);
  TRY(cudaDriverGetVersion(nullptr));
  TRY(cudaGetDeviceFlags(&flags));
  VALUE(flags);
  TRY(cudaSetDeviceFlags(3));
  TRY(cudaSetDeviceFlags(0x1000));
  TRY(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
  TRY(cudaGetDeviceFlags(&flags));
  VALUE(flags);
  TRY(cudaDeviceCanAccessPeer(&value, 0, 0));
  VALUE(value);
  TRY(cudaDeviceCanAccessPeer(&value, 0, 9));
  TRY(cudaDeviceEnablePeerAccess(0, 0));
  TRY(cudaDeviceEnablePeerAccess(9, 0));
  TRY(cudaDeviceDisablePeerAccess(0));
  TRY(cudaDeviceGetCacheConfig(&cache));
  VALUE(cache);
  TRY(cudaDeviceSetCacheConfig(cudaFuncCache(9)));
  TRY(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  VALUE(least);
  VALUE(greatest);
  TRY(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
}

static void limits() {
  size_t value = 0;
  for (int limit = 0; limit <= 6; limit++) {
    cudaError_t error = cudaDeviceGetLimit(&value, cudaLimit(limit));
    printf("limit %d: %s %zu\n", limit, cudaGetErrorName(error), error ? 0 : value);
  }
  TRY(cudaDeviceSetLimit(cudaLimit(77), 1));
  TRY(cudaDeviceSetLimit(cudaLimitStackSize, 1 << 20));
  TRY(cudaDeviceSetLimit(cudaLimitStackSize, 4001));
  TRY(cudaDeviceGetLimit(&value, cudaLimitStackSize));
  VALUE(value);
  TRY(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  TRY(cudaDeviceGetLimit(&value, cudaLimitMallocHeapSize));
  VALUE(value);
  TRY(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, size_t(1) << 30));
  TRY(cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 256));
}

static void CUDART_CB report_status(cudaStream_t, cudaError_t status, void *seen) {
  *(cudaError_t *)seen = status;
}

static void streams() {
  cudaStream_t stream = nullptr;
  int priority = 9;
  unsigned flags = 9;
  cudaError_t seen = cudaErrorUnknown;
  TRY(cudaStreamCreate(nullptr));
  for (int asked : {-100, -2, 100}) {
    TRY(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, asked));
    TRY(cudaStreamGetPriority(stream, &priority));
    VALUE(priority);
    TRY(cudaStreamDestroy(stream));
  }
  TRY(cudaStreamGetFlags(nullptr, &flags));
  VALUE(flags);
  TRY(cudaStreamGetFlags(cudaStreamPerThread, &flags));
  VALUE(flags);
  TRY(cudaStreamGetFlags(nullptr, nullptr));
  TRY(cudaStreamDestroy(cudaStreamLegacy));
  TRY(cudaStreamDestroy(cudaStreamPerThread));
  TRY(cudaStreamSynchronize(cudaStreamPerThread));
  TRY(cudaStreamAddCallback(nullptr, report_status, &seen, 1));
  TRY(cudaStreamAddCallback(nullptr, nullptr, &seen, 0));
  TRY(cudaStreamAddCallback(nullptr, report_status, &seen, 0));
  TRY(cudaStreamSynchronize(nullptr));
  VALUE(seen);
}

static void events() {
  cudaEvent_t event = nullptr;
  float ms = -1;
  TRY(cudaEventCreate(nullptr));
  TRY(cudaEventCreateWithFlags(&event, 0x40));
  TRY(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  TRY(cudaEventCreateWithFlags(&event, cudaEventBlockingSync));
  TRY(cudaEventSynchronize(event));
  TRY(cudaStreamWaitEvent(nullptr, event));
  TRY(cudaStreamWaitEvent(nullptr, event, 8));
  TRY(cudaStreamWaitEvent(nullptr, nullptr));
  TRY(cudaEventRecordWithFlags(event, nullptr, 8));
  TRY(cudaEventRecord(event));
  TRY(cudaEventSynchronize(event));
  TRY(cudaEventElapsedTime(&ms, event, event));
  VALUE(ms == 0);
  TRY(cudaEventElapsedTime(&ms, event, nullptr));
  TRY(cudaEventQuery(nullptr));
  TRY(cudaEventSynchronize(nullptr));
  TRY(cudaEventDestroy(nullptr));
  TRY(cudaEventDestroy(event));
}

static void kernels(int *out) {
  cudaFuncAttributes attributes = {};
  int blocks = -1, threads = -1;
  size_t bytes = 0;
  LAUNCH(bounded<<<1, 128>>>());
  LAUNCH(bounded<<<1, 129>>>());
  LAUNCH(count<<<0x80000000U, 1>>>());
  LAUNCH(count<<<dim3(1, 1, 65536), 1>>>());
  LAUNCH(with_shared<<<1, 1, 45152>>>(out));
  LAUNCH(with_shared<<<1, 1, 45153>>>(out));
  TRY(cudaFuncGetAttributes(&attributes, with_shared));
  printf("shared %zu threads %d dynamic %d carveout %d binary %d\n", attributes.sharedSizeBytes,
         attributes.maxThreadsPerBlock, attributes.maxDynamicSharedSizeBytes,
         attributes.preferredShmemCarveout, attributes.binaryVersion);
  TRY(cudaFuncSetAttribute(with_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 228449));
  TRY(cudaFuncSetAttribute(with_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, -1));
  TRY(cudaFuncSetAttribute(with_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 100));
  LAUNCH(with_shared<<<1, 1, 101>>>(out));
  TRY(cudaFuncSetAttribute(count, cudaFuncAttributePreferredSharedMemoryCarveout, 101));
  TRY(cudaFuncSetAttribute(count, cudaFuncAttribute(3), 1));
  TRY(cudaFuncSetCacheConfig(count, cudaFuncCache(9)));
  TRY(cudaFuncGetAttributes(&attributes, bounded));
  VALUE(attributes.maxThreadsPerBlock);
  TRY(cudaFuncGetAttributes(nullptr, bounded));
  TRY(cudaFuncGetAttributes(&attributes, (const void *)nullptr));
  TRY(cudaFuncGetAttributes(&attributes, not_a_kernel));
  TRY(cudaLaunchKernel((const void *)nullptr, 1, 1, nullptr, 0, nullptr));
  TRY(cudaLaunchKernel(not_a_kernel, 1, 1, nullptr));
  TRY(cudaLaunchKernel(add, 1, 1, nullptr));
  for (int size : {-1, 0, 129, 1025}) {
    blocks = -1;
    TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, size, 0));
    VALUE(blocks);
  }
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, count, 32, 49153));
  VALUE(blocks);
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessor(nullptr, count, 32, 0));
  TRY(cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(&blocks, count, 32, 0, 8));
  for (int limit : {0, 100, 500}) {
    TRY(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, count, 0, limit));
    printf("grid %d block %d\n", blocks, threads);
  }
  TRY(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, bounded, 20000));
  printf("grid %d block %d\n", blocks, threads);
  for (int resident : {1, 7, 8, 9}) {
    bytes = 0;
    TRY(cudaOccupancyAvailableDynamicSMemPerBlock(&bytes, count, resident, 256));
    VALUE(bytes);
  }
  TRY(cudaLaunchCooperativeKernel(count, 264, 1024, nullptr));
  TRY(cudaLaunchCooperativeKernel(count, 265, 1024, nullptr));

  cudaLaunchConfig_t config = {};
  config.gridDim = config.blockDim = dim3(1);
  TRY(cudaLaunchKernelEx(&config, add, out, 3, 4));
  TRY(cudaMemcpy(&blocks, out, sizeof blocks, cudaMemcpyDeviceToHost));
  VALUE(blocks);
  config.blockDim = dim3(2000);
  TRY(cudaLaunchKernelEx(&config, count));
}

static void reset(int *out) {
  int value = 0;
  size_t limit = 0;
  TRY(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  VALUE(value);
  SHOW(cudaSetDevice(9));
  SHOW(cudaDeviceReset());
  SHOW(cudaGetLastError());
  TRY(cudaFree(out));
  TRY(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  VALUE(value);
  TRY(cudaDeviceGetLimit(&limit, cudaLimitMallocHeapSize));
  VALUE(limit);
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  int *out = nullptr;
  cudaMalloc(&out, sizeof *out);
  devices();
  limits();
  streams();
  events();
  kernels(out);
  reset(out);
}
