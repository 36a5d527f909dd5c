// The harness of the timing programs. Usage: PROGRAM [repeats [prefix...]]
// Each case prints "experiment,case,ms": the median of its timings. Prefixes select experiments.
#pragma once
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <string>
#include <vector>

using std::to_string;

static int repeats = 2;
static std::vector<std::string> prefixes;

__device__ inline int gid() { return blockIdx.x * blockDim.x + threadIdx.x; }
__host__ __device__ inline unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 0x45d9f3bu;
  x = (x ^ x >> 16) * 0x45d9f3bu;
  return x ^ x >> 16;
}
__global__ void fill(float *out) { out[gid()] = (scramble(gid()) >> 8) / 16777216.0f; }

inline void start_timing(int argc, char **argv) {
  if (argc > 1) repeats = atoi(argv[1]);
  for (int i = 2; i < argc; i++) prefixes.push_back(argv[i]);
  puts("experiment,case,ms");
}

// `count` floats in [0, 1), for a multiple of 256.
inline float *random_floats(int count) {
  float *data;
  cudaMalloc(&data, count * sizeof(float));
  fill<<<count / 256, 256>>>(data);
  return data;
}

template <class Timer>
void print_median(const char *experiment, const std::string &name, Timer timer) {
  bool wanted = prefixes.empty();
  for (const std::string &prefix : prefixes)
    wanted |= !strncmp(experiment, prefix.c_str(), prefix.size());
  if (!wanted) return;
  std::vector<float> ms(repeats);
  for (float &t : ms) t = timer();
  std::sort(ms.begin(), ms.end());
  printf("%s,%s,%.4f\n", experiment, name.c_str(), ms[(repeats - 1) / 2]);
}

template <class Work> void by_events(const char *experiment, const std::string &name, Work work) {
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  print_median(experiment, name, [&] {
    float ms;
    cudaEventRecord(start);
    work();
    cudaEventRecord(stop);
    cudaEventSynchronize(stop);
    cudaEventElapsedTime(&ms, start, stop);
    return ms;
  });
  cudaEventDestroy(start);
  cudaEventDestroy(stop);
}

template <class Work> void by_clock(const char *experiment, const std::string &name, Work work) {
  print_median(experiment, name, [&] {
    cudaDeviceSynchronize();
    auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<float, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
  });
}

inline int finish_timing() {
  cudaError_t status = cudaDeviceSynchronize();
  if (status == cudaSuccess) status = cudaGetLastError();
  if (status != cudaSuccess) fprintf(stderr, "%s\n", cudaGetErrorString(status));
  return status != cudaSuccess;
}
