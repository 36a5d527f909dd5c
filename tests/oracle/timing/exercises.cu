// Kernels of many kinds, as students write them. Constants of the time model are set from these.
#include <cuda_fp16.h>

#include "timing.h"

constexpr int N = 1 << 24;
__device__ int row_id() { return blockIdx.y * blockDim.y + threadIdx.y; }

__global__ void softmax_by_thread(const float *in, float *out, int width) {
  const float *row = in + gid() * width;
  float top = -1e30f, total = 0;
  for (int i = 0; i < width; i++) top = fmaxf(top, row[i]);
  for (int i = 0; i < width; i++) total += expf(row[i] - top);
  for (int i = 0; i < width; i++) out[gid() * width + i] = expf(row[i] - top) / total;
}
__global__ void softmax_by_warp(const float *in, float *out, int width) {
  int first = gid() / 32 * width, lane = threadIdx.x % 32;
  float top = -1e30f, total = 0;
  for (int i = lane; i < width; i += 32) top = fmaxf(top, in[first + i]);
  for (int step = 16; step; step /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, step));
  for (int i = lane; i < width; i += 32) total += expf(in[first + i] - top);
  for (int step = 16; step; step /= 2) total += __shfl_xor_sync(~0u, total, step);
  for (int i = lane; i < width; i += 32) out[first + i] = expf(in[first + i] - top) / total;
}
__global__ void matvec(const float *m, const float *x, float *y, int width) {
  float total = 0;
  for (int i = 0; i < width; i++) total += m[gid() * width + i] * x[i];
  y[gid()] = total;
}
__global__ void matvec_in_memory(const float *m, const float *x, float *y, int width) {
  y[gid()] = 0;
  for (int i = 0; i < width; i++) y[gid()] += m[i * gridDim.x * blockDim.x + gid()] * x[i];
}
template <int TILE> __global__ void gemm(const float *a, const float *b, float *c, int n) {
  __shared__ float left[8][16 * TILE], right[8][16 * TILE];
  int tx = threadIdx.x % 16, ty = threadIdx.x / 16;
  int top = blockIdx.y * 16 * TILE, first = blockIdx.x * 16 * TILE;
  float sums[TILE][TILE] = {};
  for (int k0 = 0; k0 < n; k0 += 8) {
    for (int e = threadIdx.x; e < 8 * 16 * TILE; e += 256) {
      left[e % 8][e / 8] = a[(top + e / 8) * n + k0 + e % 8];
      right[e / (16 * TILE)][e % (16 * TILE)] = b[(k0 + e / (16 * TILE)) * n + first + e % (16 * TILE)];
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 8; k++)
#pragma unroll
      for (int i = 0; i < TILE; i++)
#pragma unroll
        for (int j = 0; j < TILE; j++) sums[i][j] += left[k][ty * TILE + i] * right[k][tx * TILE + j];
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < TILE; i++)
#pragma unroll
    for (int j = 0; j < TILE; j++) c[(top + ty * TILE + i) * n + first + tx * TILE + j] = sums[i][j];
}
__global__ void heat_cube(const float *in, float *out, int side) {
  int x = gid(), y = row_id(), z = blockIdx.z, plane = side * side, at = z * plane + y * side + x;
  if (x && y && z && x < side - 1 && y < side - 1 && z < side - 1)
    out[at] = 0.4f * in[at] + 0.1f * (in[at - 1] + in[at + 1] + in[at - side] + in[at + side] +
                                      in[at - plane] + in[at + plane]);
}
__global__ void sobel(const unsigned char *in, unsigned char *out, int side) {
  int x = gid(), y = row_id();
  if (!x || !y || x == side - 1 || y == side - 1) return;
  const unsigned char *p = in + y * side + x;
  float gx = p[1 - side] + 2 * p[1] + p[1 + side] - p[-1 - side] - 2 * p[-1] - p[side - 1];
  float gy = p[side - 1] + 2 * p[side] + p[side + 1] - p[-1 - side] - 2 * p[-side] - p[1 - side];
  out[y * side + x] = fminf(sqrtf(gx * gx + gy * gy), 255);
}
__global__ void sort_pieces(const float *in, float *out, int length) {
  float own[32];
  for (int i = 0; i < length; i++) {
    float key = in[gid() * length + i];
    int j = i;
    for (; j > 0 && own[j - 1] > key; j--) own[j] = own[j - 1];
    own[j] = key;
  }
  for (int i = 0; i < length; i++) out[gid() * length + i] = own[i];
}
__global__ void merge_runs(const float *in, float *out, int run) {
  int i = gid() * 2 * run, middle = i + run, j = middle, end = middle + run;
  for (int k = i; k < end; k++) out[k] = j == end || (i < middle && in[i] <= in[j]) ? in[i++] : in[j++];
}
__global__ void count_bytes_in_chunks(const unsigned char *text, int *bins, int each) {
  __shared__ int own[256];
  own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < each; i++) atomicAdd(&own[text[gid() * each + i]], 1);
  __syncthreads();
  atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
