// Ask the runtime, and mind the units.
//
// Most facts come in one struct. The clocks are asked for one by one, which works with every
// version of the runtime. The peak is a ceiling that no program passes: the best reach about nine
// tenths of it.
#include "facts.h"
#include <cuda_runtime.h>

double peak_bandwidth(int memory_khz, int bus_bits) {
  // In double from the start: these numbers are far too big for an int.
  double transfers_per_second = 2.0 * memory_khz * 1000; // one on each edge of the clock's tick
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
