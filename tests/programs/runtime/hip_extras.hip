// Calls, atomics and complex numbers that HIP has and CUDA has not.
#include <hip/hip_common.h>
#include <hip/hip_complex.h>
#include <hip/hip_runtime.h>

struct Totals {
  float least, most, left;
  double widest, swapped;
  size_t count, bits;
  unsigned long long below, above;
  unsigned inserted;
  hipFloatComplex square;
};

// A program's own version wins over HIP's.
__device__ double atomicMin(double *, double) { return 42; }

__global__ void gather(Totals *t) {
  int i = int(blockIdx.x * blockDim.x + threadIdx.x);
  atomicMin(&t->least, float(i % 50) - 7.5F);
  atomicMax(&t->most, -float(i) - 2);
  atomicSub(&t->left, 0.5F);
  atomicMax(&t->widest, i * 0.25);
  atomicAdd(&t->count, size_t(1) << 32);
  atomicOr(&t->bits, size_t(1) << (i % 36));
  if (i != 3) return;
  atomicExch(&t->swapped, atomicMin(&t->widest, 0.0));
  atomicCAS(&t->swapped, 42.0, 43.0);
  t->below = __lanemask_lt();
  t->above = __lanemask_gt();
#if __HIP_ARCH_HAS_WARP_SHUFFLE__
  t->inserted = __bitinsert_u32(0xabcd, 0x123, 4, 8);
#endif
  t->square = hipCmulf(make_hipFloatComplex(1, 2), make_hipFloatComplex(1, 2));
}

int main() {
  Totals t = {}, *totals = nullptr;
  t.most = -100;
  hipMalloc(&totals, sizeof t);
  hipMemcpyHtoD(totals, &t, sizeof t);
  gather<<<4, 64>>>(totals);
  hipMemcpyDtoH(&t, totals, sizeof t);
  printf("%g %g %g %g %g %zx %zx\n", t.least, t.most, t.left, t.widest, t.swapped, t.count, t.bits);
  printf("%llx %llx %x %g %g\n", t.below, t.above, t.inserted, hipCrealf(t.square),
         hipCsqabsf(t.square));

  unsigned words[4];
  hipMemsetD32(totals, 0x01020304, 4);
  hipMemsetD16(totals, 0xbeef, 3);
  hipMemsetD16Async(totals, 0x7777, 1);
  hipMemcpyDtoH(words, totals, sizeof words);
  printf("%x %x %x %x\n", words[0], words[1], words[2], words[3]);
  hipFree(totals);

  hipDevice_t device = -1;
  hipDeviceProp_t properties;
  char name[7];
  int major = 0, minor = -1;
  size_t bytes = 0;
  hipDeviceGet(&device, 0);
  hipDeviceGetName(name, sizeof name, device);
  hipDeviceComputeCapability(&major, &minor, device);
  hipDeviceTotalMem(&bytes, device);
  hipGetDeviceProperties(&properties, device);
  printf("%s %d.%d %d %d\n", name, major, minor, bytes == properties.totalGlobalMem,
         properties.arch.hasWarpShuffle);
}
