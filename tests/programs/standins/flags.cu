// Prints what the compiler's flags have changed.
#include <cstdio>
#ifdef _OPENMP
#include <omp.h>
#endif

__global__ void compute(float *out, float tiny, float near_one) {
  out[0] = tiny * near_one;
  out[1] = near_one * near_one - 1.0F;
#ifdef __CUDA_ARCH__
  out[2] = __CUDA_ARCH__;
#endif
}

int main(int count, char **arguments) {
  float *out;
  cudaMallocManaged(&out, 3 * sizeof *out);
  const float step = 1.0F / 8192; // its square is lost when a product near 1 is rounded
  compute<<<1, 1>>>(out, 1e-40F, 1.0F + step);
  cudaDeviceSynchronize();
  printf("flushed=%d fused=%d arch=%g", out[0] == 0, out[1] != 2 * step, out[2]);
  cudaFree(out);
#ifdef __NVCC__
  printf(" nvcc=%d", __CUDACC_VER_MAJOR__);
#endif
#ifdef __HIPCC__
  printf(" hipcc");
#endif
#ifdef _OPENMP
  int numbers = 0;
  omp_set_num_threads(3);
#pragma omp parallel reduction(+ : numbers)
  numbers += 1 << omp_get_thread_num();
  printf(" threads=%d", numbers);
#endif
#ifdef WORD
  printf(" %s", WORD);
#endif
  printf(" %s\n", count > 1 ? arguments[1] : "-");
}
