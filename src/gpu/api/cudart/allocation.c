#include "gpu/api/cudart/allocation.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/map.h"
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/pool.h"
#include "gpu/memory/room.h"

enum { PITCH_ALIGNMENT = 512, GRANULE_BYTES = 2 << 20 };
// Roughly what a card's driver keeps for itself.
enum { DRIVER_BYTES = 512 << 20 };

static Map by_region;
static uint64_t device_bytes;

static uint64_t free_device_bytes(void) {
  return runtime.device->memory_bytes - DRIVER_BYTES - device_bytes;
}

Allocation *allocation_of(const Region *region) {
  return map_get(&by_region, &region, sizeof(Region *));
}

void allocation_add(Allocation allocation) {
  Allocation *kept = alloc_zeroed(1, sizeof *kept);
  *kept = allocation;
  *map_slot(&by_region, &kept->region, sizeof(Region *)) = kept;
  kept->region->allocated_by = runtime.call.caller;
  NOTIFY(allocated, kept->region, runtime.call);
}

cudaError_t allocation_fail_on_host(size_t bytes) {
  Headroom room = room_left(runtime.memory);
  FailedCall failure = {.code = cudaErrorMemoryAllocation,
                        .is_machines_fault = true,
                        .help = runtime.settings->check
                                    ? "the virtual GPU keeps its data in this computer, and the "
                                      "checks double it; try a smaller size, or `--no-check`"
                                    : "the virtual GPU keeps its data in this computer; try a "
                                      "smaller size"};
  return fail_with(failure,
                   "%zu bytes do not fit in this computer's memory, where %s leaves %" PRIu64 " MB",
                   bytes, room.limit, room.bytes >> 20);
}

cudaError_t allocation_create_on_device(uint64_t address, size_t bytes, size_t pitch,
                                        cudaMemPool_t pool, Region **region) {
  FailedCall failure = {.code = cudaErrorMemoryAllocation};
  *region = NULL;
  if (bytes > INT64_MAX) failure.help = "a size this large is usually a negative number";
  if (bytes > free_device_bytes())
    fail_with(failure, "%zu bytes were asked for; the card has %" PRIu64 " free", bytes,
              free_device_bytes());
  else if (!(*region = memory_allocate_at(runtime.memory, REGION_DEVICE, address, bytes,
                                          runtime.call.name)))
    allocation_fail_on_host(bytes);
  if (!*region) return cudaErrorMemoryAllocation;
  device_bytes += bytes;
  (*region)->pitch = pitch;
  allocation_add((Allocation){.region = *region, .pool = pool});
  return cudaSuccess;
}

void allocation_release(Allocation *allocation) {
  Region *region = allocation->region;
  NOTIFY(freeing, region, runtime.call);
  if (region->kind == REGION_DEVICE) device_bytes -= region->size;
  if (allocation->pool) pool_return(allocation->pool, region->size);
  region->freed_by = runtime.call.caller;
  *map_slot(&by_region, &region, sizeof(Region *)) = NULL;
  memory_release(runtime.memory, region);
  if (allocation->mapping.address) mapping_destroy(allocation->mapping);
  free(allocation);
}

void allocations_reset(void) {
  uint64_t address = 0;
  for (Region *region; (region = memory_next(runtime.memory, address));) {
    address = region->address + 1;
    Allocation *allocation = allocation_of(region);
    if (allocation) allocation_release(allocation);
  }
}

const Region *allocation_freed_at(uint64_t address) {
  const Region *region = memory_nearest(runtime.memory, address);
  return region && region->freed && address - region->address < region->size ? region : NULL;
}

static const char *how_to_free(const Region *region) {
  if (!region) return "memory from malloc or new is released with free or delete";
  if (!allocation_of(region))
    return region->kind == REGION_HEAP ? "call free in a kernel" : "a variable needs no freeing";
  if (region->kind == REGION_PINNED) return "use cudaFreeHost";
  return region->kind == REGION_REGISTERED ? "use cudaHostUnregister" : "use cudaFree";
}