__global__ void forces_in_tiles(const double *x, const double *y, double *out, int n) {
  __shared__ double xs[128], ys[128];
  double fx = 0, fy = 0, mx = x[gid()], my = y[gid()];
  for (int first = 0; first < n; first += 128) {
    xs[threadIdx.x] = x[first + threadIdx.x], ys[threadIdx.x] = y[first + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < 128; j++) {
      double dx = xs[j] - mx, dy = ys[j] - my, d = sqrt(dx * dx + dy * dy + 0.01);
      fx += dx / (d * d * d), fy += dy / (d * d * d);
    }
    __syncthreads();
  }
  out[gid()] = fx + fy;
}
__global__ void fourier(const float *in, float2 *out, int n) {
  float2 total = {};
  for (int j = 0; j < n; j++) {
    float angle = -6.2831853f * (gid() * j % n) / n;
    total.x += in[j] * cosf(angle), total.y += in[j] * sinf(angle);
  }
  out[gid()] = total;
}
__global__ void gelu_halves(const __half2 *in, __half2 *out) {
  float2 x = __half22float2(in[gid()]);
  out[gid()] = __floats2half2_rn(x.x * (0.5f + 0.5f * tanhf(0.8f * x.x)), x.y * (0.5f + 0.5f * tanhf(0.8f * x.y)));
}
__global__ void relax_paths(float *d, int n, int k) {
  float through = d[row_id() * n + k] + d[k * n + gid()];
  if (through < d[row_id() * n + gid()]) d[row_id() * n + gid()] = through;
}
__global__ void keep_small(const float *in, float *out, int *count, float limit) {
  if (in[gid()] < limit) out[atomicAdd(count, 1) % (1 << 20)] = in[gid()];
}
__global__ void find_word(const unsigned char *text, const unsigned char *word, int length, int *hits) {
  int i = 0;
  while (i < length && (text[gid() + i] & 3) == (word[i] & 3)) i++;
  if (i == length) atomicAdd(hits, 1);
}
__global__ void largest(const float *in, float *out, int n) {
  __shared__ float part[512];
  float top = 0;
  for (int i = gid(); i < n; i += gridDim.x * blockDim.x) top = fmaxf(top, in[i]);
  part[threadIdx.x] = top;
  for (int step = 256; step; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) part[threadIdx.x] = fmaxf(part[threadIdx.x], part[threadIdx.x + step]);
  }
  if (!threadIdx.x) out[blockIdx.x] = part[0];
}
__global__ void pool(const float *in, float *out, int side) {
  float top = 0;
  for (int y = 0; y < 4; y++)
    for (int x = 0; x < 4; x++) top = fmaxf(top, in[(4 * row_id() + y) * side + 4 * gid() + x]);
  out[row_id() * side / 4 + gid()] = top;
}
__global__ void convolve_channels(const float *in, const float *weights, float *out, int side, int channels, int taps) {
  float total = 0;
  for (int c = 0; c < channels; c++)
    for (int y = 0; y < taps; y++)
      for (int x = 0; x < taps; x++)
        total += in[(c * side + row_id() + y) * side + gid() + x] *
                 weights[((blockIdx.z * channels + c) * taps + y) * taps + x];
  out[(blockIdx.z * side + row_id()) * side + gid()] = total;
}
__global__ void power_modulo(unsigned long long *out, unsigned long long modulus) {
  unsigned long long result = 1, base = gid() + 2;
  for (unsigned e = 0xfffffffb; e; e /= 2, base = base * base % modulus)
    if (e & 1) result = result * base % modulus;
  out[gid()] = result;
}
__global__ void look_up_rows(const float *table, float *out, int rows) {
  out[gid()] = table[scramble(gid() / 64) % rows * 64 + gid() % 64];
}
__global__ void pendulums(float *out, int steps) {
  float angle = gid() * 1e-5f, speed = 0;
  for (int i = 0; i < steps; i++) speed -= 0.01f * sinf(angle), angle += 0.01f * speed;
  out[gid()] = angle;
}
__global__ void ramp(double *out) { out[gid()] = scramble(gid()) / 4294967296.0; }

