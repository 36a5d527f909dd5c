// The driver's start, its errors' texts, and contexts beside the runtime.
#include <cuda_runtime_api.h>

#include <thread>

#include "show.h"

static CUcontext current() {
  CUcontext context = nullptr;
  MUST(cuCtxGetCurrent(&context));
  return context;
}

static int is_active() {
  unsigned flags;
  int active = -1;
  MUST(cuDevicePrimaryCtxGetState(0, &flags, &active));
  return active;
}

static void look_up(const char *name, int version) {
  void *function = &version;
  auto found = CU_GET_PROC_ADDRESS_SUCCESS;
  CUresult status = cuGetProcAddress(name, &function, version, 0, &found);
  printf("%s of %d: %s\n", name, version, name_of(status));
  if (!status) printf("  %d %d\n", function != nullptr, (int)found);
}

int main() {
  int number;
  CUdevice device;
  CUcontext own, other, primary, popped;
  CUdeviceptr address;
  for (int code = 0; code < 1000; code++) {
    const char *name, *message;
    if (!cuGetErrorName((CUresult)code, &name) && !cuGetErrorString((CUresult)code, &message))
      printf("%d %s: %s\n", code, name, message);
  }
  look_up("cuMemAlloc", 12000);
  look_up("cuNoSuchCall", 12000);
  look_up("cuMemAlloc_v2", 12000);
  look_up("cuMemAlloc", 99000);
  SHOW(cuDriverGetVersion(&number));
  SHOW(cuDeviceGetCount(&number));
  SHOW(cuCtxGetCurrent(&own));
  SHOW(cuMemAlloc(&address, 4));
  SHOW(cuInit(1));
  SHOW(cuInit(0));
  SHOW(cuDeviceGet(&device, 99));
  SHOW(cuDeviceGet(nullptr, 0));
  SHOW(cuDeviceGetAttribute(&number, (CUdevice_attribute)9999, 0));
  SHOW(cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, 99));
  for (int which : {10, 16, 44, 75, 102}) {
    MUST(cuDeviceGetAttribute(&number, (CUdevice_attribute)which, 0));
    printf("attribute %d = %d\n", which, number);
  }

  puts("-- without a context");
  CUstream stream;
  VALUE(current() == nullptr);
  SHOW(cuMemAlloc(&address, 4));
  SHOW(cuCtxSynchronize());
  SHOW(cuCtxGetDevice(&device));
  SHOW(cuCtxPopCurrent(&popped));
  SHOW(cuCtxPushCurrent(nullptr));
  SHOW(cuCtxSetCurrent(nullptr));
  SHOW(cuStreamCreate(&stream, 0));
  SHOW(cuStreamSynchronize(nullptr));
  SHOW(cuDevicePrimaryCtxRelease(0));
  SHOW(cuCtxDestroy(nullptr));
  VALUE(is_active());

  puts("-- a stack");
  SHOW(cuCtxCreate(&own, nullptr, 3, 0));
  SHOW(cuCtxCreate(&own, nullptr, 0, 99));
  SHOW(cuCtxCreate(&own, nullptr, CU_CTX_SCHED_YIELD, 0));
  unsigned flags, version;
  MUST(cuCtxGetFlags(&flags));
  MUST(cuCtxGetApiVersion(own, &version));
  VALUE(flags & CU_CTX_SCHED_MASK);
  VALUE(version);
  MUST(cuStreamCreate(&stream, 0));
  MUST(cuMemAlloc(&address, 4));
  MUST(cuCtxCreate(&other, nullptr, 0, 0));
  VALUE(current() == other);
  std::thread([] { VALUE(current() == nullptr); }).join();
  CUevent event;
  MUST(cuEventCreate(&event, 0));
  SHOW(cuEventRecord(event, stream));
  MUST(cuStreamGetCtx(stream, &popped));
  VALUE(popped == own);
  SHOW(cuMemsetD32(address, 7, 1));
  MUST(cuCtxPopCurrent(&popped));
  VALUE(popped == other && current() == own);
  MUST(cuCtxPushCurrent(other));
  SHOW(cuCtxDestroy(other));
  VALUE(current() == own);
  VALUE(is_active());

  puts("-- the runtime in a program's own context");
  void *pointer;
  VALUE(cudaMalloc(&pointer, 4));
  VALUE(current() == own);
  MUST(cuPointerGetAttribute(&popped, CU_POINTER_ATTRIBUTE_CONTEXT, (CUdeviceptr)pointer));
  VALUE(popped == own);
  SHOW(cuMemAlloc(&address, 0));
  VALUE(cudaGetLastError());
  std::thread([&] { SHOW(cuCtxDestroy(own)); }).join();
  SHOW(cuMemAlloc(&address, 4));
  MUST(cuCtxSetCurrent(nullptr));

  puts("-- the primary context");
  MUST(cuDevicePrimaryCtxRetain(&primary, 0));
  VALUE(is_active());
  VALUE(current() == nullptr);
  SHOW(cuCtxDestroy(primary));
  MUST(cuCtxSetCurrent(primary));
  MUST(cuMemAlloc(&address, 4));
  MUST(cuDevicePrimaryCtxRelease(0));
  VALUE(is_active());
  SHOW(cuMemAlloc(&address, 4));
  MUST(cuCtxSetCurrent(nullptr));
  VALUE(cudaMalloc(&pointer, 4));
  VALUE(current() == primary);
  VALUE(is_active());
  MUST(cuDevicePrimaryCtxRetain(&primary, 0));
  MUST(cuMemsetD32((CUdeviceptr)pointer, 41, 1));
  MUST(cuDevicePrimaryCtxRelease(0));
  VALUE(int_at((CUdeviceptr)pointer));
  SHOW(cuMemFree((CUdeviceptr)pointer));
}
