// Asynchronous copies and split barriers, used rightly and wrongly, as in idioms.cu. Each kernel
// that is right also reverses its block's numbers.
#include <cstdio>
#include <cuda/barrier>
#include <cuda/pipeline>

// After libcu++, which declares some of its classes.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
namespace cg = cooperative_groups;

// The linter's clang refuses a shared variable with a constructor, which the toolchain repairs.
#ifdef __clang_analyzer__
#undef __shared__
#define __shared__
#endif

#define CASE(name) extern "C" __global__ void name(const int *in, int *out, int *scratch, int n)
#define T threadIdx.x
#define OWN (blockIdx.x * 64)
#define START                                                                                      \
  __shared__ alignas(16) int tiles[2][64];                                                         \
  auto block = cg::this_thread_block()
#define START_WITH_BARRIER                                                                         \
  START;                                                                                           \
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;                                      \
  if (T == 0) init(&barrier, 64);                                                                  \
  block.sync()
#define START_WITH_PIPELINE                                                                        \
  START;                                                                                           \
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;                       \
  auto pipeline = cuda::make_pipeline(block, &state)

CASE(group_waits) {
  START;
  cg::memcpy_async(block, tiles[0], in + OWN, 256);
  for (int round = 0; round < n; round++) {
    cg::memcpy_async(block, tiles[~round & 1], in + OWN, 256);
    cg::wait_prior<1>(block);
    out[OWN + T] = tiles[round & 1][63 - T];
    block.sync();
  }
  cg::wait(block);
}

CASE(group_only_meets) {
  START;
  cg::memcpy_async(block, tiles[0], in + OWN, 256);
  block.sync();
  out[OWN + T] = tiles[0][63 - T]; // BUG: race
}

CASE(group_waits_for_too_few) {
  START;
  cg::memcpy_async(block, tiles[0], in + OWN, 256);
  cg::memcpy_async(block, (char *)tiles[1], (const char *)(in + OWN), 255);
  cg::wait_prior<1>(block);
  out[OWN + T] = tiles[0][63 - T];
  out[OWN + T] += tiles[1][T / 2]; // BUG: race
}

CASE(group_forgets_in_a_late_block) {
  START;
  cg::memcpy_async(block, tiles[0], in + OWN, 256);
  if (blockIdx.x != gridDim.x - 1) cg::wait(block);
  block.sync();
  out[OWN + T] = tiles[0][63 - T]; // BUG: race
}

CASE(barrier_waits) {
  START_WITH_BARRIER;
  for (int round = 0; round < n; round++) {
    cuda::memcpy_async(block, tiles[0], in + OWN, cuda::aligned_size_t<16>(256), barrier);
    barrier.arrive_and_wait();
    out[OWN + T] = tiles[0][63 - T];
    barrier.arrive_and_wait();
  }
}

CASE(barrier_is_not_awaited) {
  START_WITH_BARRIER;
  cuda::memcpy_async(block, tiles[0], in + OWN, cuda::aligned_size_t<16>(256), barrier);
  block.sync();
  out[OWN + T] = tiles[0][63 - T]; // BUG: race
}

CASE(bytes_are_read_between_arrive_and_wait) {
  START_WITH_BARRIER;
  cuda::memcpy_async((void *)&tiles[0][T], in + OWN + T, 4, barrier);
  auto token = barrier.arrive();
  out[OWN + T] = tiles[0][T]; // BUG: race
  block.sync();
  barrier.wait(std::move(token));
}

CASE(store_follows_the_barriers_arrival) {
  START_WITH_BARRIER;
  auto token = barrier.arrive();
  tiles[0][T] = in[OWN + T];
  barrier.wait(std::move(token));
  out[OWN + T] = tiles[0][63 - T]; // BUG: race
}

