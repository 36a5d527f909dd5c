// libcu++'s barrier and pipeline order the accesses around them.
#include <cstdio>
#include <cuda/barrier>
#include <cuda/pipeline>

// After libcu++, which declares some of its classes.
#include <cooperative_groups.h>

// The linter's clang refuses a shared variable with a constructor, which the toolchain repairs.
#ifdef __clang_analyzer__
#undef __shared__
#define __shared__
#endif

__global__ void reverse(int *numbers) {
  auto block = cooperative_groups::this_thread_block();
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ int first[64], second[64];
  if (threadIdx.x == 0) init(&barrier, block.size());
  block.sync();
  cuda::memcpy_async(block, first, numbers, sizeof first, barrier);
  barrier.arrive_and_wait();
  int mirrored = first[63 - threadIdx.x];
  auto pipeline = cuda::make_pipeline(block, &state);
  pipeline.producer_acquire();
  cuda::memcpy_async(block, second, numbers + 64, sizeof second, pipeline);
  pipeline.producer_commit();
  pipeline.consumer_wait();
  numbers[threadIdx.x] = mirrored + second[63 - threadIdx.x];
  pipeline.consumer_release();
}

int main() {
  int *numbers;
  cudaMallocManaged(&numbers, 128 * sizeof(int));
  for (int i = 0; i < 128; i++) numbers[i] = i;
  reverse<<<1, 64>>>(numbers);
  cudaDeviceSynchronize();
  printf("%d %d\n", numbers[0], numbers[63]);
  return cudaFree(numbers);
}
