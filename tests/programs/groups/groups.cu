// Every kind of cooperative group, against plain arithmetic. A failed EXPECT prints its line.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

__device__ unsigned checks;
#define EXPECT(condition)                                                                          \
  ((condition) ? (void)atomicAdd(&checks, 1) : (void)printf("line %d is wrong\n", __LINE__))

// The sum of the numbers from `first` on.
__device__ int series(int first, int count) { return count * first + count * (count - 1) / 2; }

struct Wide {
  double real;
  char tag;
};

__device__ __noinline__ int sum_through_memory(cg::thread_group group, int *places, int value) {
  int rank = (int)group.thread_rank();
  for (int half = (int)group.size() / 2; half > 0; half /= 2) {
    places[rank] = value;
    group.sync();
    if (rank < half) value += places[rank + half];
    cg::sync(group);
  }
  return value;
}

template <unsigned N> __device__ void check_collectives(const cg::thread_block_tile<N> &tile) {
  int id = (int)cg::this_thread_block().thread_rank(), rank = id % (int)N, first = id - rank;
  EXPECT(tile.thread_rank() == rank && tile.size() == N);
  EXPECT(tile.meta_group_rank() == id / N && tile.meta_group_size() == 256 / N);
  EXPECT(tile.shfl(id, N - 1) == first + N - 1);
  EXPECT(tile.any(rank == N - 1) && tile.all(id >= 0) && !tile.all(rank) && !tile.any(0));
  EXPECT(cg::reduce(tile, id, cg::plus<int>()) == series(first, N));
  EXPECT(cg::reduce(tile, (double)id, cg::greater<double>()) == first + N - 1);
  EXPECT(cg::reduce(tile, id, [](int a, int b) { return min(a, b); }) == first);
  EXPECT(cg::inclusive_scan(tile, id) == series(first, rank + 1));
  EXPECT(cg::exclusive_scan(tile, id, cg::plus<int>()) == series(first, rank));
  EXPECT(cg::inclusive_scan(tile, id, [](int earlier, int) { return earlier; }) == first);
  EXPECT(cg::invoke_one_broadcast(tile, [&] { return id; }) == first);
  __shared__ int places[256];
  int sum = sum_through_memory(tile, places + first, id);
  EXPECT(rank || sum == series(first, N));
}

__global__ void tiles() {
  __shared__ cg::block_tile_memory<256> memory;
  cg::thread_block block = cg::this_thread_block(memory);
  int id = (int)block.thread_rank();
  EXPECT(id == threadIdx.z * 64 + threadIdx.y * 16 + threadIdx.x && block.num_threads() == 256);
  EXPECT(block.dim_threads().y == 4 && block.group_index().x == blockIdx.x);
  check_collectives(cg::tiled_partition<1>(block));
  check_collectives(cg::tiled_partition<8>(block));
  check_collectives(cg::tiled_partition<32>(block));
  check_collectives(cg::tiled_partition<64>(block));
  check_collectives(cg::tiled_partition<128>(block));

  cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
  auto four = cg::tiled_partition<4>(warp);
  int rank = id % 4;
  EXPECT(four.meta_group_rank() == id % 32 / 4 && four.meta_group_size() == 8);
  EXPECT(four.shfl_up(id, 1) == id - (rank > 0) && four.shfl_down(id, 1) == id + (rank < 3));
  EXPECT(four.shfl_xor(Wide{id + 0.5, 'w'}, 2).real == (id ^ 2) + 0.5);
  EXPECT(four.ballot(rank != 1) == 0xd && four.match_any(rank / 2) == (rank < 2 ? 3 : 12));
  int same = 0;
  EXPECT(four.match_all(id / 4, same) == 15 && same);

  __shared__ int places[256];
  cg::thread_group sixteen = cg::tiled_partition(cg::tiled_partition(block, 32), 16);
  int sum = sum_through_memory(sixteen, places + id / 16 * 16, id);
  EXPECT(sixteen.size() == 16 && (id % 16 || sum == series(id, 16)));
  block.barrier_wait(block.barrier_arrive());
  sum = sum_through_memory(block, places, id);
  EXPECT(id || sum == series(0, 256));
}

__global__ void coalesced() {
  int lane = (int)threadIdx.x % 32;
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  cg::coalesced_group fifth = cg::labeled_partition(warp, lane % 5);
  EXPECT(fifth.size() == (lane % 5 < 2 ? 7 : 6) && fifth.thread_rank() == lane / 5);
  EXPECT(fifth.meta_group_size() == 5 && fifth.meta_group_rank() == lane % 5);
  cg::coalesced_group side = cg::binary_partition(warp, lane < 10);
  EXPECT(cg::reduce(side, lane, cg::plus<int>()) == (lane < 10 ? series(0, 10) : series(10, 22)));
  if (lane % 3) return;
  cg::coalesced_group active = cg::coalesced_threads();
  int rank = lane / 3;
  EXPECT(active.size() == 11 && active.thread_rank() == rank && active.shfl(lane, 4) == 12);
  EXPECT(active.shfl_up(lane, 2) == (rank < 2 ? lane : lane - 6));
  EXPECT(active.shfl_down(lane, 2) == (rank > 8 ? lane : lane + 6));
  EXPECT(active.ballot(rank % 2) == 0x2aa && active.match_any(rank < 3) == (rank < 3 ? 7 : 0x7f8));
  EXPECT(cg::exclusive_scan(active, rank) == series(0, rank));
  cg::coalesced_group four = cg::tiled_partition(active, 4);
  EXPECT(four.size() == (rank < 8 ? 4 : 3) && four.meta_group_rank() == rank / 4);
  EXPECT(four.shfl(rank, 0) == rank / 4 * 4);
}

__global__ void copies(const int *numbers) {
  __shared__ int words[100];
  __shared__ char bytes[7];
  cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, words, 100, numbers, 1000);
  cg::memcpy_async(block, bytes, (const char *)numbers + 1, sizeof bytes);
  cg::wait(block);
  EXPECT(words[99 - threadIdx.x] == numbers[99 - threadIdx.x] && bytes[3] == (char)numbers[1]);
  EXPECT(!cg::this_grid().is_valid());
}

// Each round, every element takes the value of one far away.
__global__ void rotate(int *numbers, int rounds) {
  cg::grid_group grid = cg::this_grid();
  int count = (int)grid.size(), id = (int)grid.thread_rank();
  numbers[id] = id;
  for (int round = 0; round < rounds; round++) {
    grid.sync();
    int value = numbers[(id + 1001) % count];
    cg::sync(grid);
    numbers[id] = value;
    if (round < 2 && id == (1 - round) * (count - 1)) printf("round %d\n", round);
  }
  EXPECT(grid.is_valid() && numbers[id] == (id + 1001 * rounds) % count);
}

int main() {
  int per_multiprocessor, multiprocessors, *numbers, rounds = 3;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_multiprocessor, rotate, 96, 0);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  int blocks = per_multiprocessor * multiprocessors;
  cudaMalloc(&numbers, sizeof(int) * blocks * 96);
  void *arguments[] = {&numbers, &rounds};
  cudaLaunchCooperativeKernel(rotate, blocks, 96, arguments);
  tiles<<<2, dim3(16, 4, 4)>>>();
  coalesced<<<1, 64>>>();
  copies<<<1, 64>>>(numbers);
  unsigned passed;
  cudaMemcpyFromSymbol(&passed, checks, sizeof passed);
  printf("%u checks\n", passed - blocks * 96);
  return cudaFree(numbers);
}
