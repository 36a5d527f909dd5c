// WRONG: the memory makes two transfers in each tick
#include "facts.h"
#include <cuda_runtime.h>

double peak_bandwidth(int memory_khz, int bus_bits) {
  double transfers_per_second = 1.0 * memory_khz * 1000;
  double bytes_per_transfer = bus_bits / 8.0;
  return transfers_per_second * bytes_per_transfer / 1e9;
}

void query_device(Facts *facts) {
  cudaDeviceProp properties;
  cudaGetDeviceProperties(&properties, 0);
  int clock_khz, memory_khz;
  cudaDeviceGetAttribute(&clock_khz, cudaDevAttrClockRate, 0);
  cudaDeviceGetAttribute(&memory_khz, cudaDevAttrMemoryClockRate, 0);

  facts->sm_count = properties.multiProcessorCount;
  facts->clock_mhz = clock_khz / 1000.0;
  facts->warp_size = properties.warpSize;
  facts->threads_per_block = properties.maxThreadsPerBlock;
  facts->registers_per_block = properties.regsPerBlock;
  facts->shared_bytes_per_block = (int)properties.sharedMemPerBlock;
  facts->peak_gb_per_s = peak_bandwidth(memory_khz, properties.memoryBusWidth);
}
