// Struct copies whose accesses must be as wide as nvcc's. It prints its own path, where the PTX is.
#include <cstdio>

struct Pair {
  double a, b;
};
struct __align__(16) Eight {
  float x[8];
};
struct __attribute__((packed)) Packed {
  char tag;
  float4 value;
};

extern "C" {
__global__ void plain(float4 *to, const float4 *from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void pair(Pair *to, const Pair *from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void eight(Eight *to, const Eight *from) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void zero(float4 *to) { to[threadIdx.x] = float4{}; }
__global__ void made(float4 *to) { to[threadIdx.x] = make_float4(0, 0, 0, 0); }
__global__ void packed(Packed *to, const Packed *from) { to->value = from->value; }

__global__ void one_field(int4 *to, const int4 *from) {
  int4 value = from[threadIdx.x];
  value.x += 1;
  to[threadIdx.x] = value;
}

__global__ void staged(float *to, const float *from) {
  __shared__ float tile[128];
  float held[4];
  *(float4 *)&tile[4 * threadIdx.x] = ((const float4 *)from)[threadIdx.x];
  __syncthreads();
  *(float4 *)held = *(float4 *)&tile[4 * (31 - threadIdx.x)];
  held[1] += held[0];
  ((float4 *)to)[threadIdx.x] = *(float4 *)held;
}

// The store may change `count`, for all that nvcc assumes from types.
__global__ void punned(float *value, int *count) {
  int before = *count;
  *value = 1;
  count[1] = before + *count;
}

__global__ void fused(float *x) { x[0] = x[1] * x[2] + x[3]; }
}

int main(int, char **arguments) { printf("%s", arguments[0]); }
