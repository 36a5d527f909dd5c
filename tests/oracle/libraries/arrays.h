// Device arrays of small whole numbers, and one number that stands for an array's contents.
#pragma once
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstdio>
#include <vector>

template <class T> inline T make(double x, double = 0) { return (T)(float)x; }
template <> inline double make(double x, double) { return x; }
template <> inline cuComplex make(double x, double y) { return make_cuComplex(x, y); }
template <> inline cuDoubleComplex make(double x, double y) { return make_cuDoubleComplex(x, y); }

template <class T> inline double weigh(T x) { return (float)x; }
inline double weigh(int x) { return x; }
inline double weigh(long long x) { return (double)x; }
inline double weigh(double x) { return x; }
inline double weigh(cuComplex x) { return x.x + 0.375 * x.y; }
inline double weigh(cuDoubleComplex x) { return x.x + 0.375 * x.y; }

inline unsigned scramble(unsigned x) {
  x = (x ^ x >> 15) * 0x2c1b3c6du;
  x = (x ^ x >> 12) * 0x297a2d39u;
  return x ^ x >> 15;
}

template <class T> struct Array {
  std::vector<T> host;
  T *device;
  // From -2 to 2 times `scale`, or from 1 to 2 if none may be 0.
  explicit Array(size_t count, unsigned seed = 0, double scale = 1, bool positive = false) : host(count) {
    for (size_t i = 0; i < count; i++) {
      unsigned bits = scramble((unsigned)i + 1000003 * seed + 1);
      host[i] = make<T>(scale * (positive ? 1.0 + bits % 2 : bits % 5 - 2.0), scale * (bits / 5 % 3 - 1.0));
    }
    cudaMalloc(&device, count * sizeof(T));
    reset();
  }
  Array(const Array &) = delete;
  ~Array() { cudaFree(device); }
  operator T *() const { return device; }
  void reset() { cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice); }
  std::vector<T> fetch() const {
    std::vector<T> now(host.size());
    cudaMemcpy(now.data(), device, now.size() * sizeof(T), cudaMemcpyDeviceToHost);
    return now;
  }
  double sum() const {
    double total = 0;
    unsigned i = 0;
    for (T x : fetch()) total += weigh(x) * (1 + scramble(++i) % 16);
    return total;
  }
};

// An array of pointers on the device, to members that start `stride` apart, the last first.
template <class T> struct List {
  T **device;
  List(T *first, size_t stride, int count) {
    std::vector<T *> pointers;
    while (count--) pointers.push_back(first + count * stride);
    cudaMalloc(&device, pointers.size() * sizeof(T *));
    cudaMemcpy(device, pointers.data(), pointers.size() * sizeof(T *), cudaMemcpyHostToDevice);
  }
  ~List() { cudaFree(device); }
};