static dim3 tiles(int side, int depth = 1) { return dim3(side / 16, side / 16, depth); }

int main(int argc, char **argv) {
  start_timing(argc, argv);
  float *a = random_floats(N), *b = random_floats(N), *c = random_floats(N);
  auto *text = (unsigned char *)a;
  const dim3 tile(16, 16);
  for (int width : {64, 1024}) {
    int rows = (1 << 23) / width;
    by_events("softmax", "thread_" + to_string(width), [&] { softmax_by_thread<<<rows / 128, 128>>>(a, c, width); });
    by_events("softmax", "warp_" + to_string(width), [&] { softmax_by_warp<<<rows / 4, 128>>>(a, c, width); });
  }
  for (int width : {100, 4096})
    by_events("matvec", to_string(width), [&] { matvec<<<N / width / 256, 256>>>(a, b, c, width); });
  by_events("matvec", "in_memory", [&] { matvec_in_memory<<<16, 256>>>(a, b, c, 1024); });
  by_events("gemm", "2", [&] { gemm<2><<<dim3(32, 32), 256>>>(a, b, c, 1024); });
  by_events("gemm", "4", [&] { gemm<4><<<dim3(16, 16), 256>>>(a, b, c, 1024); });
  by_events("gemm", "8", [&] { gemm<8><<<dim3(8, 8), 256>>>(a, b, c, 1024); });
  by_events("heat", "256", [&] { heat_cube<<<tiles(256, 256), tile>>>(a, c, 256); });
  by_events("sobel", "4096", [&] { sobel<<<tiles(4096), tile>>>(text, (unsigned char *)c, 4096); });
  by_events("sort", "24", [&] { sort_pieces<<<512, 256>>>(a, c, 24); });
  for (int run : {8, 512})
    by_events("merge", to_string(run), [&] { merge_runs<<<(1 << 21) / run / 128, 128>>>(a, c, run); });
  by_events("bytes", "256_each", [&] { count_bytes_in_chunks<<<256, 256>>>(text, (int *)c, 256); });
  by_events("fourier", "4096", [&] { fourier<<<32, 128>>>(a, (float2 *)c, 4096); });
  by_events("gelu", "2^23", [&] { gelu_halves<<<32768, 256>>>((__half2 *)a, (__half2 *)c); });
  by_events("paths", "20_of_2048", [&] {
    for (int k = 0; k < 20; k++) relax_paths<<<tiles(2048), tile>>>(b, 2048, k);
  });
  by_events("keep", "a_tenth", [&] { cudaMemset(b, 0, 4), keep_small<<<32768, 256>>>(a, c, (int *)b, 0.1f); });
  by_events("find", "8", [&] { find_word<<<65536, 256>>>(text, text + 64, 8, (int *)c); });
  for (int blocks : {32, 1024})
    by_events("largest", to_string(blocks), [&] { largest<<<blocks, 512>>>(a, c, N); });
  by_events("pool", "4096", [&] { pool<<<tiles(1024), tile>>>(a, c, 4096); });
  by_events("channels", "16", [&] { convolve_channels<<<tiles(128, 16), tile>>>(a, b, c, 128, 16, 3); });
  by_events("power", "2^18", [&] { power_modulo<<<1024, 256>>>((unsigned long long *)c, 4294967291); });
  by_events("rows", "2^23", [&] { look_up_rows<<<32768, 256>>>(a, c, N / 64); });
  by_events("pendulums", "2^17", [&] { pendulums<<<512, 256>>>(c, 200); });
  ramp<<<64, 256>>>((double *)a);
  by_events("forces", "4096", [&] { forces_in_tiles<<<32, 128>>>((double *)a, (double *)a + 4096, (double *)c, 4096); });
  cudaFree(a), cudaFree(b), cudaFree(c);
  return finish_timing();
}
