// Kernels of the kind that courses set. They test the time model, and no constant is set from them.
#include "timing.h"

constexpr int N = 1 << 23, SIDE = 2048;
__device__ int row_id() { return blockIdx.y * blockDim.y + threadIdx.y; }

__global__ void saxpy(float a, const float *x, float *y, int n) {
  if (gid() < n) y[gid()] += a * x[gid()];
}
template <bool BY_COLUMN> __global__ void add_matrices(const float *a, const float *b, float *c) {
  int at = BY_COLUMN ? gid() * SIDE + row_id() : row_id() * SIDE + gid();
  c[at] = a[at] + b[at];
}
__global__ void jacobi(const float *in, float *out, int side) {
  int x = gid(), y = row_id(), at = y * side + x;
  if (x > 0 && y > 0 && x < side - 1 && y < side - 1)
    out[at] = 0.25f * (in[at - 1] + in[at + 1] + in[at - side] + in[at + side]);
}
__global__ void blur(const float *in, float *out, int side, int radius) {
  float sum = 0;
  for (int dy = -radius; dy <= radius; dy++)
    for (int dx = -radius; dx <= radius; dx++)
      sum += in[min(max(row_id() + dy, 0), side - 1) * side + min(max(gid() + dx, 0), side - 1)];
  out[row_id() * side + gid()] = sum;
}
__global__ void life(const unsigned char *in, unsigned char *out, int side) {
  int alive = 0;
  for (int dy = -1; dy <= 1; dy++)
    for (int dx = -1; dx <= 1; dx++)
      if (dx || dy)
        alive += in[(row_id() + dy + side) % side * side + (gid() + dx + side) % side] & 1;
  out[row_id() * side + gid()] = alive == 3 || (alive == 2 && in[row_id() * side + gid()] & 1);
}
template <class T> __global__ void mandelbrot(float *out, int side) {
  T cx = T(3) * gid() / side - 2, cy = T(3) * row_id() / side - T(1.5), x = 0, y = 0;
  int steps = 0;
  for (; steps < 256 && x * x + y * y < 4; steps++) {
    T next = x * x - y * y + cx;
    y = 2 * x * y + cy;
    x = next;
  }
  out[row_id() * side + gid()] = steps;
}
__global__ void attract(const float4 *bodies, float *out, int n) {
  float4 me = bodies[gid()];
  float ax = 0, ay = 0, az = 0;
  for (int j = 0; j < n; j++) {
    float4 other = bodies[j];
    float dx = other.x - me.x, dy = other.y - me.y, dz = other.z - me.z;
    float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 1e-4f),
          pull = other.w * inverse * inverse * inverse;
    ax += dx * pull, ay += dy * pull, az += dz * pull;
  }
  out[gid()] = ax + ay + az;
}
__global__ void price_options(const float *spot, const float *years, float *out) {
  float s = 5 + 25 * spot[gid()], t = 0.25f + years[gid()], spread = 0.3f * sqrtf(t);
  float d = (logf(s / 20) + 0.065f * t) / spread;
  out[gid()] =
      s * 0.5f * erfcf(-d * 0.7071f) - 10 * expf(-0.02f * t) * erfcf((spread - d) * 0.7071f);
}
__global__ void throw_darts(int *hits, int each) {
  unsigned state = scramble(gid());
  int inside = 0;
  for (int i = 0; i < each; i++) {
    float x = (state = state * 1664525 + 1013904223) / 4294967296.0f;
    float y = (state = state * 1664525 + 1013904223) / 4294967296.0f;
    inside += x * x + y * y < 1;
  }
  atomicAdd(hits, inside);
}
enum Sum { ATOMIC, MODULO, INTERLEAVED, SEQUENTIAL, SHUFFLE };
template <Sum KIND> __global__ void sum(const float *in, float *out) {
  __shared__ float part[256];
  unsigned t = threadIdx.x;
  float x = in[gid()];
  if (KIND == ATOMIC) {
    atomicAdd(out, x);
  } else if (KIND == SHUFFLE) {
    for (int step = 16; step; step /= 2) x += __shfl_down_sync(~0u, x, step);
    if (t % 32 == 0) atomicAdd(&out[blockIdx.x], x);
  } else {
    part[t] = x;
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
      __syncthreads();
      unsigned half = blockDim.x / 2 / step;
      if (KIND == MODULO && t % (2 * step) == 0) part[t] += part[t + step];
      if (KIND == INTERLEAVED && 2 * step * t < blockDim.x)
        part[2 * step * t] += part[2 * step * t + step];
      if (KIND == SEQUENTIAL && t < half) part[t] += part[t + half];
    }
    if (t == 0) out[blockIdx.x] = part[0];
  }
}
__global__ void scan_blocks(const float *in, float *out) {
  __shared__ float sums[2][512];
  int t = threadIdx.x, side = 0;
  sums[0][t] = in[gid()];
  for (int step = 1; step < 512; step *= 2, side ^= 1) {
    __syncthreads();
    sums[side ^ 1][t] = sums[side][t] + (t >= step ? sums[side][t - step] : 0);
  }
  out[gid()] = sums[side][t];
}
template <bool ROWS> __global__ void sum_lines(const float *in, float *out, int side) {
  float total = 0;
  for (int i = 0; i < side; i++) total += ROWS ? in[gid() * side + i] : in[i * side + gid()];
  out[gid()] = total;
}
__global__ void sparse_product(const float *values, const float *x, float *out, int rows) {
  float total = 0;
  for (int at = gid() * 16, end = at + 1 + scramble(gid()) % 16; at < end; at++)
    total += values[at] * x[scramble(at) % rows];
  out[gid()] = total;
}
__global__ void bitonic_step(float *keys, int span, int gap) {
  int i = gid(), j = i ^ gap;
  if (j > i && (keys[i] > keys[j]) == !(i & span)) {
    float key = keys[i];
    keys[i] = keys[j];
    keys[j] = key;
  }
}
__global__ void search(const float *table, const float *keys, float *out, int n) {
  int low = 0, high = n;
  while (low < high) {
    int middle = (low + high) / 2;
    if (table[middle] + middle < keys[gid()] * n)
      low = middle + 1;
    else
      high = middle;
  }
  out[gid()] = low;
}
struct Particle {
  float x, y, z, vx, vy, vz, mass, charge;
};
__global__ void move_structs(Particle *p) { p[gid()].x += p[gid()].vx; }
__global__ void move_arrays(float *x, const float *vx) { x[gid()] += vx[gid()]; }
template <bool PRIVATE> __global__ void count_letters(const float *in, int *bins, int n) {
  __shared__ int own[26];
  if (threadIdx.x < 26) own[threadIdx.x] = 0;
  __syncthreads();
  for (int i = gid(); i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&(PRIVATE ? own : bins)[int(in[i] * 26)], 1);
  __syncthreads();
  if (PRIVATE && threadIdx.x < 26) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}
