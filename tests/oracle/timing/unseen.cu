// More kernels as students write them. They test the time model, and no constant is set from them.
#include "timing.h"

constexpr int N = 1 << 24;
__device__ int row_id() { return blockIdx.y * blockDim.y + threadIdx.y; }

__global__ void normalize_rows(const float *in, float *out, int width) {
  const float *row = in + gid() * width;
  float mean = 0, spread = 0;
  for (int i = 0; i < width; i++) mean += row[i] / width;
  for (int i = 0; i < width; i++) spread += (row[i] - mean) * (row[i] - mean);
  for (int i = 0; i < width; i++) out[gid() * width + i] = (row[i] - mean) * rsqrtf(spread / width);
}
__global__ void normalize_by_block(const float *in, float *out, int width) {
  __shared__ float part[128];
  float squares = 0;
  for (int i = threadIdx.x; i < width; i += 128) squares += in[blockIdx.x * width + i] * in[blockIdx.x * width + i];
  part[threadIdx.x] = squares;
  __syncthreads();
  for (int step = 64; step; step /= 2) {
    if (threadIdx.x < step) part[threadIdx.x] += part[threadIdx.x + step];
    __syncthreads();
  }
  for (int i = threadIdx.x; i < width; i += 128) out[blockIdx.x * width + i] = in[blockIdx.x * width + i] * rsqrtf(part[0]);
}
__global__ void running_sums(const float *in, float *out, int each) {
  float total = 0;
  for (int i = gid() * each; i < (gid() + 1) * each; i++) out[i] = total += in[i];
}
__global__ void saxpy_in_chunks(const float *x, float *y, int n) {
  int each = n / (gridDim.x * blockDim.x);
  for (int i = gid() * each; i < (gid() + 1) * each; i++) y[i] = 0.5f * x[i] + 0.25f * y[i];
}
__global__ void place_of_largest(const float *in, int *out, int each) {
  int best = gid() * each;
  for (int i = best + 1; i < (gid() + 1) * each; i++)
    if (in[i] > in[best]) best = i;
  out[gid()] = best;
}
__global__ void checksums(const unsigned char *text, unsigned *out, int each) {
  unsigned sum = 2166136261;
  for (int i = 0; i < each; i++) sum = (sum ^ text[gid() * each + i]) * 16777619;
  out[gid()] = sum;
}
__global__ void reverse(const int *in, int *out, int n) { out[n - 1 - gid()] = in[gid()]; }
__global__ void triad(const double *a, const double *b, double *c, int n) {
  for (int i = gid(); i < n; i += gridDim.x * blockDim.x) c[i] = a[i] + 3 * b[i];
}
__global__ void interleave(const float *left, const float *right, float *out) {
  out[2 * gid()] = left[gid()], out[2 * gid() + 1] = right[gid()];
}
__global__ void quarter_turn(const uchar4 *in, uchar4 *out, int side) {
  out[gid() * side + side - 1 - row_id()] = in[row_id() * side + gid()];
}
__global__ void enlarge(const float *in, float *out, int side) {
  float x = gid() * 0.4f, y = row_id() * 0.4f, across = x - (int)x, down = y - (int)y;
  const float *p = in + (int)y * side + (int)x;
  out[row_id() * side + gid()] = (p[0] * (1 - across) + p[1] * across) * (1 - down) +
                                 (p[side] * (1 - across) + p[side + 1] * across) * down;
}
__global__ void median_of_nine(const float *in, float *out, int side) {
  float v[9];
  for (int i = 0; i < 9; i++) v[i] = in[(row_id() + i / 3) * side + gid() + i % 3];
  for (int i = 0; i < 5; i++)
    for (int j = i + 1; j < 9; j++) {
      float low = fminf(v[i], v[j]);
      v[j] = fmaxf(v[i], v[j]), v[i] = low;
    }
  out[row_id() * side + gid()] = v[4];
}
__global__ void blur_from_tile(const float *in, float *out, int side) {
  __shared__ float tile[20][20];
  for (int e = threadIdx.y * 16 + threadIdx.x; e < 400; e += 256)
    tile[e / 20][e % 20] = in[(blockIdx.y * 16 + e / 20) * side + blockIdx.x * 16 + e % 20];
  __syncthreads();
  float total = 0;
  for (int y = 0; y < 5; y++)
    for (int x = 0; x < 5; x++) total += tile[threadIdx.y + y][threadIdx.x + x];
  out[row_id() * side + gid()] = total / 25;
}
__global__ void wave_by_column(const float *now, const float *before, float *next, int side) {
  for (int z = 2; z < side - 2; z++) {
    int at = (z * side + row_id()) * side + gid(), plane = side * side;
    next[at] = 2 * now[at] - before[at] + 0.1f * (now[at - 1] + now[at + 1] + now[at - side] + now[at + side] +
                                                  now[at - plane] + now[at + plane] - 6 * now[at]);
  }
}
__global__ void times_transpose(const float *a, const float *b, float *c, int n) {
  float total = 0;
  for (int k = 0; k < n; k++) total += a[row_id() * n + k] * b[gid() * n + k];
  c[row_id() * n + gid()] = total;
}
template <int ROWS> __global__ void product_by_strips(const float *a, const float *b, float *c, int n) {
  __shared__ float strip[ROWS][32];
  float sums[ROWS] = {};
  for (int k0 = 0; k0 < n; k0 += 32) {
    for (int e = threadIdx.x; e < ROWS * 32; e += blockDim.x)
      strip[e / 32][e % 32] = a[(blockIdx.y * ROWS + e / 32) * n + k0 + e % 32];
    __syncthreads();
    for (int k = 0; k < 32; k++) {
      float right = b[(k0 + k) * n + gid()];
#pragma unroll
      for (int r = 0; r < ROWS; r++) sums[r] += strip[r][k] * right;
    }
    __syncthreads();
  }
#pragma unroll
  for (int r = 0; r < ROWS; r++) c[(blockIdx.y * ROWS + r) * n + gid()] = sums[r];
}
__global__ void product_of_doubles(const double *a, const double *b, double *c, int n) {
  __shared__ double left[16][16], right[16][16];
  double total = 0;
  for (int k0 = 0; k0 < n; k0 += 16) {
    left[threadIdx.y][threadIdx.x] = a[row_id() * n + k0 + threadIdx.x];
    right[threadIdx.y][threadIdx.x] = b[(k0 + threadIdx.y) * n + gid()];
    __syncthreads();
    for (int k = 0; k < 16; k++) total += left[threadIdx.y][k] * right[k][threadIdx.x];
    __syncthreads();
  }
  c[row_id() * n + gid()] = total;
}
__global__ void small_products(const float *a, const float *b, float *c) {
  float left[16], right[16];
  for (int i = 0; i < 16; i++) left[i] = a[gid() * 16 + i], right[i] = b[gid() * 16 + i];
  for (int i = 0; i < 16; i++) {
    float total = 0;
    for (int k = 0; k < 4; k++) total += left[i / 4 * 4 + k] * right[k * 4 + i % 4];
    c[gid() * 16 + i] = total;
  }
}
__global__ void banded_product(const float *values, const float *x, float *y, int rows, int band) {
  float total = 0;
  for (int j = 0; j < band; j++) total += values[j * rows + gid()] * x[(gid() + j * j) % rows];
  y[gid()] = total;
}
__global__ void spread_rank(const float *rank, float *next, int nodes) {
  for (int e = 0; e < 8; e++) atomicAdd(&next[scramble(gid() * 8 + e) % nodes], rank[gid()] / 8);
}
__global__ void shuffle_cards(const float *in, float *out, int n) { out[gid() * 40503u % n] = in[gid()]; }
__global__ void rank_sort(const float *in, float *out, int n) {
  int place = 0;
  for (int j = 0; j < n; j++) place += in[j] < in[gid()] || (in[j] == in[gid()] && j < gid());
  out[place] = in[gid()];
}
__global__ void sort_blocks(const float *in, float *out) {
  __shared__ float keys[512];
  int t = threadIdx.x;
  keys[t] = in[gid()];
  for (int span = 2; span <= 512; span *= 2)
    for (int gap = span / 2; gap; gap /= 2) {
      __syncthreads();
      if ((t ^ gap) > t && (keys[t] > keys[t ^ gap]) == !(t & span)) {
        float key = keys[t];
        keys[t] = keys[t ^ gap], keys[t ^ gap] = key;
      }
    }
  __syncthreads();
  out[gid()] = keys[t];
}
__global__ void scan_warps(const float *in, float *out) {
  float x = in[gid()];
  for (int step = 1; step < 32; step *= 2) {
    float before = __shfl_up_sync(~0u, x, step);
    if (threadIdx.x % 32 >= step) x += before;
  }
  out[gid()] = x;
}
__global__ void count_pairs(const float *x, const float *y, int *bins, int n) {
  __shared__ int own[64];
  if (threadIdx.x < 64) own[threadIdx.x] = 0;
  __syncthreads();
  for (int j = 0; j < n; j++) atomicAdd(&own[int(hypotf(x[j] - x[gid()], y[j] - y[gid()]) * 45)], 1);
  __syncthreads();
  if (threadIdx.x < 64) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
__global__ void add_to_centres(const float *points, float *sums, int centres) {
  atomicAdd(&sums[int(points[gid()] * centres)], points[gid()]);
}
__global__ void julia(unsigned char *out, int side) {
  float x = 3.0f * gid() / side - 1.5f, y = 3.0f * row_id() / side - 1.5f;
  int steps = 0;
  while (steps < 200 && x * x + y * y < 1000) {
    float next = x * x - y * y - 0.8f;
    y = 2 * x * y + 0.156f, x = next, steps++;
  }
  out[row_id() * side + gid()] = steps;
}
__global__ void potential(const float4 *atoms, float *out, int count, int side) {
  float total = 0;
  for (int i = 0; i < count; i++) {
    float dx = gid() - atoms[i].x, dy = row_id() - atoms[i].y;
    total += atoms[i].w / sqrtf(dx * dx + dy * dy + atoms[i].z);
  }
  out[row_id() * side + gid()] = total;
}
__global__ void walk_prices(float *out, int days) {
  unsigned state = scramble(gid());
  float price = 100;
  for (int day = 0; day < days; day++) {
    float u = ((state = scramble(state + 1)) >> 8) / 16777216.0f + 1e-8f, v = (state & 255) / 256.0f;
    price *= expf(0.01f * sqrtf(-2 * logf(u)) * cospif(2 * v));
  }
  out[gid()] = price;
}
__global__ void lorenz(double *out, int steps) {
  double x = gid() * 1e-6, y = 1, z = 1;
  for (int i = 0; i < steps; i++) {
    double dx = 10 * (y - x), dy = x * (28 - z) - y, dz = x * y - 2.667 * z;
    x += 0.001 * dx, y += 0.001 * dy, z += 0.001 * dz;
  }
  out[gid()] = x + y + z;
}
__global__ void adam(float *weights, const float *slopes, float *first, float *second) {
  float m = first[gid()] = 0.9f * first[gid()] + 0.1f * slopes[gid()];
  float v = second[gid()] = 0.99f * second[gid()] + 0.01f * slopes[gid()] * slopes[gid()];
  weights[gid()] -= 1e-6f * m / (sqrtf(v) + 1e-8f);
}
__global__ void encipher(uint2 *blocks) {
  uint2 v = blocks[gid()];
  for (unsigned round = 0, sum = 0; round < 32; round++) {
    sum += 0x9e3779b9;
    v.x += ((v.y << 4) + 1) ^ (v.y + sum) ^ ((v.y >> 5) + 2);
    v.y += ((v.x << 4) + 3) ^ (v.x + sum) ^ ((v.x >> 5) + 4);
  }
  blocks[gid()] = v;
}
__global__ void greatest_divisors(unsigned *out) {
  unsigned a = scramble(gid()), b = scramble(a) | 1;
  while (b) {
    unsigned rest = a % b;
    a = b, b = rest;
  }
  out[gid()] = a;
}
__global__ void edit_distances(const unsigned char *text, int *out, int length) {
  int row[33];
  for (int j = 0; j <= length; j++) row[j] = j;
  for (int i = 1; i <= length; i++) {
    int corner = row[0]++;
    for (int j = 1; j <= length; j++) {
      int best = min(min(row[j], row[j - 1]) + 1, corner + (text[gid() * 32 + i - 1] != text[j - 1]));
      corner = row[j], row[j] = best;
    }
  }
  out[gid()] = row[length];
}
__global__ void eliminate(float *m, int n, int pivot) {
  if (row_id() > pivot && gid() > pivot) m[row_id() * n + gid()] -= 1e-3f * m[row_id() * n + pivot] * m[pivot * n + gid()];
}
__global__ void butterflies(float2 *data, int span) {
  int k = gid() % span, at = gid() / span * 2 * span + k;
  float s, c;
  sincosf(-3.14159265f * k / span, &s, &c);
  float2 a = data[at], b = data[at + span], t = {b.x * c - b.y * s, b.x * s + b.y * c};
  data[at] = {(a.x + t.x) / 2, (a.y + t.y) / 2}, data[at + span] = {(a.x - t.x) / 2, (a.y - t.y) / 2};
}
__global__ void collide(const float *in, float *out, int cells, int side) {
  float f[9], density = 0, flow = 0;
  for (int q = 0; q < 9; q++) density += f[q] = in[q * cells + gid()], flow += (q % 3 - 1) * f[q];
  for (int q = 0; q < 9; q++)
    out[q * cells + (gid() + q % 3 + q / 3 * side) % cells] =
        0.4f * f[q] + density / 15 * (1 + 3 * (q % 3 - 1) * flow / density);
}
__global__ void ramp(double *out) { out[gid()] = scramble(gid()) / 4294967296.0; }

static dim3 tiles(int side) { return dim3(side / 16, side / 16); }
static const dim3 tile(16, 16);

static void time_chunks(float *a, float *c) {
  for (int width : {48, 768})
    by_events("normalize", "thread_" + to_string(width),
              [&] { normalize_rows<<<(3 << 21) / width / 256, 256>>>(a, c, width); });
  by_events("normalize", "block_768", [&] { normalize_by_block<<<8192, 128>>>(a, c, 768); });
  for (int each : {10, 200})
    by_events("running", to_string(each), [&] { running_sums<<<10000000 / each / 128, 128>>>(a, c, each); });
  for (int blocks : {8, 512, 8192})
    by_events("saxpy", to_string(blocks) + "_blocks", [&] { saxpy_in_chunks<<<blocks, 256>>>(a, c, 1 << 23); });
  by_events("place", "128", [&] { place_of_largest<<<512, 256>>>(a, (int *)c, 128); });
  for (int each : {64, 1000})
    by_events("checksums", to_string(each),
              [&] { checksums<<<(1 << 25) / each / 128, 128>>>((unsigned char *)a, (unsigned *)c, each); });
  by_events("small_products", "2^19", [&] { small_products<<<2048, 256>>>(a, a + N / 2, c); });
  by_events("edit", "30", [&] { edit_distances<<<256, 128>>>((unsigned char *)a, (int *)c, 30); });
}

static void time_pictures(float *a, float *b, float *c) {
  by_events("turn", "4096", [&] { quarter_turn<<<tiles(4096), tile>>>((uchar4 *)a, (uchar4 *)c, 4096); });
  by_events("enlarge", "4096", [&] { enlarge<<<tiles(4096), tile>>>(a, c, 4096); });
  by_events("median", "3072", [&] { median_of_nine<<<tiles(3072), tile>>>(a, c, 3072); });
  by_events("blur", "3072", [&] { blur_from_tile<<<tiles(3072), tile>>>(a, c, 3072); });
  by_events("wave", "192", [&] { wave_by_column<<<tiles(192), tile>>>(a, b, c, 192); });
  by_events("julia", "2048", [&] { julia<<<tiles(2048), tile>>>((unsigned char *)c, 2048); });
  by_events("potential", "512", [&] { potential<<<tiles(512), tile>>>((float4 *)a, c, 200, 512); });
  by_events("collide", "1024", [&] { collide<<<4096, 256>>>(a, c, 1 << 20, 1024); });
  by_events("product", "transposed", [&] { times_transpose<<<tiles(512), tile>>>(a, b, c, 512); });
  by_events("product", "strips_8", [&] { product_by_strips<8><<<dim3(8, 128), 128>>>(a, b, c, 1024); });
  by_events("product", "strips_64", [&] { product_by_strips<64><<<dim3(8, 16), 128>>>(a, b, c, 1024); });
  by_events("eliminate", "16_of_2048", [&] {
    for (int pivot = 0; pivot < 2048; pivot += 128) eliminate<<<tiles(2048), tile>>>(c, 2048, pivot);
  });
}

static void time_lists(float *a, float *b, float *c) {
  by_events("reverse", "2^24", [&] { reverse<<<N / 1024, 1024>>>((int *)a, (int *)c, N); });
  by_events("interleave", "2^23", [&] { interleave<<<32768, 256>>>(a, b, c); });
  by_events("banded", "27", [&] { banded_product<<<2048, 256>>>(a, b, c, 1 << 19, 27); });
  by_events("rank", "2^19", [&] { spread_rank<<<2048, 256>>>(a, c, 1 << 19); });
  for (int n : {1 << 21, N})
    by_events("shuffle", to_string(n), [&] { shuffle_cards<<<n / 256, 256>>>(a, c, n); });
  by_events("sort", "by_rank", [&] { rank_sort<<<32, 256>>>(a, c, 8192); });
  by_events("sort", "blocks", [&] { sort_blocks<<<2048, 512>>>(a, c); });
  by_events("scan", "2^24", [&] { scan_warps<<<N / 256, 256>>>(a, c); });
  by_events("pairs", "2^16", [&] { count_pairs<<<256, 256>>>(a, b, (int *)c, 256); });
  for (int centres : {10, 5000})
    by_events("centres", to_string(centres), [&] { add_to_centres<<<4096, 256>>>(a, c, centres); });
  by_events("prices", "2^18", [&] { walk_prices<<<1024, 256>>>(c, 64); });
  for (int blocks : {8, 1024})
    by_events("lorenz", to_string(blocks), [&] { lorenz<<<blocks, 128>>>((double *)c, 1000); });
  by_events("encipher", "2^22", [&] { encipher<<<16384, 256>>>((uint2 *)c); });
  by_events("divisors", "2^21", [&] { greatest_divisors<<<8192, 256>>>((unsigned *)c); });
  by_events("butterflies", "2^21", [&] {
    for (int span = 1; span < 1 << 21; span *= 4) butterflies<<<4096, 256>>>((float2 *)b, span);
  });
  by_events("adam", "2^22", [&] { adam<<<16384, 256>>>(a, a + N / 4, a + N / 2, a + N / 4 * 3); });
}

int main(int argc, char **argv) {
  start_timing(argc, argv);
  float *a = random_floats(N), *b = random_floats(N), *c = random_floats(N);
  time_chunks(a, c);
  time_pictures(a, b, c);
  time_lists(a, b, c);
  double *x = (double *)a, *y = (double *)b, *z = (double *)c;
  ramp<<<N / 512, 256>>>(x), ramp<<<N / 512, 256>>>(y);
  for (int blocks : {64, 2048})
    by_events("triad", to_string(blocks), [&] { triad<<<blocks, 256>>>(x, y, z, N / 2); });
  by_events("product", "doubles", [&] { product_of_doubles<<<tiles(768), tile>>>(x, y, z, 768); });
  cudaFree(a), cudaFree(b), cudaFree(c);
  return finish_timing();
}
