// What allocations, copies and fills return for odd arguments.
#include <cstdlib>
#include <cstring>

#include "show.h"

__device__ int table[4] = {1, 2, 3, 4};
__constant__ int weights[4];
alignas(4096) static char page[3 * 4096];
static char host[4096], other[4096];

static void directions(char *device, char *second, char *pinned) {
  const char *names[] = {"pageable", "pinned", "device"};
  char *targets[] = {host, pinned, device}, *sources[] = {other, pinned + 512, second};
  for (int to = 0; to < 3; to++)
    for (int from = 0; from < 3; from++)
      for (int kind = 0; kind <= 4; kind++) {
        cudaError_t error = cudaMemcpy(targets[to], sources[from], 16, cudaMemcpyKind(kind));
        cudaError_t in_2d =
            cudaMemcpy2D(targets[to], 32, sources[from], 32, 16, 2, cudaMemcpyKind(kind));
        printf("to %s from %s as kind %d: %s, in 2-D %s\n", names[to], names[from], kind,
               cudaGetErrorName(error), cudaGetErrorName(in_2d));
      }
}

static void ranges(char *device, char *second, char *pinned) {
  TRY(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(device, host, 0, cudaMemcpyKind(7)));
  TRY(cudaMemcpy(nullptr, host, 4, cudaMemcpyHostToHost));
  TRY(cudaMemcpy(device + 990, host, 11, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(device, second, 1001, cudaMemcpyDeviceToDevice));
  TRY(cudaMemcpy(device, device + 4, 16, cudaMemcpyDeviceToDevice));
  TRY(cudaMemcpy(pinned + 990, device, 11, cudaMemcpyDeviceToHost));
  TRY(cudaMemcpy(device, pinned + 990, 11, cudaMemcpyHostToDevice));
  TRY(cudaMemcpyPeer(device, 0, second, 0, 16));
  TRY(cudaMemcpyPeer(device, 0, second, 9, 16));
  TRY(cudaMemset(host, 0, 16));
  TRY(cudaMemset(pinned, 7, 16));
  VALUE(pinned[15]);
  TRY(cudaMemset(nullptr, 0, 0));
  TRY(cudaMemset(device, 0, 1001));
  TRY(cudaMemcpy2D(device, 100, host, 100, 100, 11, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2D(device, 300, host, 100, 100, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2D(device, 0, host, 0, 100, 1, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2D(device, 50, host, 100, 100, 1, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2D(device, 50, host, 100, 100, 0, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy2D(device, 100, host, 100, 100, 2, cudaMemcpyKind(7)));
  TRY(cudaMemset2D(device, 100, 0, 100, 11));
  TRY(cudaMemset2D(device, 50, 0, 100, 1));
}

static void volumes() {
  cudaPitchedPtr volume = {}, empty = {};
  size_t pitch = 77;
  void *none = host;
  TRY(cudaMallocPitch(&none, &pitch, 0, 5));
  VALUE(none == nullptr);
  VALUE(pitch);
  TRY(cudaMallocPitch(&none, nullptr, 4, 5));
  TRY(cudaMalloc3D(&empty, make_cudaExtent(10, 0, 3)));
  printf("null %d pitch %zu x %zu y %zu\n", !empty.ptr, empty.pitch, empty.xsize, empty.ysize);
  TRY(cudaMalloc3D(&volume, make_cudaExtent(600, 5, 3)));
  printf("pitch %zu x %zu y %zu\n", volume.pitch, volume.xsize, volume.ysize);
  TRY(cudaMemset3D(volume, 1, make_cudaExtent(600, 5, 3)));
  TRY(cudaMemset3D(volume, 2, make_cudaExtent(3, 2, 2)));
  TRY(cudaMemset3D(volume, 2, make_cudaExtent(600, 5, 4)));
  TRY(cudaMemset3D(volume, 2, make_cudaExtent(600, 6, 2)));
  TRY(cudaMemset3D(volume, 2, make_cudaExtent(1025, 2, 2)));

  cudaMemcpy3DParms good = {};
  good.srcPtr = volume;
  good.dstPtr = make_cudaPitchedPtr(host, 4, 4, 3);
  good.extent = make_cudaExtent(4, 3, 3);
  good.kind = cudaMemcpyDeviceToHost;
  TRY(cudaMemcpy3D(&good));
  for (int i = 0; i < 36; i++) printf("%d%s", host[i], i == 35 ? "\n" : "");
  cudaMemcpy3DParms too_wide = good, too_high = good, too_deep = good, past_row = good,
                    past_slice = good, no_source = good, nothing = good;
  too_wide.extent.width = 5;
  too_high.extent.height = 4;
  too_deep.extent.depth = 4;
  past_row.srcPos.x = 1022;
  past_slice.srcPos.y = 3;
  no_source.srcPtr.ptr = nullptr;
  nothing.extent.depth = 0;
  TRY(cudaMemcpy3D(&too_wide));
  TRY(cudaMemcpy3D(&too_high));
  TRY(cudaMemcpy3D(&too_deep));
  TRY(cudaMemcpy3D(&past_row));
  TRY(cudaMemcpy3D(&past_slice));
  TRY(cudaMemcpy3D(&no_source));
  TRY(cudaMemcpy3D(&nothing));
  TRY(cudaMemcpy3D(nullptr));
  TRY(cudaFree(volume.ptr));
}

static void symbols(char *device) {
  int *address = nullptr, back[4] = {};
  size_t size = 0;
  TRY(cudaMemcpyToSymbol("table", host, 4));
  TRY(cudaMemcpyToSymbol(host, other, 0));
  TRY(cudaMemcpyToSymbol(table, device, 4, 0, cudaMemcpyDeviceToDevice));
  TRY(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyHostToHost));
  TRY(cudaMemcpyToSymbol(table, host, 4, 0, cudaMemcpyDefault));
  TRY(cudaMemcpyToSymbol(table, nullptr, 4));
  TRY(cudaMemcpyFromSymbol(back, table, 4, 0, cudaMemcpyHostToDevice));
  TRY(cudaMemcpyFromSymbolAsync(back, table, 8, 8, cudaMemcpyDeviceToHost));
  VALUE(back[1]);
  TRY(cudaMemcpy(table, host, 4, cudaMemcpyHostToDevice));
  TRY(cudaGetSymbolSize(&size, host));
  TRY(cudaGetSymbolAddress((void **)&address, host));
  TRY(cudaGetSymbolAddress((void **)&address, weights));
  TRY(cudaMemset(address, 1, 16));
  TRY(cudaMemcpyFromSymbol(back, weights, 16));
  VALUE(back[3]);
  TRY(cudaFree(address));
}

static void pinning(char *device, char *pinned) {
  void *pointer = host;
  unsigned flags = 99;
  cudaPointerAttributes attributes = {};
  TRY(cudaMallocHost(&pointer, 0));
  VALUE(pointer == nullptr);
  TRY(cudaMallocHost((void **)nullptr, 4));
  TRY(cudaHostAlloc(&pointer, 4, 0x40));
  TRY(cudaHostGetFlags(&flags, pinned + 1));
  VALUE(flags);
  TRY(cudaHostGetFlags(&flags, host));
  TRY(cudaHostAlloc(&pointer, 4, cudaHostAllocPortable | cudaHostAllocWriteCombined));
  TRY(cudaHostGetFlags(&flags, pointer));
  VALUE(flags);
  TRY(cudaFreeHost(pointer));
  TRY(cudaFreeHost(pointer));
  TRY(cudaFreeHost(device));
  TRY(cudaFreeHost(pinned + 1));
  TRY(cudaHostGetDevicePointer(&pointer, host, 0));
  TRY(cudaHostGetDevicePointer(&pointer, pinned, 1));
  TRY(cudaHostGetDevicePointer(&pointer, device, 0));
  TRY(cudaHostRegister(nullptr, 4, 0));
  TRY(cudaHostRegister(page, 0, 0));
  TRY(cudaHostRegister(page, 100, 0x40));
  TRY(cudaHostRegister(pinned, 100, 0));
  TRY(cudaHostRegister(device, 100, 0));
  TRY(cudaHostRegister(page + 8, 100, 0));
  TRY(cudaHostRegister(page + 8, 100, 0));
  TRY(cudaHostRegister(page, 9, 0));
  TRY(cudaHostRegister(page + 200, 100, 0));
  TRY(cudaHostGetDevicePointer(&pointer, page + 9, 0));
  VALUE(pointer == page + 9);
  TRY(cudaPointerGetAttributes(&attributes, page + 9));
  VALUE(attributes.type);
  TRY(cudaMemcpy(device, page + 8, 101, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(device, page, 50, cudaMemcpyHostToDevice));
  TRY(cudaFreeHost(page + 8));
  TRY(cudaHostUnregister(page + 9));
  TRY(cudaHostUnregister(page + 8));
  TRY(cudaHostUnregister(page + 8));
  TRY(cudaHostUnregister(page + 200));
  TRY(cudaHostUnregister(pinned));
  TRY(cudaHostUnregister(nullptr));
  TRY(cudaPointerGetAttributes(&attributes, host));
  printf("type %d device %d device pointer %d host pointer %d\n", attributes.type,
         attributes.device, attributes.devicePointer == host, attributes.hostPointer == host);
  TRY(cudaPointerGetAttributes(&attributes, nullptr));
  TRY(cudaPointerGetAttributes(nullptr, device));
}

static void pools(char *device, char *pinned) {
  cudaMemPool_t pool = nullptr, own = nullptr;
  unsigned long long bytes = 1;
  int allowed = 7;
  void *pointer = host;
  TRY(cudaDeviceGetDefaultMemPool(&pool, 9));
  TRY(cudaDeviceGetDefaultMemPool(&pool, 0));
  TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &bytes));
  VALUE(bytes);
  TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &allowed));
  VALUE(allowed);
  TRY(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttr(77), &bytes));
  TRY(cudaMemPoolGetAttribute(nullptr, cudaMemPoolAttrReleaseThreshold, &bytes));
  TRY(cudaMallocAsync(&pointer, 0, nullptr));
  VALUE(pointer == nullptr);
  TRY(cudaMallocAsync(&pointer, size_t(1) << 50, nullptr));
  TRY(cudaMallocAsync(&pointer, 1000, nullptr));
  TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &bytes));
  VALUE(bytes);
  TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &bytes));
  VALUE(bytes);
  TRY(cudaFree(pointer));
  TRY(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemHigh, &bytes));
  VALUE(bytes);
  TRY(cudaMemPoolTrimTo(pool, 0));
  TRY(cudaMemPoolDestroy(pool));
  cudaMemPoolProps properties = {};
  TRY(cudaMemPoolCreate(&own, &properties));
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  TRY(cudaMemPoolCreate(&own, &properties));
  TRY(cudaMallocFromPoolAsync(&pointer, 8, own, nullptr));
  TRY(cudaFreeAsync(pointer, nullptr));
  TRY(cudaDeviceSynchronize());
  TRY(cudaFreeAsync(pointer, nullptr));
  TRY(cudaMemPoolDestroy(own));
  TRY(cudaFreeAsync(nullptr, nullptr));
  TRY(cudaFreeAsync(host, nullptr));
  TRY(cudaFreeAsync(pinned, nullptr));
  TRY(cudaFreeAsync(device, nullptr));
  TRY(cudaDeviceSynchronize());
}

int main() {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  char *device, *second, *pinned, *failed = host;
  size_t free_bytes, total_bytes;
  TRY(cudaMalloc(&failed, ~size_t(0)));
  VALUE(failed == nullptr);
  TRY(cudaMemGetInfo(&free_bytes, &total_bytes));
  TRY(cudaMemGetInfo(nullptr, &total_bytes));
  cudaMalloc(&device, 1000);
  cudaMalloc(&second, 1000);
  cudaMallocHost(&pinned, 1000);
  cudaMemset(device, 0, 1000);
  cudaMemset(second, 0, 1000);
  directions(device, second, pinned);
  ranges(device, second, pinned);
  volumes();
  symbols(device);
  pinning(device, pinned);
  pools(device, pinned);
  TRY(cudaFree(second));
  TRY(cudaMemcpy(second, host, 4, cudaMemcpyHostToDevice));
  TRY(cudaMemcpy(host, second, 4, cudaMemcpyDeviceToHost));
  TRY(cudaMemset(second, 0, 4));
  TRY(cudaFreeHost(pinned));
}
