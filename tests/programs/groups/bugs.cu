// Mistakes with cooperative groups. The argument names the kernel to run.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>

namespace cg = cooperative_groups;

__global__ void second_grid_sync_is_missing(int *data) {
  cg::grid_group grid = cg::this_grid();
  int id = grid.thread_rank();
  data[id] = id;
  grid.sync();
  int other = data[(id + 128) % grid.size()]; // BUG: race
  data[id] = other + 1;
}

__global__ void plain_launch(int *data) {
  cg::this_grid().sync(); // BUG: api-error
}

__global__ void a_block_leaves_early(int *data) {
  if (blockIdx.x == 2) return;
  cg::this_grid().sync(); // BUG: deadlock
}

__global__ void block_sync_in_both_branches(int *data) {
  cg::thread_block block = cg::this_thread_block();
  if (block.thread_rank() < 32)
    block.sync(); // BUG: barrier-divergence
  else
    cg::sync(block);
}

__global__ void tile_is_too_small(int *data) {
  __shared__ int values[128];
  auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  values[threadIdx.x] = threadIdx.x;
  tile.sync();
  data[cg::this_grid().thread_rank()] = values[127 - threadIdx.x]; // BUG: race
}

__global__ void half_a_tile_shuffles(int *data) {
  auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  int value = threadIdx.x;
  if (tile.thread_rank() < 4) value = tile.shfl_down(value, 1); // BUG: warp-mask
  __syncthreads();
  data[cg::this_grid().thread_rank()] = value;
}

__global__ void copy_is_not_awaited(int *data) {
  __shared__ int values[128];
  values[threadIdx.x] = 0;
  __syncthreads();
  cg::memcpy_async(cg::this_thread_block(), values, data + 512, sizeof values);
  data[cg::this_grid().thread_rank()] = values[127 - threadIdx.x]; // BUG: race
}

__global__ void grid_is_too_large(int *data) {}

#define KERNEL(name)                                                                               \
  { #name, name }
const struct {
  const char *name;
  void (*kernel)(int *);
} KERNELS[] = {KERNEL(second_grid_sync_is_missing), KERNEL(plain_launch),
               KERNEL(a_block_leaves_early),        KERNEL(block_sync_in_both_branches),
               KERNEL(tile_is_too_small),           KERNEL(half_a_tile_shuffles),
               KERNEL(copy_is_not_awaited),         KERNEL(grid_is_too_large)};

int main(int, char **argv) {
  int *data;
  cudaMalloc(&data, 1024 * sizeof(int));
  cudaMemset(data, 0, 1024 * sizeof(int));
  void *arguments[] = {&data};
  cudaError_t error = cudaSuccess;
  for (const auto &each : KERNELS) {
    if (strcmp(each.name, argv[1]) != 0) continue;
    int blocks = each.kernel == grid_is_too_large ? 132 * 16 + 1 : 4;
    if (each.kernel == plain_launch)
      each.kernel<<<blocks, 128>>>(data);
    else
      error = cudaLaunchCooperativeKernel(each.kernel, blocks, 128, arguments);
  }
  puts(cudaGetErrorName(error ? error : cudaDeviceSynchronize()));
  cudaFree(data);
}
