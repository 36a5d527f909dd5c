// Prints what the host and a kernel know of the device, and tries its limits.
#include <hip/hip_runtime.h>

#if defined(__NVCC__) && defined(__HIP_PLATFORM_AMD__)
#error hipcc is not nvcc
#endif

__global__ void describe() {
#if defined(__gfx90a__) && defined(__GFX9__)
  printf("gfx90a");
#elif defined(__gfx942__) && defined(__GFX9__)
  printf("gfx942");
#elif defined(__gfx950__) && defined(__GFX9__)
  printf("gfx950");
#elif defined(__gfx1100__) && defined(__GFX11__)
  printf("gfx1100");
#endif
#ifdef __CUDA_ARCH__
  printf("sm_%d", __CUDA_ARCH__ / 10);
#endif
  printf(" %d\n", (int)warpSize);
}

__global__ void use_shared(int last) {
  extern __shared__ char bytes[];
  if (threadIdx.z == 0) bytes[last] = 1;
}

int main() {
  hipDeviceProp_t p;
  if (hipGetDeviceProperties(&p, 0) != hipSuccess) return 1;
#ifdef __HIP_PLATFORM_AMD__
  printf("amd ");
#endif
#ifdef __HIP_PLATFORM_NVIDIA__
  printf("nvidia ");
#endif
  printf("%s %d %zu %d ", p.gcnArchName, p.warpSize, p.sharedMemPerBlock, p.multiProcessorCount);
  fflush(stdout);
  describe<<<1, 1>>>();
  use_shared<<<1, dim3(1, 1, p.maxThreadsDim[2]), p.sharedMemPerBlock>>>(p.sharedMemPerBlock - 1);
  return hipDeviceSynchronize() || hipGetLastError();
}
