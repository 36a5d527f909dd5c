// A last set of kernels. They test the time model, and no constant is set from them.
#include "timing.h"

constexpr int N = 1 << 24;
__device__ int row_id() { return blockIdx.y * blockDim.y + threadIdx.y; }

__global__ void count_above(const float *in, int *count, int each) {
  int own = 0;
  for (int i = 0; i < each; i++) own += in[gid() * each + i] > 0.5f;
  atomicAdd(count, own);
}
__global__ void copy_rows(const double *in, double *out, int width) {
  for (int i = 0; i < width; i++) out[gid() * width + i] = in[gid() * width + i];
}
__global__ void smooth_rows(const float *in, float *out, int width) {
  for (int i = gid() * width + 1; i < (gid() + 1) * width - 1; i++) out[i] = (in[i - 1] + in[i] + in[i + 1]) / 3;
}
__global__ void smooth_columns(const float *in, float *out, int side) {
  for (int i = side + gid(); i < side * (side - 1); i += side) out[i] = (in[i - side] + in[i] + in[i + side]) / 3;
}
__global__ void rotate_letters(unsigned char *text, int each) {
  for (int i = gid() * each; i < (gid() + 1) * each; i++) text[i] = text[i] * 5 + 13;
}
__global__ void distances(const float *points, const float *query, float *out, int features) {
  float total = 0;
  for (int f = 0; f < features; f++) {
    float gap = points[gid() * features + f] - query[f];
    total += gap * gap;
  }
  out[gid()] = sqrtf(total);
}
__global__ void draw_numbers(unsigned *out, int each) {
  unsigned state = scramble(gid());
  for (int i = 0; i < each; i++) out[gid() * each + i] = state = state * 1664525 + 1013904223;
}
__global__ void outer_product(const float *a, const float *b, float *c, int n) { c[row_id() * n + gid()] = a[row_id()] * b[gid()]; }
__global__ void add_bias(float *x, const float *bias, int width) { x[gid()] = fmaxf(0.5f * x[gid()] + bias[gid() % width], 0); }
__global__ void split_colours(const unsigned char *rgb, float *planes, int pixels) {
  for (int c = 0; c < 3; c++) planes[c * pixels + gid()] = rgb[3 * gid() + c] / 255.0f;
}
__global__ void gamma_curve(const float *in, float *out) { out[gid()] = powf(in[gid()], 2.2f); }
__global__ void bilateral(const float *in, float *out, int side) {
  float centre = in[(row_id() + 2) * side + gid() + 2], total = 0, weights = 0;
  for (int y = 0; y < 5; y++)
    for (int x = 0; x < 5; x++) {
      float value = in[(row_id() + y) * side + gid() + x], weight = expf(-(value - centre) * (value - centre));
      total += weight * value, weights += weight;
    }
  out[row_id() * side + gid()] = total / weights;
}
__global__ void correlate(const float *in, const float *taps, float *out, int count) {
  float total = 0;
  for (int i = 0; i < count; i++) total += in[gid() + i] * taps[i];
  out[gid()] = total;
}
__global__ void transpose_by_eights(const float *in, float *out, int side) {
  __shared__ float tile[32][33];
  for (int y = threadIdx.y; y < 32; y += 8) tile[y][threadIdx.x] = in[(blockIdx.y * 32 + y) * side + gid()];
  __syncthreads();
  for (int y = threadIdx.y; y < 32; y += 8) out[(blockIdx.x * 32 + y) * side + blockIdx.y * 32 + threadIdx.x] = tile[threadIdx.x][y];
}
__global__ void product_by_row(const float *a, const float *b, float *c, int n) {
  for (int column = 0; column < n; column++) {
    float total = 0;
    for (int k = 0; k < n; k++) total += a[gid() * n + k] * b[k * n + column];
    c[gid() * n + column] = total;
  }
}
__global__ void product_in_place(const float *a, const float *b, float *c, int n) {
  c[row_id() * n + gid()] = 0;
  for (int k = 0; k < n; k++) c[row_id() * n + gid()] += a[row_id() * n + k] * b[k * n + gid()];
}
__global__ void halve(float *data, int half) { data[gid()] = (data[gid()] + data[gid() + half]) / 2; }
__global__ void add_earlier(const float *in, float *out, int gap) { out[gid()] = in[gid()] + (gid() >= gap ? in[gid() - gap] : 0); }
__global__ void sum_by_warps(const float4 *in, float *total, int n) {
  float own = 0;
  for (int i = gid(); i < n; i += gridDim.x * blockDim.x) own += in[i].x + in[i].y + in[i].z + in[i].w;
  for (int step = 16; step; step /= 2) own += __shfl_down_sync(~0u, own, step);
  if (threadIdx.x % 32 == 0) atomicAdd(total, own);
}
__global__ void largest_in_bin(const float *in, int *bins, int count) { atomicMax(&bins[int(in[gid()] * count)], gid()); }
__global__ void follow_links(const float *next, float *out, int n) {
  int at = gid();
  for (int hop = 0; hop < 8; hop++) at = next[at] * n;
  out[gid()] = at;
}
__global__ void trapezoids(double *out, int each) {
  double total = 0;
  for (int i = 0; i < each; i++) total += exp(-1e-7 * (gid() * each + i)) * sin(1e-6 * i);
  out[gid()] = total;
}
__global__ void newton(const float *in, float *out) {
  float x = 1;
  for (int i = 0; i < 20; i++) x = 0.5f * (x + in[gid()] / x);
  out[gid()] = x;
}
__global__ void differing_bits(const uint4 *codes, int *out, int count) {
  uint4 own = codes[gid()];
  int least = 128;
  for (int i = 0; i < count; i++)
    least = min(least, __popc(own.x ^ codes[i].x) + __popc(own.y ^ codes[i].y) + __popc(own.z ^ codes[i].z) + __popc(own.w ^ codes[i].w));
  out[gid()] = least;
}
__global__ void trace_spheres(const float4 *spheres, float *out, int count, int side) {
  float nearest = 0;
  for (int i = 0; i < count; i++) {
    float dx = float(gid()) / side - spheres[i].x, dy = float(row_id()) / side - spheres[i].y, r = spheres[i].w / 8;
    if (dx * dx + dy * dy < r * r) nearest = fmaxf(nearest, spheres[i].z + sqrtf(r * r - dx * dx - dy * dy));
  }
  out[row_id() * side + gid()] = nearest;
}

