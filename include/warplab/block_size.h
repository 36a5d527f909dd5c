// The search behind cudaOccupancyMaxPotentialBlockSize and the driver's twin of it. Valid C.
#pragma once
#include "../cuda_runtime_api.h"

// The largest of the block sizes that keep the most threads resident.
static __inline__ __attribute__((always_inline, artificial)) cudaError_t
__warplab_best_block_size(int *gridSize, int *blockSize, const void *func,
                          size_t (*sharedBytesOf)(void *context, int threads), void *context,
                          int limit, unsigned flags) {
  if (!gridSize || !blockSize) return cudaErrorInvalidValue;
  struct cudaFuncAttributes kernel;
  cudaError_t error = cudaFuncGetAttributes(&kernel, func);
  if (error) return error;
  int multiprocessors = 0, warp = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, 0);
  if (limit <= 0 || limit > kernel.maxThreadsPerBlock) limit = kernel.maxThreadsPerBlock;

  int bestSize = 0, bestBlocks = 0;
  for (int size = limit; size > 0; size = (size - 1) / warp * warp) {
    int blocks = 0;
    error = cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        &blocks, func, size, sharedBytesOf(context, size), flags);
    if (error) return error;
    if (blocks * size > bestBlocks * bestSize) bestSize = size, bestBlocks = blocks;
  }
  *gridSize = bestBlocks * multiprocessors;
  *blockSize = bestSize;
  return cudaSuccess;
}
