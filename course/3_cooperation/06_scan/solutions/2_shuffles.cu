// Scan in registers: four elements within each thread, and then the threads' sums by shuffles.
//
// A block's 16 barriers become one, for four times the elements. The totals live in a __device__
// array, which saves allocating them, but lets only one scan run at a time.
// An int4 must lie at a multiple of 16 bytes, as the start of every allocation does.
#include "checked.h"
#include <cuda_runtime.h>

#define THREADS 256
#define TILE (4 * THREADS)

// Room for the totals of every level: 2^21, 2^11 and 2 of them at the most, and the last one's own.
__device__ int4 all_totals[(1 << 19) + (1 << 10)];

// The sum of `value` over this lane and those below it.
__device__ int warp_scan(int value) {
  int lane = threadIdx.x % warpSize;
  for (int reach = 1; reach < warpSize; reach *= 2) {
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

__global__ void scan_tiles(const int *in, int *out, int n, int *totals) {
  __shared__ int warp_totals[THREADS / 32];
  int t = threadIdx.x, warp = t / warpSize, i = blockIdx.x * TILE + 4 * t;
  int4 v = load_four(in, i, n);
  int running = warp_scan(sum_four(v));
  if (t % warpSize == warpSize - 1) warp_totals[warp] = running;
  __syncthreads();

  for (int w = 0; w < warp; w++) running += warp_totals[w];
  store_four(out, i, n, v, running - sum_four(v));
  if (t == THREADS - 1) totals[blockIdx.x] = running;
}

// Block b serves tile b + 1, as tile 0 has nothing before it.
__global__ void add_offsets(int *out, int n, const int *scanned_totals) {
  int start = (blockIdx.x + 1) * TILE + threadIdx.x, offset = scanned_totals[blockIdx.x];
  int loaded[4];
  for (int k = 0; k < 4; k++) loaded[k] = start + k * THREADS < n ? out[start + k * THREADS] : 0;
  for (int k = 0; k < 4; k++)
    if (start + k * THREADS < n) out[start + k * THREADS] = loaded[k] + offset;
}

static void scan_level(const int *in, int *out, int n, int4 *room) {
  int tiles = (n - 1) / TILE + 1, *totals = (int *)room;
  scan_tiles<<<tiles, THREADS>>>(in, out, n, totals);
  if (tiles == 1) return;
  scan_level(totals, totals, tiles, room + (tiles + 3) / 4);
  add_offsets<<<tiles - 1, THREADS>>>(out, n, totals);
}

void scan(const int *in, int *out, int n) {
  void *room;
  CHECK(cudaGetSymbolAddress(&room, all_totals));
  scan_level(in, out, n, (int4 *)room);
  CHECK(cudaGetLastError());
}
