// What HIP has and CUDA has not. It prints the same over warplab's headers and over the toolkit's.
#include <hip/hip_runtime.h>

__constant__ int offset;

template <class T, int Scale> __global__ void number(T *out) {
  HIP_DYNAMIC_SHARED(int, scratch)
  scratch[hipThreadIdx_x] = int(hipBlockIdx_x * hipBlockDim_x + hipThreadIdx_x);
  out[scratch[hipThreadIdx_x]] = scratch[hipThreadIdx_x] * Scale + offset + int(hipGridDim_x);
}

__global__ void talk(int *out) {
  int lane = int(__lane_id());
  int votes = __popcll(__ballot(lane % 3 == 0)) + __any(lane == 7) + __all(lane < 7);
  int values[] = {__shfl(lane, 5),
                  __shfl_up(lane, 2),
                  __shfl_down(lane, 1, 4),
                  __shfl_xor(lane, 8),
                  votes,
                  int(__bitextract_u32(0xabcd, 4, 8))};
  if (lane == 3) memcpy(out, values, sizeof values);
}

__global__ void mix(float4 *v) { v[0] += -(2 * v[0] - make_float4(1, 2, 3, 4)) / 4; }
__global__ void nothing() {}

// A program's own operator wins.
static int2 operator+(int2 a, int2 b) { return make_int2(a.x * b.x, a.y * b.y); }

static void show(hipError_t error) {
  printf("%d %s \"%s\"\n", error, hipGetErrorName(error), hipGetErrorString(error));
}

int main() {
  int *out = nullptr, seven = 7;
  float4 *vector = nullptr;
  hipDeviceProp_t properties;
  show(hipGetDeviceProperties(&properties, 0));
  printf("%s %d %d\n", properties.gcnArchName, properties.clockRate, properties.warpSize);
  show(hipHostMalloc(&out, 64 * sizeof(int), hipHostMallocDefault));
  show(hipHostMalloc((void **)&vector, sizeof *vector));
  show(hipMemcpyToSymbol(HIP_SYMBOL(offset), &seven, sizeof seven));
  hipLaunchKernelGGL(HIP_KERNEL_NAME(number<int, 10>), dim3(2), dim3(32), 128, nullptr, out);
  hipLaunchKernelGGL(nothing, 1, 1, 0, nullptr);
  show(hipDeviceSynchronize());
  printf("%d\n", out[63]);

  *vector = make_float4(8, 8, 8, 8);
  hipLaunchKernelGGL((talk), 1, 32, 0, hipStreamDefault, out);
  mix<<<1, 1>>>(vector);
  show(hipStreamSynchronize(hipStreamDefault));
  for (int i = 0; i < 6; i++) printf("%d ", out[i]);
  printf("%g %g %d\n", vector->x, vector->w, (make_int2(2, 3) + make_int2(4, 5)).y);

  hipLaunchKernelGGL(nothing, 1, 2048, 0, nullptr);
  show(hipGetLastError());
  nothing<<<0, 1>>>();
  show(hipPeekAtLastError());
  show(hipGetLastError());
  show(hipFree(out));
  show(hipGetLastError());
  show(hipMalloc(&vector, size_t(1) << 50));
  show(hipEventDestroy(nullptr));
  show(hipHostFree(out));
}