static dim3 tiles(int side) { return dim3(side / 16, side / 16); }

int main(int argc, char **argv) {
  start_timing(argc, argv);
  float *a = random_floats(N), *b = random_floats(N), *c = random_floats(N);
  const dim3 tile(16, 16);
  for (int each : {20, 512})
    by_events("count", to_string(each), [&] { count_above<<<N / each / 256, 256>>>(a, (int *)c, each); });
  for (int width : {12, 2048})
    by_events("copy", to_string(width), [&] { copy_rows<<<N / 4 / width / 64, 64>>>((double *)a, (double *)c, width); });
  by_events("smooth", "rows", [&] { smooth_rows<<<24, 128>>>(a, c, 3072); });
  by_events("smooth", "columns", [&] { smooth_columns<<<24, 128>>>(a, c, 3072); });
  by_events("letters", "100", [&] { rotate_letters<<<1024, 256>>>((unsigned char *)c, 100); });
  for (int features : {3, 128})
    by_events("distances", to_string(features), [&] { distances<<<N / features / 256, 256>>>(a, b, c, features); });
  by_events("draw", "100", [&] { draw_numbers<<<400, 256>>>((unsigned *)c, 100); });
  by_events("outer", "4096", [&] { outer_product<<<tiles(4096), tile>>>(a, b, c, 4096); });
  by_events("bias", "2^24", [&] { add_bias<<<N / 256, 256>>>(c, a, 1000); });
  by_events("colours", "2^22", [&] { split_colours<<<16384, 256>>>((unsigned char *)a, c, 1 << 22); });
  by_events("gamma", "2^23", [&] { gamma_curve<<<32768, 256>>>(a, c); });
  by_events("bilateral", "2048", [&] { bilateral<<<tiles(2048), tile>>>(a, c, 2048); });
  by_events("correlate", "256", [&] { correlate<<<4096, 256>>>(a, b, c, 256); });
  by_events("transpose", "4096", [&] { transpose_by_eights<<<dim3(128, 128), dim3(32, 8)>>>(a, c, 4096); });
  by_events("product", "by_row", [&] { product_by_row<<<4, 64>>>(a, b, c, 256); });
  by_events("product", "in_place", [&] { product_in_place<<<tiles(512), tile>>>(a, b, c, 512); });
  by_events("scan", "2^22", [&] {
    for (int gap = 1; gap < 1 << 22; gap *= 4) add_earlier<<<16384, 256>>>(a, c, gap);
  });
  by_events("halve", "2^24", [&] {
    for (int half = N / 2; half >= 256; half /= 2) halve<<<half / 256, 256>>>(c, half);
  });
  for (int blocks : {16, 8192})
    by_events("sum", to_string(blocks), [&] { sum_by_warps<<<blocks, 256>>>((float4 *)a, c, N / 4); });
  by_events("bins", "4096", [&] { largest_in_bin<<<8192, 256>>>(a, (int *)c, 4096); });
  by_events("links", "2^20", [&] { follow_links<<<4096, 256>>>(a, c, N); });
  by_events("trapezoids", "2^23", [&] { trapezoids<<<512, 256>>>((double *)c, 64); });
  by_events("newton", "2^22", [&] { newton<<<16384, 256>>>(a, c); });
  by_events("bits", "256", [&] { differing_bits<<<1024, 256>>>((uint4 *)a, (int *)c, 256); });
  by_events("spheres", "1024", [&] { trace_spheres<<<tiles(1024), tile>>>((float4 *)a, c, 100, 1024); });
  cudaFree(a), cudaFree(b), cudaFree(c);
  return finish_timing();
}
