// Inline PTX as people write it. With an argument it launches a kernel that cannot be run.
#include <stdio.h>

__device__ unsigned triangle(unsigned n) {
  unsigned sum;
  asm("{ .reg .pred done; .reg .u32 i, t<2>;\n"
      "  mov.u32 %0, 0; mov.u32 i, %1; // count down\n"
      "again: setp.eq.u32 done, i, 0; @done bra out;\n"
      "  add.u32 t0, %0, i; mov.u32 %0, t0; add .s32 i, i, -(3 - 2); bra again;\n"
      "out: }"
      : "=&r"(sum)
      : "r"(n));
  return sum;
}

__global__ void sums(unsigned n) {
  float half;
  asm("mul.f32 %0, 0f3F800000, 0.5;" : "=f"(half));
  printf("%u %u %.1f\n", triangle(n), triangle(2 * n), half);
}

__global__ void sample(unsigned long long texture, float *out) {
  asm volatile("tex.1d.v4.f32.s32 {%0, _, _, _}, [%1, {0}], {1};" : "=f"(*out) : "l"(texture));
}

int main(int argc, char **) {
  sums<<<1, 1>>>(4);
  if (argc > 1) sample<<<1, 1>>>(0, nullptr);
  return cudaDeviceSynchronize();
}
