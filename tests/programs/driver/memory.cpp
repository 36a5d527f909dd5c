// The driver's allocations, copies, fills, pointers and virtual memory.
#include <vector>

#include "show.h"

static void pointers(CUdeviceptr device) {
  int pageable = 0;
  void *pinned;
  MUST(cuMemAllocHost(&pinned, 64));
  for (CUdeviceptr each : {device + 8, (CUdeviceptr)pinned, (CUdeviceptr)&pageable}) {
    unsigned type = 9;
    CUdeviceptr host = 0;
    SHOW(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, each));
    SHOW(cuPointerGetAttribute(&host, CU_POINTER_ATTRIBUTE_HOST_POINTER, each));
    CUpointer_attribute which = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    void *result = &type;
    SHOW(cuPointerGetAttributes(1, &which, &result, each));
    VALUE(type);
  }
  CUdeviceptr base;
  size_t bytes;
  SHOW(cuMemGetAddressRange(&base, &bytes, device + 8));
  VALUE(base == device && bytes == 64);
  SHOW(cuMemGetAddressRange(&base, &bytes, (CUdeviceptr)&pageable));
  SHOW(cuMemFree((CUdeviceptr)pinned));
  SHOW(cuMemFreeHost(pinned));
}

static void rectangles() {
  CUdeviceptr rows;
  size_t pitch;
  SHOW(cuMemAllocPitch(&rows, &pitch, 40, 3, 3));
  MUST(cuMemAllocPitch(&rows, &pitch, 40, 3, 4));
  VALUE(pitch);
  MUST(cuMemsetD2D32(rows, pitch, 5, 10, 3));
  MUST(cuMemsetD2D16(rows + pitch + 4, pitch, 0x0102, 2, 2));
  SHOW(cuMemsetD2D32(rows, 8, 5, 10, 3));
  int host[2][3] = {};
  CUDA_MEMCPY2D copy = {};
  copy.srcDevice = rows, copy.srcPitch = pitch, copy.srcY = 1;
  copy.dstHost = host, copy.dstPitch = sizeof host[0];
  copy.WidthInBytes = sizeof host[0], copy.Height = 2;
  SHOW(cuMemcpy2D(&copy));
  copy.srcMemoryType = CU_MEMORYTYPE_DEVICE, copy.dstMemoryType = CU_MEMORYTYPE_HOST;
  SHOW(cuMemcpy2D(&copy));
  printf("%x %x %x\n", host[0][0], host[1][1], host[1][2]);
  copy.dstPitch = 4;
  SHOW(cuMemcpy2D(&copy));
  MUST(cuMemFree(rows));
}

static void virtual_memory() {
  CUmemAllocationProp kind = {};
  kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
  kind.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
  CUmemAccessDesc access = {kind.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  size_t step;
  MUST(cuMemGetAllocationGranularity(&step, &kind, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
  VALUE(step);
  CUdeviceptr range, other;
  CUmemGenericAllocationHandle first, second;
  SHOW(cuMemCreate(&first, 100, &kind, 0));
  SHOW(cuMemAddressReserve(&range, 100, 0, 0, 0));
  MUST(cuMemAddressReserve(&range, 2 * step, 0, 0, 0));
  MUST(cuMemAddressReserve(&other, step, 0, 0, 0));
  MUST(cuMemCreate(&first, step, &kind, 0));
  int compresses;
  MUST(cuDeviceGetAttribute(&compresses, CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED, 0));
  kind.allocFlags.compressionType = CU_MEM_ALLOCATION_COMP_GENERIC;
  MUST(cuMemCreate(&second, step, &kind, 0));
  MUST(cuMemGetAllocationPropertiesFromHandle(&kind, second));
  VALUE(compresses * kind.allocFlags.compressionType);
  SHOW(cuMemSetAccess(range, step, &access, 1));
  SHOW(cuMemMap(range, 2 * step, 0, first, 0));
  MUST(cuMemMap(range, step, 0, first, 0));
  SHOW(cuMemMap(range, step, 0, second, 0));
  SHOW(cuMemsetD32(range, 1, 1));
  MUST(cuMemSetAccess(range, step, &access, 1));
  MUST(cuMemsetD32(range, 11, step / 4));
  MUST(cuCtxSynchronize());
  MUST(cuMemMap(range + step, step, 0, second, 0));
  MUST(cuMemSetAccess(range + step, step, &access, 1));
  int across[2] = {12, 13};
  SHOW(cuMemcpyHtoD(range + step - 4, across, sizeof across));
  MUST(cuMemRelease(first));
  SHOW(cuMemAddressFree(range, 2 * step));
  MUST(cuMemUnmap(range + step, step));
  MUST(cuMemMap(other, step, 0, second, 0));
  MUST(cuMemSetAccess(other, step, &access, 1));
  printf("%d %d %d\n", int_at(range), int_at(range + step - 4), int_at(other));
  MUST(cuMemUnmap(range, step));
  MUST(cuMemUnmap(other, step));
  MUST(cuMemRelease(second));
  SHOW(cuMemAddressFree(range, 2 * step));
  MUST(cuMemAddressFree(other, step));
}

int main() {
  start();
  CUdeviceptr device;
  int host[32] = {1, 2, 3};
  SHOW(cuMemAlloc(&device, 0));
  SHOW(cuMemAlloc(&device, 1ULL << 50));
  SHOW(cuMemAlloc(nullptr, 4));
  MUST(cuMemAlloc(&device, 64));
  SHOW(cuMemcpyHtoD(device, host, 64));
  SHOW(cuMemcpyHtoD(device, host, 128));
  SHOW(cuMemcpyHtoD(0, host, 4));
  SHOW(cuMemcpyHtoD(0, host, 0));
  SHOW(cuMemcpyHtoD((CUdeviceptr)host, host + 4, 4));
  SHOW(cuMemcpyDtoD(device + 32, device + 4, 8));
  VALUE(int_at(device + 36));
  SHOW(cuMemsetD16(device, 0x1234, 2));
  VALUE(int_at(device));
  SHOW(cuMemsetD32(device + 2, 0, 1));
  SHOW(cuMemsetD32(device, 0, 17));
  pointers(device);
  SHOW(cuMemFree(device + 4));
  SHOW(cuMemFree(device));
  SHOW(cuMemFree(device));
  SHOW(cuMemFree(0));
  rectangles();
  virtual_memory();
}
