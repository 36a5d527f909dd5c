// Failed calls, reached through code that is inlined from warplab's headers and the system's.
#include <algorithm>
#include <memory>

#include <cuda_runtime.h>

template <int N> __global__ void nothing() {}

static inline void free_twice(int *pointer) {
  cudaFree(pointer);
  cudaFree(pointer); // BUG: in an inlined function of the user's own
}

int main() {
  int *pointer, host[4];
  nothing<1><<<0, 32>>>();   // BUG: through the kernel's stub
  nothing<1><<<1, 2048>>>(); // BUG: the same kernel again
  cudaMalloc(&pointer, 4);
  free_twice(pointer);
  int *pointers[] = {host};
  std::for_each(pointers, pointers + 1, cudaFree);   // BUG: through the C++ library
  for (int i = 0; i < 50000; i++) cudaSetDevice(-1); // BUG: many times
  cudaMalloc(&pointer, size_t(1) << 50);             // BUG: through a template of ours
}
