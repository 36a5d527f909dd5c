// Asynchronous copies and mbarriers, used as they should be. Each kernel's output is hashed.
#include <cuda_awbarrier_primitives.h>
#include <cuda_pipeline.h>

#include <cstdio>

#include "operands.h"

const int BLOCK = 96, TILES = 7, COUNT = 4 * BLOCK * TILES;

// A wait that fails ends the kernel instead of hanging a card.
#define WAIT_UNTIL(test)                                                                           \
  for (int tries = 0; !(test); tries++)                                                            \
    if (tries > 1000000) __trap()

__device__ u32 shared(const void *pointer) { return __cvta_generic_to_shared(pointer); }

template <int STAGES> __global__ void pipeline(const u32 *in, u32 *out) {
  __shared__ u32 tiles[STAGES][BLOCK];
  int t = threadIdx.x;
  for (int tile = 1 - STAGES; tile < TILES; tile++) {
    int next = tile + STAGES - 1;
    if (next < TILES) __pipeline_memcpy_async(&tiles[next % STAGES][t], &in[next * BLOCK + t], 4);
    __pipeline_commit();
    if (tile < 0) continue;
    __pipeline_wait_prior(STAGES - 1);
    __syncthreads();
    out[tile * BLOCK + t] = tiles[tile % STAGES][BLOCK - 1 - t] * 3;
    __syncthreads();
  }
}

// A copy reads only as many bytes as it is told to, and none from an address that it ignores.
__global__ void zero_fill(const u32 *in, u32 *out) {
  __shared__ uint4 tile[3][BLOCK];
  int t = threadIdx.x, bytes = t % 17;
  const u32 *from = bytes ? in + 4 * t : in + COUNT;
  asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;" ::"r"(shared(&tile[0][t])),
               "l"(from), "r"(bytes)
               : "memory");
  asm volatile(
      "{ .reg .pred p; setp.eq.u32 p, %2, 0; cp.async.ca.shared.global [%0], [%1], 16, p; }" ::"r"(
          shared(&tile[1][t])),
      "l"(from), "r"(bytes)
      : "memory");
  __pipeline_memcpy_async(&tile[2][t].x, in + 2 * t, 8, 3);
  __pipeline_memcpy_async(&tile[2][t].z, in + 4 * t, 8);
  asm volatile("cp.async.wait_all;" ::: "memory");
  for (int i = 0; i < 3; i++) ((uint4 *)out)[i * BLOCK + t] = tile[i][t];
}

__global__ void phases(const u32 *in, u32 *out) {
  __shared__ __mbarrier_t barrier;
  __shared__ u32 tile[BLOCK];
  int t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, BLOCK);
  __syncthreads();
  for (int round = 0; round < TILES; round++) {
    int present = BLOCK - 10 * round;
    __pipeline_memcpy_async(&tile[t], &in[round * BLOCK + t], 4);
    __pipeline_arrive_on(&barrier);
    __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    WAIT_UNTIL(__mbarrier_test_wait(&barrier, token));
    out[round * BLOCK + t] = tile[present - 1 - t] + 1;
    if (t >= present - 10) {
      __mbarrier_arrive_and_drop(&barrier);
      return;
    }
    token = __mbarrier_arrive(&barrier);
    WAIT_UNTIL(__mbarrier_try_wait(&barrier, token, 1000));
  }
}

__global__ void bulk(const u32 *in, u32 *out) {
  __shared__ __mbarrier_t barrier;
  __shared__ __align__(16) u32 tile[BLOCK];
  int t = threadIdx.x;
  if (t == 0) __mbarrier_init(&barrier, 1);
  __syncthreads();
  for (int round = 0; round < TILES; round++) {
    if (t == 0) {
      asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared(&barrier)),
                   "n"(sizeof tile)
                   : "memory");
      asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], "
                   "%2, [%3];" ::"r"(shared(tile)),
                   "l"(in + round * BLOCK), "n"(sizeof tile), "r"(shared(&barrier))
                   : "memory");
    }
    WAIT_UNTIL(__mbarrier_test_wait_parity(&barrier, round % 2));
    u32 value = tile[BLOCK - 1 - t];
    __syncthreads();
    tile[t] = value + round;
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
    if (t == 0)
      asm volatile(
          "cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2; cp.async.bulk.commit_group; "
          "cp.async.bulk.wait_group.read 0;" ::"l"(out + round * BLOCK),
          "r"(shared(tile)), "n"(sizeof tile)
          : "memory");
  }
}

void print(const char *name, void (*kernel)(const u32 *, u32 *)) {
  static u32 words[COUNT];
  u32 *in, *out;
  cudaMalloc(&in, sizeof words);
  cudaMalloc(&out, sizeof words);
  for (int i = 0; i < COUNT; i++) words[i] = scramble(i + 1);
  cudaMemcpy(in, words, sizeof words, cudaMemcpyHostToDevice);
  cudaMemset(out, 0, sizeof words);
  kernel<<<1, BLOCK>>>(in, out);
  u64 hash = cudaMemcpy(words, out, sizeof words, cudaMemcpyDeviceToHost);
  for (u32 word : words) hash = scramble(hash + word + 1);
  printf("%s: %08x (%08x)\n", name, u32(hash), words[5]);
  cudaFree(in);
  cudaFree(out);
}

int main() {
  print("one stage", pipeline<1>);
  print("three stages", pipeline<3>);
  print("zero fill", zero_fill);
  print("phases", phases);
  print("bulk", bulk);
}
