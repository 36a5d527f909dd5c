// Kernels that each load one part of the card. The time model's constants were set from these.
#include "timing.h"

constexpr int N = 1 << 24;

__global__ void empty() {}

enum Math { FMA, DIVIDE, ROOT, SINE, EXPONENTIAL, LOGARITHM, POWER, TANH, FAST_SINE };
template <class T, Math OP> __global__ void math(const float *in, float *out, int rounds) {
  T x = in[gid()], y = x + T(0.5);
#pragma unroll 8
  for (int i = 0; i < rounds; i++) {
    if (OP == FMA) x = x * T(0.5) + y;
    if (OP == DIVIDE) x = y / (x + 1);
    if (OP == ROOT) x = sqrt(x + y);
    if (OP == SINE) x = sin(x + y);
    if (OP == EXPONENTIAL) x = exp(-x);
    if (OP == LOGARITHM) x = log(x + 2);
    if (OP == POWER) x = pow(y, x) * T(0.25);
    if (OP == TANH) x = tanh(x + y);
    if (OP == FAST_SINE) x = __sinf(x + y);
  }
  out[gid()] = x;
}
template <class T, bool DIVIDES> __global__ void integers(float *out, T divisor, int rounds) {
  T x = gid();
#pragma unroll 8
  for (int i = 0; i < rounds; i++)
    x = DIVIDES ? (x * 1664525 + 1) % divisor : (x ^ x >> 3) * divisor + i;
  out[gid()] = x;
}
__global__ void diverge(const float *in, float *out, int ways) {
  float x = in[gid()];
  for (int way = 0; way < ways; way++)
    if (threadIdx.x % ways == way)
#pragma unroll 16
      for (int i = 0; i < 256; i++) x = x * x * 0.5f + way * 0.01f;
  out[gid()] = x;
}
template <class T> __global__ void copy(const T *in, T *out) { out[gid()] = in[gid()]; }
__global__ void read_strided(const float *in, float *out, int stride) {
  out[gid()] = in[gid() * stride];
}
__global__ void write_strided(float *out, int stride) { out[gid() * stride] = 1; }
__global__ void gather(const float *in, float *out, int mask) {
  out[gid()] = in[scramble(gid()) & mask];
}
__global__ void scatter(float *out, int mask) { out[scramble(gid()) & mask] = 1; }
__global__ void reread(const float *in, float *out, int mask) {
  float sum = 0;
#pragma unroll 8
  for (int i = 0; i < 32; i++) sum += in[(gid() + i * 66560) & mask];
  out[gid()] = sum;
}
__global__ void chase(const float *in, float *out, int mask, int steps) {
  unsigned at = 0;
  for (int i = 0; i < steps; i++) at = (at * 5 + 40503 + int(in[at])) & mask;
  out[0] = at;
}
__global__ void sum_serially(const float *in, float *out, int n) {
  float sum = 0;
  for (int i = 0; i < n; i++) sum += in[i];
  out[0] = sum;
}
__global__ void scale(const float *in, float *out, int n) {
  for (int i = gid(); i < n; i += gridDim.x * blockDim.x) out[i] = 2 * in[i];
}
__global__ void scale_chunks(const float *in, float *out, int each) {
  for (int i = gid() * each; i < (gid() + 1) * each; i++) out[i] = 2 * in[i];
}
template <class T> __global__ void count(T *bins, int mask, int spacing) {
  atomicAdd(&bins[(scramble(gid()) & mask) * spacing], T(1));
}
template <class T> __global__ void count_in_one(T *total) { atomicAdd(total, T(1)); }
__global__ void count_per_warp(float *total) {
  if (threadIdx.x % 32 == 0) atomicAdd(total, 1.0f);
}
__global__ void count_in_order(float *bins, int mask) { atomicAdd(&bins[gid() & mask], 1.0f); }
__global__ void take_ticket(int *next, int *out) { out[gid()] = atomicAdd(next, 1); }
__global__ void find_max(int *most) { atomicMax(most, int(scramble(gid()))); }
template <class T> __global__ void count_shared(float *out, int mask, int step) {
  __shared__ T bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  for (int i = 0; i < 16; i++) atomicAdd(&bins[scramble(gid() * 16 + i) & mask], T(step ? i : 1));
  __syncthreads();
  out[gid()] = bins[threadIdx.x];
}
__global__ void banks(float *out, int stride) {
  __shared__ float tile[2048];
  for (int i = threadIdx.x; i < 2048; i += blockDim.x) tile[i] = i;
  __syncthreads();
  float sum = 0;
#pragma unroll 8
  for (int i = 0; i < 128; i++) sum += tile[threadIdx.x % 32 * stride + i * 7];
  out[gid()] = sum;
}
__global__ void barriers(float *out, int rounds) {
  __shared__ float ring[1024];
  float x = threadIdx.x;
  for (int i = 0; i < rounds; i++) {
    ring[threadIdx.x] = x;
    __syncthreads();
    x += ring[threadIdx.x ^ 17];
    __syncthreads();
  }
  out[gid()] = x;
}
__global__ void shuffles(float *out) {
  float x = threadIdx.x;
#pragma unroll 8
  for (int i = 0; i < 128; i++) x += __shfl_xor_sync(~0u, x, 1 + i % 8);
  out[gid()] = x;
}
__constant__ float weights[1024];
__global__ void constants(float *out, int spread) {
  float sum = 0;
#pragma unroll 8
  for (int i = 0; i < 64; i++) sum += weights[i * 3 + threadIdx.x % spread];
  out[gid()] = sum;
}
__global__ void stack_array(float *out, int spread) {
  float own[32];
  for (int i = 0; i < 32; i++) own[i] = i;
  for (int i = 0; i < 64; i++) own[(i * 5 + threadIdx.x % spread) % 32] += 1;
  out[gid()] = own[spread % 32];
}

