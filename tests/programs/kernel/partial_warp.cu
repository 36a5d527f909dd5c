// A tensor core's product is undefined once lanes of the warp have left.
#include <cstdio>

__global__ void multiply(unsigned lanes) {
  if (threadIdx.x >= lanes) return;
  float d[4] = {};
  asm volatile("mma.sync.aligned.m16n8k4.row.col.f32.tf32.tf32.f32 {%0, %1, %2, %3}, {%4, %4}, "
               "{%4}, {%0, %1, %2, %3};"
               : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
               : "r"(lanes));
}

int main() {
  for (unsigned lanes = 32; lanes >= 16; lanes -= 16) {
    multiply<<<1, 32>>>(lanes);
    printf("%u lanes: %s\n", lanes, cudaGetErrorName(cudaDeviceSynchronize()));
  }
}
