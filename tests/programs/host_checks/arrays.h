// Kernels and buffers that quiet_bugs.cu and idioms.cu share.
#pragma once
#include <algorithm>
#include <cassert>
#include <cfloat>
#include <climits>
#include <cstdlib>
#include <vector>

#include "cases.h"

#define INDEX int(blockIdx.x * blockDim.x + threadIdx.x)

template <class T> __global__ void raise(T *x, int n) {
  if (INDEX < n) x[INDEX] += 1;
}
template <class T> __global__ void number(T *x, int n) {
  if (INDEX < n) x[INDEX] = INDEX;
}
static __global__ void raise_all(int *x) { x[INDEX] += 1; }
static __global__ void raise_rows(int *x, int width, int height, int pitch) {
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (INDEX < width && y < height) x[y * pitch + INDEX] += 1;
}
static __global__ void raise_in_strides(int *x, int n) {
  for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) x[i] += 1;
}
static __global__ void add_up(const int *x, int n, int *total) {
  if (INDEX < n) atomicAdd(total, x[INDEX]);
}
static __global__ void mark_positive(const int *in, int *out) {
  if (in[INDEX] > 0) out[INDEX] = 1;
}
static __global__ void put(int *x, int at) { x[at] = at; }

template <class T = int> static T *on_device(size_t count, bool is_zeroed = true) {
  T *data = nullptr;
  cudaMalloc(&data, count * sizeof(T));
  if (is_zeroed) cudaMemset(data, 0, count * sizeof(T));
  return data;
}

template <class T = int> static T *managed(size_t count, bool is_zeroed = true) {
  T *data = nullptr;
  cudaMallocManaged(&data, count * sizeof(T));
  if (is_zeroed) memset(data, 0, count * sizeof(T));
  return data;
}

template <class T> static std::vector<T> fetch(const T *data, size_t count) {
  std::vector<T> values(count);
  cudaMemcpy(values.data(), data, count * sizeof(T), cudaMemcpyDeviceToHost);
  return values;
}

int main(int, char **argv) {
  int status = run_case(argv[1]);
  cudaDeviceReset(); // waits, and frees everything
  return status;
}