template <class T> void time_math(const char *type, const float *a, float *c) {
  by_events(type, "fma", [&] { math<T, FMA><<<2048, 256>>>(a, c, 2048); });
  by_events(type, "divide", [&] { math<T, DIVIDE><<<2048, 256>>>(a, c, 128); });
  by_events(type, "root", [&] { math<T, ROOT><<<2048, 256>>>(a, c, 128); });
  by_events(type, "sine", [&] { math<T, SINE><<<1024, 256>>>(a, c, 64); });
  by_events(type, "exponential", [&] { math<T, EXPONENTIAL><<<1024, 256>>>(a, c, 128); });
  by_events(type, "logarithm", [&] { math<T, LOGARITHM><<<1024, 256>>>(a, c, 64); });
  by_events(type, "power", [&] { math<T, POWER><<<1024, 256>>>(a, c, 32); });
  by_events(type, "tanh", [&] { math<T, TANH><<<1024, 256>>>(a, c, 64); });
  by_events(type, "fma_one_warp", [&] { math<T, FMA><<<1, 32>>>(a, c, 65536); });
  by_events(type, "divide_one_warp", [&] { math<T, DIVIDE><<<1, 32>>>(a, c, 4096); });
  by_events(type, "sine_one_warp", [&] { math<T, SINE><<<1, 32>>>(a, c, 4096); });
}

static void time_arithmetic(const float *a, float *c) {
  time_math<float>("fp32", a, c);
  time_math<double>("fp64", a, c);
  by_events("fp32", "fast_sine", [&] { math<float, FAST_SINE><<<1024, 256>>>(a, c, 256); });
  by_events("integer", "mix_32", [&] { integers<unsigned, false><<<2048, 256>>>(c, 77, 512); });
  by_events("integer", "mix_64", [&] { integers<size_t, false><<<2048, 256>>>(c, 77, 512); });
  by_events("integer", "remainder_32",
            [&] { integers<unsigned, true><<<2048, 256>>>(c, 1000003, 128); });
  by_events("integer", "remainder_64",
            [&] { integers<size_t, true><<<2048, 256>>>(c, 1000003, 128); });
  for (int ways : {1, 2, 8})
    by_events("divergence", to_string(ways), [&] { diverge<<<1024, 256>>>(a, c, ways); });
}

