// A tile as large as the registers can hold: 48 elements for each thread.
//
// While a block looks back it moves no data, and that wait is about as long for any size of tile.
// So there should be few waits, with many bytes on order between them.
// NEEDS: sm_70 for warps of 32 lanes that may wait for another block
#include "checked.h"
#include <cuda_runtime.h>
#include <limits.h>

#define WARP 32
#define THREADS 1024
#define LOADS 12 // int4s for each thread
#define TILE (4 * LOADS * THREADS)

// What a tile has told the others. The kind and the sum share one word, which is written and read
// whole, so a reader never sees one without the other and no fence is needed.
typedef unsigned long long Notice;
enum Kind { NOTHING_YET, OWN_SUM, SUM_SO_FAR };
__device__ Notice notice(Kind kind, int sum) { return (Notice)kind << 32 | (unsigned)sum; }

// The count of tiles taken, and then a notice for each tile. Only one scan may use it at a time.
__device__ Notice board[1 + (INT_MAX / TILE + 1)];

// The sum of `value` over this lane and those below it.
__device__ int warp_scan(int value) {
  int lane = threadIdx.x % WARP;
  for (int reach = 1; reach < WARP; reach *= 2) {
    int below = __shfl_up_sync(0xffffffff, value, reach);
    if (lane >= reach) value += below;
  }
  return value;
}

// Elements i to i + 3, with zeros past the end.
__device__ int4 load_four(const int *in, int i, int n) {
  if (i <= n - 4) return *(const int4 *)&in[i];
  return make_int4(i < n ? in[i] : 0, i + 1 < n ? in[i + 1] : 0, i + 2 < n ? in[i + 2] : 0, 0);
}

// Stores the running totals of `v`, which start from `before`.
__device__ void store_four(int *out, int i, int n, int4 v, int before) {
  v.x += before, v.y += v.x, v.z += v.y, v.w += v.z;
  if (i <= n - 4) {
    *(int4 *)&out[i] = v;
    return;
  }
  if (i < n) out[i] = v.x;
  if (i + 1 < n) out[i + 1] = v.y;
  if (i + 2 < n) out[i + 2] = v.z;
}

__device__ int sum_four(int4 v) { return v.x + v.y + v.z + v.w; }

// A whole warp calls this. It reads 32 earlier notices at a time, back to the nearest SUM_SO_FAR.
__device__ int sum_before_tile(int tile, int own_sum) {
  volatile Notice *notices = board + 1;
  int lane = threadIdx.x % WARP, sum = 0;
  if (lane == 0) notices[tile] = notice(OWN_SUM, own_sum);
  unsigned complete = 0;
  for (int earlier = tile - 1 - lane; !complete; earlier -= WARP) {
    Notice seen;
    do seen = earlier >= 0 ? notices[earlier] : notice(SUM_SO_FAR, 0);
    while (__any_sync(0xffffffff, seen >> 32 == NOTHING_YET));
    complete = __ballot_sync(0xffffffff, seen >> 32 == SUM_SO_FAR);
    int last_lane = complete ? __ffs(complete) - 1 : WARP - 1;
    sum += __shfl_sync(0xffffffff, warp_scan((int)seen), last_lane);
  }
  if (lane == 0) notices[tile] = notice(SUM_SO_FAR, sum + own_sum);
  return sum;
}

// Tiles go out in the order that blocks start, so a block waits only for blocks that are running.
__device__ int take_tile() {
  __shared__ int tile;
  if (threadIdx.x == 0) tile = (int)atomicAdd(&board[0], 1);
  __syncthreads();
  return tile;
}

// The sum of all the elements before this warp's. Only the last lane's `warp_sum` is used.
__device__ int sum_before_warp(int tile, int warp_sum) {
  __shared__ int sums[THREADS / WARP];
  int t = threadIdx.x;
  if (t % WARP == WARP - 1) sums[t / WARP] = warp_sum;
  __syncthreads();
  if (t < WARP) {
    int own = t < THREADS / WARP ? sums[t] : 0, running = warp_scan(own);
    int before = sum_before_tile(tile, __shfl_sync(0xffffffff, running, WARP - 1));
    if (t < THREADS / WARP) sums[t] = before + running - own;
  }
  __syncthreads();
  return sums[t / WARP];
}

// A warp has LOADS rows of 32 int4s, one after the other, so that each of its loads is coalesced.
__device__ __forceinline__ void scan_tile(const int *in, int *out, int n, int tile) {
  int first = 4 * (threadIdx.x / WARP * WARP * LOADS + threadIdx.x % WARP), sum = 0;
  int4 v[LOADS];
#pragma unroll
  for (int k = 0; k < LOADS; k++) v[k] = load_four(in, first + 4 * WARP * k, n);
#pragma unroll
  for (int k = 0; k < LOADS; k++) sum += sum_four(v[k]);
  int before = sum_before_warp(tile, warp_scan(sum));
#pragma unroll
  for (int k = 0; k < LOADS; k++) {
    int running = warp_scan(sum_four(v[k]));
    store_four(out, first + 4 * WARP * k, n, v[k], before + running - sum_four(v[k]));
    before += __shfl_sync(0xffffffff, running, WARP - 1);
  }
}

__global__ void __launch_bounds__(THREADS) scan_tiles(const int *in, int *out, int n) {
  int tile = take_tile(), start = tile * TILE;
  // Given a constant size, the compiler drops the guards, which would hold each load up.
  if (n - start >= TILE)
    scan_tile(in + start, out + start, TILE, tile);
  else
    scan_tile(in + start, out + start, n - start, tile);
}

void scan(const int *in, int *out, int n) {
  int tiles = (n - 1) / TILE + 1;
  void *address;
  CHECK(cudaGetSymbolAddress(&address, board));
  CHECK(cudaMemset(address, 0, (1 + tiles) * sizeof(Notice)));
  scan_tiles<<<tiles, THREADS>>>(in, out, n);
  CHECK(cudaGetLastError());
}