static void explain_bad_free(uint64_t address, unsigned kinds) {
  const Region *region = memory_find(runtime.memory, address);
  FailedCall failure = {.code = cudaErrorInvalidValue, .region = region};
  if (!region && (failure.region = allocation_freed_at(address))) {
    failure.help = "free each allocation once; after a swap or a copy of pointers, two of them may "
                   "name the same one";
    fail_with(failure, "this memory was already freed");
  } else if (region && allocation_of(region) && kinds >> region->kind & 1) {
    failure.help = "pass the pointer that the allocation returned";
    fail_with(failure, "the pointer is %" PRIu64 " bytes into its allocation",
              address - region->address);
  } else {
    failure.help = how_to_free(region);
    if (region)
      fail_with(failure, "this memory belongs to `%s`", region->name);
    else
      fail_with(failure, "the runtime did not allocate this pointer");
  }
}

cudaError_t allocation_to_free(const void *pointer, unsigned kinds, Allocation **allocation) {
  const Region *region = memory_find(runtime.memory, (uintptr_t)pointer);
  *allocation = region ? allocation_of(region) : NULL;
  if (*allocation && region->address == (uintptr_t)pointer && kinds >> region->kind & 1)
    return cudaSuccess;
  explain_bad_free((uintptr_t)pointer, kinds);
  return cudaErrorInvalidValue;
}

static cudaError_t allocate(void **pointer, size_t bytes, size_t pitch) {
  if (!pointer) return fail_null("result");
  *pointer = NULL;
  TRY(capture_forbid_unsafe());
  if (bytes == 0) return cudaSuccess;
  Region *region = NULL;
  TRY(allocation_create_on_device(0, bytes, pitch, NULL, &region));
  *pointer = (void *)(uintptr_t)region->address;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size) {
  API_CALL;
  return allocate(devPtr, size, 0);
}

static size_t saturating_product(size_t a, size_t b) {
  size_t product = 0;
  return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static cudaError_t allocate_rows(void **pointer, size_t *pitch, size_t width, size_t rows) {
  if (!pitch) return fail_null("pitch");
  size_t padded = width > INT64_MAX ? width : align_up(width, PITCH_ALIGNMENT);
  TRY(allocate(pointer, saturating_product(padded, rows), padded));
  *pitch = rows ? padded : 0;
  return cudaSuccess;
}

cudaError_t cudaMallocPitch(void **devPtr, size_t *pitch, size_t width, size_t height) {
  API_CALL;
  return allocate_rows(devPtr, pitch, width, height);
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pitched, cudaExtent extent) {
  API_CALL;
  if (!pitched) return fail_null("result");
  pitched->xsize = extent.width;
  pitched->ysize = extent.height;
  return allocate_rows(&pitched->ptr, &pitched->pitch, extent.width,
                       saturating_product(extent.height, extent.depth));
}

cudaError_t cudaFree(void *devPtr) {
  API_CALL;
  TRY(capture_forbid_unsafe());
  if (!devPtr) return cudaSuccess;
  Allocation *allocation = NULL;
  TRY(allocation_to_free(devPtr, 1U << REGION_DEVICE | 1U << REGION_MANAGED, &allocation));
  if (!allocation->pool) TRY(runtime_wait(WAIT_FOR_DEVICE, 0));
  allocation_release(allocation);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *freeBytes, size_t *totalBytes) {
  API_CALL;
  if (freeBytes) *freeBytes = free_device_bytes() / GRANULE_BYTES * GRANULE_BYTES;
  if (totalBytes) *totalBytes = runtime.device->memory_bytes;
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *ptr) {
  API_CALL;
  if (!attributes) return fail_null("result");
  void *pointer = (void *)ptr;
  const Region *region = memory_find(runtime.memory, (uintptr_t)ptr);
  if (!region)
    *attributes =
        (cudaPointerAttributes){cudaMemoryTypeUnregistered, cudaInvalidDeviceId, NULL, pointer};
  else if (region->kind == REGION_MANAGED)
    *attributes = (cudaPointerAttributes){cudaMemoryTypeManaged, 0, pointer, pointer};
  else if (region_is_host_visible(region))
    *attributes = (cudaPointerAttributes){cudaMemoryTypeHost, 0, pointer, pointer};
  else
    *attributes = (cudaPointerAttributes){cudaMemoryTypeDevice, 0, pointer, NULL};
  return cudaSuccess;
}