static void time_memory(const float *a, float *c) {
  for (int shift : {16, 18, 20, 21, 22, 23})
    by_events("copy", "floats_2^" + to_string(shift),
              [&] { copy<<<(1 << shift) / 256, 256>>>(a, c); });
  for (int shift : {18, 19, 20, 21, 22})
    by_events("copy", "float4s_2^" + to_string(shift),
              [&] { copy<<<(1 << shift) / 256, 256>>>((float4 *)a, (float4 *)c); });
  by_events("copy", "bytes_2^23", [&] { copy<<<(1 << 23) / 256, 256>>>((char *)a, (char *)c); });
  for (int stride : {1, 2, 4, 8, 16, 32}) {
    by_events("read_strided", to_string(stride),
              [&] { read_strided<<<4096, 256>>>(a, c, stride); });
    by_events("write_strided", to_string(stride), [&] { write_strided<<<4096, 256>>>(c, stride); });
  }
  for (int shift : {10, 16, 20, 25}) {
    std::string name = "in_2^" + to_string(shift);
    by_events("gather", name, [&] { gather<<<16384, 256>>>(a, c, (1 << shift) - 1); });
    by_events("scatter", name, [&] { scatter<<<16384, 256>>>(c, (1 << shift) - 1); });
    by_events("chase", name, [&] { chase<<<1, 1>>>(a, c, (1 << shift) - 1, 4096); });
  }
  for (int shift : {10, 21})
    by_events("reread", "in_2^" + to_string(shift),
              [&] { reread<<<4096, 256>>>(a, c, (1 << shift) - 1); });
  by_events("serial", "sum_2^18", [&] { sum_serially<<<1, 1>>>(a, c, 1 << 18); });
  for (int blocks : {1, 8, 64, 512})
    by_events("blocks", to_string(blocks), [&] { scale<<<blocks, 256>>>(a, c, 1 << 21); });
  for (int each : {4, 32, 256})
    by_events("chunks", to_string(each),
              [&] { scale_chunks<<<(1 << 22) / each / 256, 256>>>(a, c, each); });
  for (int kib : {0, 24, 48})
    by_events("occupancy", to_string(kib) + "_KiB",
              [&] { copy<<<(1 << 23) / 128, 128, kib * 1024>>>(a, c); });
  for (int stride : {1, 2, 8, 32})
    by_events("banks", to_string(stride), [&] { banks<<<2048, 256>>>(c, stride); });
  for (int spread : {1, 4, 32}) {
    by_events("constant", to_string(spread), [&] { constants<<<2048, 256>>>(c, spread); });
    by_events("stack", to_string(spread), [&] { stack_array<<<1024, 256>>>(c, spread); });
  }
}

static void time_atomics(float *c) {
  int *bins = (int *)c;
  cudaMemset(c, 0, N * sizeof(float));
  for (int size : {1, 4, 16, 64, 256, 1024, 4096, 65536, 1 << 20}) {
    by_events("atomic_int", to_string(size), [&] { count<<<4096, 256>>>(bins, size - 1, 1); });
    by_events("atomic_float", to_string(size), [&] { count<<<4096, 256>>>(c, size - 1, 1); });
  }
  for (int spacing : {8, 32, 128, 1024})
    by_events("atomic_spaced", to_string(spacing),
              [&] { count<<<4096, 256>>>(bins, 15, spacing); });
  for (int size : {32, 256, 1 << 20})
    by_events("atomic_in_order", to_string(size),
              [&] { count_in_order<<<16384, 256>>>(c, size - 1); });
  by_events("atomic_one", "int", [&] { count_in_one<<<4096, 256>>>(bins); });
  by_events("atomic_one", "float", [&] { count_in_one<<<4096, 256>>>(c); });
  by_events("atomic_one", "double", [&] { count_in_one<<<4096, 256>>>((double *)c); });
  by_events("atomic_one", "float_per_warp", [&] { count_per_warp<<<4096, 256>>>(c); });
  by_events("atomic_one", "ticket", [&] { take_ticket<<<4096, 256>>>(bins, bins + 1024); });
  by_events("atomic_one", "max", [&] { find_max<<<4096, 256>>>(bins); });
  for (int size : {1, 16, 256}) {
    by_events("shared_increment", to_string(size),
              [&] { count_shared<int><<<2048, 256>>>(c, size - 1, 0); });
    by_events("shared_add", to_string(size),
              [&] { count_shared<int><<<2048, 256>>>(c, size - 1, 1); });
    by_events("shared_float", to_string(size),
              [&] { count_shared<float><<<2048, 256>>>(c, size - 1, 1); });
  }
}

