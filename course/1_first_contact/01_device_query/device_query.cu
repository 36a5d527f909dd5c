// device_query: ask the GPU what it is made of. The check prints what you find.
//
// Without warplab: nvcc -I../../harness device_query.cu check.cpp -o device_query
#include "facts.h"
#include <cuda_runtime.h>

// The most that a memory with this clock and this bus can deliver, in GB/s.
double peak_bandwidth(int memory_khz, int bus_bits) {
  return 0; // TODO 2: the lesson's diagram shows how
}

void query_device(Facts *facts) {
  // TODO 1: ask the runtime about device 0, and set these.
  //   facts->sm_count
  //   facts->clock_mhz
  //   facts->warp_size
  //   facts->threads_per_block
  //   facts->registers_per_block
  //   facts->shared_bytes_per_block

  // TODO 3: ask for the memory's clock and the width of its bus, and set facts->peak_gb_per_s.
}