template <bool SWAPPED> __global__ void matmul(const float *a, const float *b, float *c, int n) {
  int row = SWAPPED ? gid() : row_id(), column = SWAPPED ? row_id() : gid();
  float total = 0;
  for (int k = 0; k < n; k++) total += a[row * n + k] * b[k * n + column];
  c[row * n + column] = total;
}
__global__ void matmul_tiled(const float *a, const float *b, float *c, int n) {
  __shared__ float as[32][32], bs[32][32];
  int tx = threadIdx.x, ty = threadIdx.y;
  float total = 0;
  for (int k0 = 0; k0 < n; k0 += 32) {
    as[ty][tx] = a[row_id() * n + k0 + tx];
    bs[ty][tx] = b[(k0 + ty) * n + gid()];
    __syncthreads();
    for (int k = 0; k < 32; k++) total += as[ty][k] * bs[k][tx];
    __syncthreads();
  }
  c[row_id() * n + gid()] = total;
}

template <int CHAINS> __global__ void horner(const float *in, float *out, int degree) {
  float x = in[gid()], values[CHAINS], total = 0;
  for (int c = 0; c < CHAINS; c++) values[c] = c;
  for (int i = 0; i < degree / CHAINS; i++)
    for (int c = 0; c < CHAINS; c++) values[c] = values[c] * x + 0.5f;
  for (int c = 0; c < CHAINS; c++) total += values[c];
  out[gid()] = total;
}
__global__ void count_primes(int *primes) {
  int n = gid() + 2;
  for (int d = 2; d * d <= n; d++)
    if (n % d == 0) return;
  atomicAdd(primes, 1);
}
__global__ void collatz(float *out) {
  int steps = 0;
  for (unsigned long long n = gid() + 1; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
  out[gid()] = steps;
}
__global__ void integrate(double *total, int steps) {
  double sum = 0;
  for (int i = gid(); i < steps; i += gridDim.x * blockDim.x) {
    double x = (i + 0.5) / steps;
    sum += 4 / (1 + x * x);
  }
  atomicAdd(total, sum);
}
__global__ void count_skewed(const float *in, int *bins, float spread) {
  atomicAdd(&bins[int(in[gid()] * spread)], 1);
}
__constant__ float taps[17];
template <bool TILED> __global__ void convolve(const float *in, float *out) {
  __shared__ float tile[256 + 16];
  if (TILED) {
    tile[threadIdx.x] = in[gid()];
    if (threadIdx.x < 16) tile[256 + threadIdx.x] = in[gid() + 256];
    __syncthreads();
  }
  float sum = 0;
  for (int i = 0; i < 17; i++) sum += taps[i] * (TILED ? tile[threadIdx.x + i] : in[gid() + i]);
  out[gid()] = sum;
}
__global__ void to_grey(const unsigned char *rgb, unsigned char *grey) {
  grey[gid()] = 0.21f * rgb[3 * gid()] + 0.71f * rgb[3 * gid() + 1] + 0.07f * rgb[3 * gid() + 2];
}
__global__ void nearest_centre(const float *points, const float *centres, float *out, int count) {
  float best = 1e30f;
  for (int c = 0; c < count; c++) {
    float distance = 0;
    for (int d = 0; d < 4; d++) {
      float gap = points[4 * gid() + d] - centres[4 * c + d];
      distance += gap * gap;
    }
    best = fminf(best, distance);
  }
  out[gid()] = best;
}
__global__ void prefix_serially(const float *in, float *out, int n) {
  out[0] = in[0];
  for (int i = 1; i < n; i++) out[i] = out[i - 1] + in[i];
}

static void time_loops(float *a, float *b, float *c) {
  by_events("horner", "1_chain", [&] { horner<1><<<32, 32>>>(a, c, 1 << 16); });
  by_events("horner", "8_chains", [&] { horner<8><<<32, 32>>>(a, c, 1 << 16); });
  by_events("primes", "2^18", [&] { count_primes<<<1024, 256>>>((int *)c); });
  by_events("collatz", "2^17", [&] { collatz<<<512, 256>>>(c); });
  for (int blocks : {1, 256})
    by_events("integrate", to_string(blocks) + "_blocks", [&] { integrate<<<blocks, 256>>>((double *)c, 1 << 23); });
  for (int spread : {1, 1000, 100000})
    by_events("skewed", to_string(spread), [&] { count_skewed<<<4096, 256>>>(a, (int *)c, spread); });
  by_events("convolve", "global", [&] { convolve<false><<<16384, 256>>>(a, c); });
  by_events("convolve", "tiled", [&] { convolve<true><<<16384, 256>>>(a, c); });
  by_events("grey", "2^22", [&] { to_grey<<<16384, 256>>>((unsigned char *)a, (unsigned char *)c); });
  by_events("nearest", "64", [&] { nearest_centre<<<2048, 256>>>(a, b, c, 64); });
  by_events("prefix", "one_thread", [&] { prefix_serially<<<1, 1>>>(a, c, 1 << 16); });
}

static dim3 tiles(int side, int tile = 16) { return dim3(side / tile, side / tile); }

static void time_grids(float *a, float *b, float *c) {
  const dim3 tile(16, 16), big(32, 32);
  by_events("add_matrices", "by_row",
            [&] { add_matrices<false><<<tiles(SIDE, 32), big>>>(a, b, c); });
  by_events("add_matrices", "by_column",
            [&] { add_matrices<true><<<tiles(SIDE, 32), big>>>(a, b, c); });
  for (int side : {4, 16, 32})
    by_events("jacobi", "tile_" + to_string(side),
              [&] { jacobi<<<tiles(SIDE, side), dim3(side, side)>>>(a, c, SIDE); });
  by_events("jacobi", "100_steps_of_256", [&] {
    for (int i = 0; i < 100; i++) jacobi<<<tiles(256), tile>>>(a, c, 256);
  });
  for (int radius : {1, 4})
    by_events("blur", to_string(radius), [&] { blur<<<tiles(1024), tile>>>(a, c, 1024, radius); });
  by_events("life", "2048",
            [&] { life<<<tiles(SIDE), tile>>>((unsigned char *)a, (unsigned char *)c, SIDE); });
  by_events("mandelbrot", "float", [&] { mandelbrot<float><<<tiles(1024), tile>>>(c, 1024); });
  by_events("mandelbrot", "double", [&] { mandelbrot<double><<<tiles(1024), tile>>>(c, 1024); });
  by_events("matmul", "naive", [&] { matmul<false><<<tiles(512, 32), big>>>(a, b, c, 512); });
  by_events("matmul", "swapped", [&] { matmul<true><<<tiles(512, 32), big>>>(a, b, c, 512); });
  by_events("matmul", "tiled", [&] { matmul_tiled<<<tiles(512, 32), big>>>(a, b, c, 512); });
  by_events("sum_lines", "rows", [&] { sum_lines<true><<<SIDE / 256, 256>>>(a, c, SIDE); });
  by_events("sum_lines", "columns", [&] { sum_lines<false><<<SIDE / 256, 256>>>(a, c, SIDE); });
}

static void time_vectors(float *a, float *b, float *c) {
  for (int n : {1 << 12, 1 << 20, N})
    by_events("saxpy", to_string(n), [&] { saxpy<<<n / 256, 256>>>(2, a, c, n); });
  for (int threads : {1, 16, 64, 1024})
    by_events("saxpy_block", to_string(threads),
              [&] { saxpy<<<(1 << 20) / threads, threads>>>(2, a, c, 1 << 20); });
  by_events("attract", "4096", [&] { attract<<<32, 128>>>((float4 *)a, c, 4096); });
  by_events("options", "2^22", [&] { price_options<<<16384, 256>>>(a, b, c); });
  for (int blocks : {4, 1024})
    by_events("darts", to_string(blocks) + "_blocks",
              [&] { throw_darts<<<blocks, 256>>>((int *)c, (1 << 18) / blocks); });
  by_events("sum", "atomic", [&] { sum<ATOMIC><<<16384, 256>>>(a, c); });
  by_events("sum", "modulo", [&] { sum<MODULO><<<16384, 256>>>(a, c); });
  by_events("sum", "interleaved", [&] { sum<INTERLEAVED><<<16384, 256>>>(a, c); });
  by_events("sum", "sequential", [&] { sum<SEQUENTIAL><<<16384, 256>>>(a, c); });
  by_events("sum", "shuffle", [&] { sum<SHUFFLE><<<16384, 256>>>(a, c); });
  by_events("scan", "2^22", [&] { scan_blocks<<<8192, 512>>>(a, c); });
  by_events("sparse", "2^19", [&] { sparse_product<<<2048, 256>>>(a, b, c, 1 << 19); });
  by_events("bitonic", "2^16", [&] {
    for (int span = 2; span <= 1 << 16; span *= 2)
      for (int gap = span / 2; gap; gap /= 2) bitonic_step<<<256, 256>>>(c, span, gap);
  });
  by_events("search", "2^20", [&] { search<<<4096, 256>>>(a, b, c, 1 << 20); });
  by_events("particles", "structs", [&] { move_structs<<<4096, 256>>>((Particle *)c); });
  by_events("particles", "arrays", [&] { move_arrays<<<4096, 256>>>(c, a); });
  by_events("letters", "global", [&] { count_letters<false><<<512, 256>>>(a, (int *)c, 1 << 22); });
  by_events("letters", "private", [&] { count_letters<true><<<512, 256>>>(a, (int *)c, 1 << 22); });
}

static void time_whole_programs(float *a, float *c) {
  const size_t bytes = N * sizeof(float);
  float *pinned;
  cudaMallocHost(&pinned, bytes);
  memset(pinned, 0, bytes);
  std::vector<float> pageable(N);
  cudaStream_t streams[4];
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  auto pipeline = [&](float *host, int used) {
    for (int i = 0; i < 8; i++) {
      int at = i * N / 8;
      cudaMemcpyAsync(c + at, host + at, bytes / 8, cudaMemcpyHostToDevice, streams[i % used]);
      saxpy<<<N / 8 / 256, 256, 0, streams[i % used]>>>(2, a + at, c + at, N / 8);
      cudaMemcpyAsync(host + at, c + at, bytes / 8, cudaMemcpyDeviceToHost, streams[i % used]);
    }
    cudaDeviceSynchronize();
  };
  by_clock("pipeline", "pageable", [&] { pipeline(pageable.data(), 4); });
  by_clock("pipeline", "one_stream", [&] { pipeline(pinned, 1); });
  by_clock("pipeline", "four_streams", [&] { pipeline(pinned, 4); });
  by_clock("timer", "without_synchronize", [&] { attract<<<8, 128>>>((float4 *)a, c, 4096); });
  by_clock("timer", "with_synchronize",
           [&] { attract<<<8, 128>>>((float4 *)a, c, 4096), cudaDeviceSynchronize(); });
  by_clock("converge", "50_steps", [&] {
    for (int i = 0; i < 50; i++) {
      jacobi<<<tiles(256), dim3(16, 16)>>>(a, c, 256);
      cudaMemcpy(pageable.data(), c, sizeof(float), cudaMemcpyDeviceToHost);
    }
  });
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaFreeHost(pinned);
}

int main(int argc, char **argv) {
  start_timing(argc, argv);
  float *a = random_floats(N), *b = random_floats(N), *c = random_floats(N);
  time_grids(a, b, c);
  time_vectors(a, b, c);
  time_whole_programs(a, c);
  time_loops(a, b, c);
  cudaFree(a);
  cudaFree(b);
  cudaFree(c);
  return finish_timing();
}