CASE(pipeline_waits) {
  START_WITH_PIPELINE;
  for (int round = 0, fetched = 0; round < n; round++) {
    for (; fetched < n && fetched < round + 2; fetched++) {
      pipeline.producer_acquire();
      cuda::memcpy_async(block, tiles[fetched & 1], in + OWN, 256, pipeline);
      pipeline.producer_commit();
    }
    pipeline.consumer_wait();
    out[OWN + T] = tiles[round & 1][63 - T];
    pipeline.consumer_release();
  }
}

CASE(pipeline_is_read_a_stage_ahead) {
  START_WITH_PIPELINE;
  for (int stage = 0; stage < 2; stage++) {
    pipeline.producer_acquire();
    cuda::memcpy_async(block, tiles[stage], in + OWN, 256, pipeline);
    pipeline.producer_commit();
  }
  pipeline.consumer_wait();
  block.sync();
  out[OWN + T] = tiles[1][63 - T]; // BUG: race
  pipeline.consumer_release();
}

CASE(thread_waits) {
  START;
  auto pipeline = cuda::make_pipeline();
  cuda::memcpy_async(&tiles[0][T], in + OWN + T, 4, pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  block.sync();
  out[OWN + T] = tiles[0][63 - T];
}

CASE(thread_only_commits) {
  START;
  auto pipeline = cuda::make_pipeline();
  cuda::memcpy_async(&tiles[0][T], in + OWN + T, 4, pipeline);
  pipeline.producer_commit();
  block.sync();
  out[OWN + T] = tiles[0][63 - T]; // BUG: race
}

CASE(block_arrives_and_waits) {
  START;
  for (int round = 0; round < n; round++) {
    tiles[round & 1][T] = in[OWN + T] + n - 1 - round;
    auto token = block.barrier_arrive();
    out[OWN + T] = round;
    block.barrier_wait(std::move(token));
    out[OWN + T] = tiles[round & 1][63 - T];
  }
}

CASE(store_follows_the_blocks_arrival) {
  START;
  auto token = block.barrier_arrive();
  tiles[0][T] = in[OWN + T];
  block.barrier_wait(std::move(token));
  out[OWN + T] = tiles[0][63 - T]; // BUG: race
}

CASE(read_precedes_the_blocks_wait) {
  START;
  tiles[0][T] = in[OWN + T];
  auto token = block.barrier_arrive();
  out[OWN + T] = tiles[0][63 - T]; // BUG: race
  block.barrier_wait(std::move(token));
}

CASE(grid_arrives_and_waits) {
  auto grid = cg::this_grid();
  int mirror = (gridDim.x - 1 - blockIdx.x) * 64;
  for (int round = 0; round < n; round++) {
    scratch[round % 2 * 640 + mirror + T] = in[OWN + T];
    grid.barrier_wait(grid.barrier_arrive());
    out[mirror + T] = scratch[round % 2 * 640 + OWN + 63 - T];
  }
}

CASE(store_follows_the_grids_arrival) {
  auto grid = cg::this_grid();
  auto token = grid.barrier_arrive();
  scratch[OWN + T] = n;
  grid.barrier_wait(std::move(token));
  out[OWN + T] = scratch[(OWN + 64 + T) % 640]; // BUG: race
}

static void run(const char *name, void (*kernel)(const int *, int *, int *, int), int *in) {
  int *out = in + 640, *scratch = out + 640, n = 5;
  void *arguments[] = {&in, &out, &scratch, &n};
  for (int i = 0; i < 640; i++) in[i] = i, out[i] = -1;
  if (__builtin_strstr(name, "grid"))
    cudaLaunchCooperativeKernel((void *)kernel, 10, 64, arguments);
  else
    cudaLaunchKernel((void *)kernel, 10, 64, arguments);
  cudaDeviceSynchronize();
  int right = 0;
  for (int i = 0; i < 640; i++) right += out[i] == (i ^ 63);
  if (right == 640) puts(name);
}

int main() {
  int *numbers;
  cudaMallocManaged(&numbers, 4 * 640 * sizeof(int));
#define RUN(name) run(#name, name, numbers);
  CASES
  cudaFree(numbers);
}
