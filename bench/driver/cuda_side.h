// The kernels' dialect, and the driver's calls, in CUDA.
#pragma once
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>

#define KERNEL __global__ void
#define GLOBAL
#define NOT_INLINED __noinline__
#define BOTH __host__ __device__ inline
#define GID int(blockIdx.x * blockDim.x + threadIdx.x)
#define GID_Y int(blockIdx.y * blockDim.y + threadIdx.y)
#define GID_Z int(blockIdx.z * blockDim.z + threadIdx.z)
#define TID int(threadIdx.x)
#define TID_Y int(threadIdx.y)
#define BID int(blockIdx.x)
#define BID_Y int(blockIdx.y)
#define BLOCK_SIZE int(blockDim.x)
#define GRID_SIZE int(gridDim.x * blockDim.x)
#define ADD_FLOAT_GLOBAL atomicAdd
#define ADD_FLOAT_SHARED atomicAdd
#define LAUNCH(kernel, grid, block, ...) kernel<<<grid, block>>>(__VA_ARGS__)

typedef void *Buffer;

inline void check(cudaError_t error) {
  if (error) fprintf(stderr, "%s\n", cudaGetErrorString(error)), exit(1);
}

inline Buffer allocate(size_t bytes) {
  Buffer buffer;
  check(cudaMalloc(&buffer, bytes));
  return buffer;
}

inline void release(Buffer buffer) { check(cudaFree(buffer)); }

inline void upload(Buffer to, const void *from, size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyHostToDevice));
}

inline void download(void *to, Buffer from, size_t bytes) {
  check(cudaMemcpy(to, from, bytes, cudaMemcpyDeviceToHost));
}

inline void finish() { check(cudaGetLastError()), check(cudaDeviceSynchronize()); }

// Most programs time themselves with events, and that turns warplab's time model on.
struct OwnTimer {
  cudaEvent_t start, stop;
  OwnTimer() { cudaEventCreate(&start), cudaEventCreate(&stop), cudaEventRecord(start); }
  ~OwnTimer() {
    float ms;
    cudaEventRecord(stop), cudaEventSynchronize(stop), cudaEventElapsedTime(&ms, start, stop);
    cudaEventDestroy(start), cudaEventDestroy(stop);
  }
};
