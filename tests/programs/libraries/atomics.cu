// libcu++'s atomics, alone and as the target of a cooperative group's scan, and its functors.
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cuda/atomic>
#include <cuda/functional>
#include <cuda/std/array>

namespace cg = cooperative_groups;
using Counter = cuda::atomic<int, cuda::thread_scope_device>;

static_assert(cuda::std::identity()(7) == 7, "");
static_assert(cuda::maximum<>()(2, 2.5) == 2.5 && cuda::maximum<int>()(-1, -4) == -1, "");
static_assert(cuda::minimum<>()(2, 2.5) == 2 && cuda::minimum<int>()(-1, -4) == -4, "");

__global__ void count(Counter *counters, int *places) {
  auto tile = cg::tiled_partition<32>(cg::this_thread_block());
  cuda::std::array<int, 2> weights = {1, 2};
  counters[0].fetch_add(weights[threadIdx.x % 2], cuda::memory_order_relaxed);
  cg::reduce_update_async(tile, counters[1], (int)threadIdx.x, cg::greater<int>());
  places[cg::exclusive_scan_update(tile, counters[2], 1)] = 1;
}

int main() {
  int *memory, host[3 + 128], filled = 0;
  cudaMalloc(&memory, sizeof host);
  cudaMemset(memory, 0, sizeof host);
  count<<<2, 64>>>((Counter *)memory, memory + 3);
  cudaMemcpy(host, memory, sizeof host, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 128; i++) filled += host[3 + i];
  printf("%d %d %d %d\n", host[0], host[1], host[2], filled);
  return cudaFree(memory);
}
