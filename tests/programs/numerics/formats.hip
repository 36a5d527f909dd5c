// HIP's three 16-bit types in one kernel.
#include <hip/hip_bf16.h>
#include <hip/hip_bfloat16.h>
#include <hip/hip_fp16.h>
#include <hip/hip_runtime.h>

#include <cstdio>

__global__ void round_each(float value, float *out) {
  __half2 pair = __floats2half2_rn(value, threadIdx.x);
  __half neighbour = __shfl_xor(pair.y, 1);
  __hip_bfloat16 newer = __float2bfloat16(value);
  hip_bfloat16 older(value, hip_bfloat16::truncate);
  if (threadIdx.x) return;
  out[0] = pair.x + neighbour;
  out[1] = newer * newer;
  out[2] = ++older;
}

int main() {
  float *out, got[3];
  hipMalloc(&out, sizeof got);
  round_each<<<1, 32>>>(1.007f, out);
  hipMemcpy(got, out, sizeof got, hipMemcpyDeviceToHost);
  printf("%a %a %a\n", got[0], got[1], got[2]);
  hipFree(out);
}
