#include "gpu/api/cudart/allocation.h"

#include <inttypes.h>

#include "gpu/api/cudart/capture.h"

enum { PITCH_ALIGNMENT = 512, GRANULE_BYTES = 2 << 20 };

static const char *how_to_free(const Region *region) {
  if (!region) return "memory from malloc or new is released with free or delete";
  if (!allocation_of(runtime.platform, region))
    return region->kind == REGION_HEAP ? "call free in a kernel" : "a variable needs no freeing";
  if (region->kind == REGION_PINNED) return "use cudaFreeHost";
  return region->kind == REGION_REGISTERED ? "use cudaHostUnregister" : "use cudaFree";
}

static void explain_bad_free(uint64_t address, unsigned kinds) {
  const Region *region = memory_find(runtime.platform->memory, address);
  FailedCall failure = {.code = cudaErrorInvalidValue, .region = region};
  if (!region && (failure.region = allocation_freed_at(runtime.platform, address))) {
    failure.help = "free each allocation once; after a swap or a copy of pointers, two of them may "
                   "name the same one";
    fail_with(failure, "this memory was already freed");
  } else if (region && allocation_of(runtime.platform, region) && kinds >> region->kind & 1) {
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
  const Region *region = memory_find(runtime.platform->memory, (uintptr_t)pointer);
  *allocation = region ? allocation_of(runtime.platform, region) : NULL;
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
  Failure failure;
  const Allocation *allocation = allocation_on_device(
      runtime.context, (DeviceRequest){.bytes = bytes, .pitch = pitch}, &failure);
  if (!allocation) return fail_for(&failure);
  *pointer = (void *)(uintptr_t)allocation->region->address;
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
  if (!allocation->pool) TRY(runtime_wait_for_users(allocation->region));
  allocation_release(allocation);
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *freeBytes, size_t *totalBytes) {
  API_CALL;
  if (freeBytes)
    *freeBytes = allocation_free_bytes(runtime.context) / GRANULE_BYTES * GRANULE_BYTES;
  if (totalBytes) *totalBytes = runtime.context->device->memory_bytes;
  return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *ptr) {
  API_CALL;
  if (!attributes) return fail_null("result");
  void *pointer = (void *)ptr;
  const Region *region = memory_find(runtime.platform->memory, (uintptr_t)ptr);
  const Allocation *allocation = region ? allocation_of(runtime.platform, region) : NULL;
  int card = allocation ? (int)allocation->context->card : region ? region->card : 0;
  if (!region)
    *attributes =
        (cudaPointerAttributes){cudaMemoryTypeUnregistered, cudaInvalidDeviceId, NULL, pointer};
  else if (region->kind == REGION_MANAGED)
    *attributes = (cudaPointerAttributes){cudaMemoryTypeManaged, card, pointer, pointer};
  else if (region_is_host_visible(region))
    *attributes = (cudaPointerAttributes){cudaMemoryTypeHost, card, pointer, pointer};
  else
    *attributes = (cudaPointerAttributes){
        cudaMemoryTypeDevice, card,
        region->barred_cards & card_bit(runtime.context->card) ? NULL : pointer, NULL};
  return cudaSuccess;
}
