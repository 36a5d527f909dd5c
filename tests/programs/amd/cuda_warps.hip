// A right CUDA program's warp calls, as `--gpu real` builds them for AMD's cards. The expected
// values are worked out on the host, for warps of 32.
#include <hip/hip_runtime.h>

#include "cuda_warps.h"

#include "cuda_warp_names.h"

enum { THREADS = 128, RESULTS = 14 };
const unsigned ALL = 0xffffffff;

__host__ __device__ int value_of(int thread) { return thread * thread % 37 + thread / 32; }

__global__ void calls(unsigned *results) {
  __shared__ int row[THREADS];
  int t = threadIdx.x, lane = t % warpSize, v = value_of(t), sum = v;
  unsigned *out = results + t * RESULTS, parity = lane % 2 ? 0xaaaaaaaa : 0x55555555;
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_xor_sync(ALL, sum, offset);
  out[0] = sum;
  out[1] = __shfl_sync(ALL, v, 0);
  out[2] = __shfl_sync(ALL, v, lane + 1);
  out[3] = __shfl_up_sync(ALL, v, 3);
  out[4] = __shfl_down_sync(ALL, v, 3);
  out[5] = __shfl_down_sync(ALL, v, 2, 8);
  out[6] = __ballot_sync(ALL, v % 3 == 0);
  out[7] = __ballot_sync(parity, v % 3 == 0);
  out[8] = __any_sync(ALL, t == 40);
  out[9] = __all_sync(ALL, t != 70);
  out[10] = __match_any_sync(ALL, v % 5);
  out[11] = __reduce_max_sync(parity, v);
  out[12] = __activemask();
  row[t] = v;
  __syncwarp();
  out[13] = row[t ^ 31];
}

int main() {
  unsigned *results;
  static unsigned got[THREADS][RESULTS];
  if (hipMalloc(&results, sizeof got) != hipSuccess) return 1;
  calls<<<1, THREADS>>>(results);
  if (hipMemcpy(got, results, sizeof got, hipMemcpyDeviceToHost) != hipSuccess) return 1;
  int wrong = 0;
  for (int t = 0; t < THREADS; t++) {
    int lane = t % 32, first = t - lane;
    unsigned want[RESULTS] = {0};
    want[1] = value_of(first);
    want[2] = value_of(first + (lane + 1) % 32);
    want[3] = value_of(lane >= 3 ? t - 3 : t);
    want[4] = value_of(lane + 3 < 32 ? t + 3 : t);
    want[5] = value_of(lane % 8 + 2 < 8 ? t + 2 : t);
    want[8] = first == 32;
    want[9] = first != 64;
    want[12] = ALL;
    want[13] = value_of(t ^ 31);
    for (int other = 0; other < 32; other++) {
      unsigned v = value_of(first + other), is_alike = other % 2 == lane % 2;
      want[0] += v;
      want[6] |= (unsigned)(v % 3 == 0) << other;
      want[7] |= (unsigned)(v % 3 == 0 && is_alike) << other;
      want[10] |= (unsigned)(v % 5 == (unsigned)value_of(t) % 5) << other;
      if (is_alike && v > want[11]) want[11] = v;
    }
    for (int i = 0; i < RESULTS; i++)
      if (got[t][i] != want[i] && wrong++ < 5)
        printf("thread %d, result %d: %x, not %x\n", t, i, got[t][i], want[i]);
  }
  printf("%d wrong\n", wrong);
  return hipFree(results);
}
