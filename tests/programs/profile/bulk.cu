// Each block fetches 16 KB with one bulk copy, and doubles it. It prints the bytes moved per
// second.
#include <cstdio>

constexpr int TILE = 4096, N = 1 << 23;

__global__ void twice(const float *in, float *out) {
  __shared__ __align__(16) float tile[TILE];
  __shared__ long long barrier;
  unsigned to = __cvta_generic_to_shared(tile), at = __cvta_generic_to_shared(&barrier);
  if (threadIdx.x == 0)
    asm volatile(
        "mbarrier.init.shared.b64 [%0], 1;\n"
        "mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;\n"
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%2], [%3], %1, [%0];" ::
            "r"(at),
        "r"(4 * TILE), "r"(to), "l"(in + blockIdx.x * TILE)
        : "memory");
  __syncthreads();
  for (int is_done = 0; !is_done;) // NOLINT(bugprone-infinite-loop): the assembly sets it
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], 0; selp.b32 %0, 1, 0, p; }"
        : "=r"(is_done)
        : "r"(at)
        : "memory");
  for (int i = threadIdx.x; i < TILE; i += blockDim.x) out[blockIdx.x * TILE + i] = 2 * tile[i];
}

int main() {
  float *in, *out, ms;
  cudaMalloc(&in, N * sizeof(float));
  cudaMalloc(&out, N * sizeof(float));
  cudaMemset(in, 0, N * sizeof(float));
  cudaEvent_t start, stop;
  cudaEventCreate(&start), cudaEventCreate(&stop);
  cudaEventRecord(start);
  twice<<<N / TILE, 256>>>(in, out);
  cudaEventRecord(stop);
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(&ms, start, stop);
  printf("%g\n", 2e3 * N * sizeof(float) / ms);
  cudaFree(in), cudaFree(out);
}
