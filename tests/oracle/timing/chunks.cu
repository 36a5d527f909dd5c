// Threads that each walk a chunk of their own, and kernels that are short of registers. Constants of
// the time model are set from these.
#include "timing.h"

constexpr int N = 1 << 24;

template <class T> __global__ void sum_chunk(const T *in, float *out, int each, int pitch) {
  float total = 0;
  for (int i = 0; i < each; i++) total += *(const float *)&in[gid() * pitch + i];
  out[gid()] = total;
}
__global__ void sum_chunk_by_fours(const float4 *in, float *out, int each) {
  float total = 0;
  for (int i = 0; i < each; i++) {
    float4 four = in[gid() * each + i];
    total += four.x + four.y + four.z + four.w;
  }
  out[gid()] = total;
}
__global__ void fill_chunk(float *out, int each, int pitch) {
  for (int i = 0; i < each; i++) out[gid() * pitch + i] = i;
}
__global__ void add_chunks(const float *a, const float *b, float *c, int each, int pitch) {
  for (int i = gid() * pitch, end = i + each; i < end; i++) c[i] = a[i] + b[i];
}
__global__ void dot_chunks(const float *a, const float *b, float *out, int each, int pitch) {
  float total = 0;
  for (int i = gid() * pitch, end = i + each; i < end; i++) total += a[i] * b[i];
  out[gid()] = total;
}
__global__ void scale_chunk(float *data, int each, int pitch) {
  for (int i = gid() * pitch, end = i + each; i < end; i++) data[i] *= 0.999f;
}

template <int LIVE> __device__ void stir(const float *in, float *out, int rounds) {
  float r[LIVE];
#pragma unroll
  for (int k = 0; k < LIVE; k++) r[k] = in[gid() + k * 256];
#pragma unroll 1
  for (int j = 0; j < rounds; j++)
#pragma unroll
    for (int k = 0; k < LIVE; k++) r[k] = r[k] * r[(k + 7) % LIVE] + 0.125f;
  float total = 0;
#pragma unroll
  for (int k = 0; k < LIVE; k++) total += r[k];
  out[gid()] = total;
}
template <int LIVE, int BLOCKS>
__global__ void __launch_bounds__(256, BLOCKS) stir_within(const float *in, float *out, int rounds) {
  stir<LIVE>(in, out, rounds);
}

static void time_walks(float *a, float *b, float *c, int n, int each, int pad, int threads) {
  std::string name = to_string(n >> 20) + "M_" + to_string(each) + "+" + to_string(pad) + "_by_" +
                     to_string(threads);
  int blocks = n / each / threads, pitch = each + pad;
  by_events("sum", name, [&] { sum_chunk<<<blocks, threads>>>(a, c, each, pitch); });
  by_events("dot", name, [&] { dot_chunks<<<blocks, threads>>>(a, b, c, each, pitch); });
  by_events("fill", name, [&] { fill_chunk<<<blocks, threads>>>(c, each, pitch); });
  by_events("add", name, [&] { add_chunks<<<blocks, threads>>>(a, b, c, each, pitch); });
  by_events("scale", name, [&] { scale_chunk<<<blocks, threads>>>(c, each, pitch); });
}

template <int LIVE, int BLOCKS> static void time_spills(float *a, float *c) {
  by_events("spills", to_string(LIVE) + "_live_" + to_string(BLOCKS) + "_blocks",
            [&] { stir_within<LIVE, BLOCKS><<<1056, 256>>>(a, c, 32); });
}

int main(int argc, char **argv) {
  start_timing(argc, argv);
  float *a = random_floats(N + N / 8), *b = random_floats(N + N / 8), *c = random_floats(N + N / 8);
  for (int each : {4, 8, 16, 32, 64, 256, 1024}) time_walks(a, b, c, N, each, 0, 256);
  for (int each : {16, 64, 256}) time_walks(a, b, c, N, each, 1, 256);
  for (int each : {8, 32, 128}) time_walks(a, b, c, N / 8, each, 0, 256);
  time_walks(a, b, c, N / 8, 128, 1, 64);
  time_walks(a, b, c, N / 8, 512, 0, 1024);
  for (int each : {4, 16, 64})
    by_events("fours", to_string(each),
              [&] { sum_chunk_by_fours<<<N / 4 / each / 256, 256>>>((float4 *)a, c, each); });
  time_spills<48, 1>(a, c), time_spills<48, 5>(a, c), time_spills<48, 6>(a, c);
  time_spills<48, 8>(a, c), time_spills<96, 1>(a, c), time_spills<96, 3>(a, c);
  time_spills<96, 4>(a, c), time_spills<200, 1>(a, c), time_spills<200, 2>(a, c);
  cudaFree(a), cudaFree(b), cudaFree(c);
  return finish_timing();
}