static void time_launches(float *c) {
  by_events("launch", "none", [&] {});
  for (int count : {1, 10, 1000})
    by_events("launch", to_string(count), [&] {
      for (int i = 0; i < count; i++) empty<<<1, 32>>>();
    });
  by_events("launch", "100_of_2^21_floats", [&] {
    for (int i = 0; i < 100; i++) write_strided<<<8192, 256>>>(c, 1);
  });
  for (int threads : {32, 256, 1024}) {
    by_events("empty_blocks", to_string(threads), [&] { empty<<<32768, threads>>>(); });
    by_events("barriers", "one_block_of_" + to_string(threads),
              [&] { barriers<<<1, threads>>>(c, 1024); });
    by_events("barriers", "blocks_of_" + to_string(threads),
              [&] { barriers<<<(1 << 19) / threads, threads>>>(c, 64); });
  }
  by_events("shuffles", "128", [&] { shuffles<<<2048, 256>>>(c); });
  by_clock("host", "100_launches_unsynchronized", [&] {
    for (int i = 0; i < 100; i++) empty<<<1, 32>>>();
  });
  by_clock("host", "100_launches_each_synchronized", [&] {
    for (int i = 0; i < 100; i++) empty<<<1, 32>>>(), cudaDeviceSynchronize();
  });
  by_clock("host", "100_synchronizes", [&] {
    for (int i = 0; i < 100; i++) cudaDeviceSynchronize();
  });
  for (size_t kib : {4, 4096, 65536}) {
    void *memory;
    by_clock("allocate", to_string(kib) + "_KiB",
             [&] { cudaMalloc(&memory, kib << 10), cudaFree(memory); });
    by_clock("allocate_pinned", to_string(kib) + "_KiB",
             [&] { cudaMallocHost(&memory, kib << 10), cudaFreeHost(memory); });
  }
}

static void time_transfers(float *a, float *c) {
  float *pinned;
  cudaMallocHost(&pinned, 2 * N * sizeof(float));
  memset(pinned, 0, 2 * N * sizeof(float));
  std::vector<float> pageable(N);
  for (size_t bytes : {4, 1 << 16, 1 << 20, 1 << 23, 1 << 26}) {
    std::string name = to_string(bytes);
    by_events("upload", "pinned_" + name,
              [&] { cudaMemcpy(c, pinned, bytes, cudaMemcpyHostToDevice); });
    by_events("upload", "pageable_" + name,
              [&] { cudaMemcpy(c, pageable.data(), bytes, cudaMemcpyHostToDevice); });
    by_events("download", "pinned_" + name,
              [&] { cudaMemcpy(pinned, a, bytes, cudaMemcpyDeviceToHost); });
    by_events("download", "pageable_" + name,
              [&] { cudaMemcpy(pageable.data(), a, bytes, cudaMemcpyDeviceToHost); });
    by_events("device_copy", name, [&] { cudaMemcpy(c, a, bytes, cudaMemcpyDeviceToDevice); });
    by_events("memset", name, [&] { cudaMemset(c, 0, bytes); });
  }
  by_events("mapped", "read_16_MiB", [&] { copy<<<16384, 256>>>(pinned, c); });
  by_events("mapped", "write_16_MiB", [&] { copy<<<16384, 256>>>(a, pinned); });

  cudaStream_t streams[4];
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  for (int used : {1, 2})
    by_events("both_ways", to_string(used) + "_streams", [&] {
      cudaMemcpyAsync(c, pinned, N * sizeof(float), cudaMemcpyHostToDevice, streams[0]);
      cudaMemcpyAsync(pinned + N, a, N * sizeof(float), cudaMemcpyDeviceToHost, streams[used - 1]);
    });
  for (int used : {1, 4}) {
    by_events("small_kernels", to_string(used) + "_streams", [&] {
      for (int i = 0; i < 4; i++)
        math<float, FMA><<<1, 32, 0, streams[i % used]>>>(a, c + 32 * i, 65536);
    });
    by_events("full_kernels", to_string(used) + "_streams", [&] {
      for (int i = 0; i < 4; i++)
        copy<<<16384, 256, 0, streams[i % used]>>>(a + i * N / 4, c + i * N / 4);
    });
  }
  for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  cudaFreeHost(pinned);
}

int main(int argc, char **argv) {
  start_timing(argc, argv);
  float *a = random_floats(2 * N), *c;
  cudaMalloc(&c, 2 * N * sizeof(float));
  time_arithmetic(a, c);
  time_memory(a, c);
  time_atomics(c);
  time_launches(c);
  time_transfers(a, c);
  cudaFree(a);
  cudaFree(c);
  return finish_timing();
}
