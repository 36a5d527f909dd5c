// Memory that both the host and kernels can reach: pinned, registered and managed.
#include <inttypes.h>
#include <sys/mman.h>

#include "gpu/api/cudart/allocation.h"
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/resolve.h"

static cudaError_t allocate(void **pointer, RegionKind kind, size_t bytes, unsigned flags) {
  if (!pointer) return fail_null("result");
  *pointer = NULL;
  TRY(capture_forbid_unsafe());
  if (bytes == 0) return cudaSuccess;
  Failure failure;
  Allocation *allocation = allocation_on_host(runtime.context, kind, bytes, &failure);
  if (!allocation) return fail_for(&failure);
  allocation->flags = flags;
  *pointer = allocation->mapping.address;
  return cudaSuccess;
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
  API_CALL;
  return allocate(ptr, REGION_PINNED, size, cudaHostAllocDefault);
}

cudaError_t cudaHostAlloc(void **ptr, size_t size, unsigned flags) {
  API_CALL;
  if (runtime.hip_names)
    runtime.platform->call.name = "cudaMallocHost"; // hipHostMalloc stands for both
  TRY(check_flags(flags, cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
  return allocate(ptr, REGION_PINNED, size, flags);
}

cudaError_t cudaMallocManaged(void **ptr, size_t size, unsigned flags) {
  API_CALL;
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost)
    return fail(cudaErrorInvalidValue,
                "the flags must be cudaMemAttachGlobal or cudaMemAttachHost");
  return allocate(ptr, REGION_MANAGED, size, 0);
}

static cudaError_t release(const void *pointer, RegionKind kind) {
  Allocation *allocation = NULL;
  TRY(allocation_to_free(pointer, 1U << kind, &allocation));
  TRY(runtime_wait_for_users(allocation->region));
  allocation_release(allocation);
  return cudaSuccess;
}

cudaError_t cudaFreeHost(void *ptr) {
  API_CALL;
  TRY(capture_forbid_unsafe());
  return ptr ? release(ptr, REGION_PINNED) : cudaSuccess;
}

static bool is_mapped(uint64_t address, uint64_t bytes) {
  uint64_t page_start = address - address % host_page_bytes();
  return address + bytes > address &&
         msync((void *)(uintptr_t)page_start, address + bytes - page_start, MS_ASYNC) == 0;
}

cudaError_t cudaHostRegister(void *ptr, size_t size, unsigned flags) {
  API_CALL;
  uint64_t address = (uintptr_t)ptr;
  TRY(capture_forbid_unsafe());
  TRY(check_flags(flags, cudaHostRegisterPortable | cudaHostRegisterMapped |
                             cudaHostRegisterIoMemory | cudaHostRegisterReadOnly));
  if (!ptr || memory_is_device_address(address) || !is_mapped(address, size))
    return fail(cudaErrorInvalidValue, "the %zu bytes at %p are not host memory", size, ptr);
  const Region *other = memory_find(runtime.platform->memory, address);
  if (!other) other = memory_next(runtime.platform->memory, address);
  if (other && other->address < address + size) {
    bool is_registered = other->kind == REGION_REGISTERED;
    FailedCall failure = {.code = is_registered ? cudaErrorHostMemoryAlreadyRegistered
                                                : cudaErrorInvalidValue,
                          .region = other};
    return fail_with(failure, "kernels can already reach part of this memory");
  }
  allocation_register(runtime.context, ptr, size)->flags = flags;
  return cudaSuccess;
}

cudaError_t cudaHostUnregister(void *ptr) {
  API_CALL;
  TRY(capture_forbid_unsafe());
  if (ptr && !memory_find(runtime.platform->memory, (uintptr_t)ptr))
    return fail(cudaErrorHostMemoryNotRegistered, "this memory is not registered");
  return release(ptr, REGION_REGISTERED);
}

static cudaError_t find_host_visible(const void *pointer, const Region **region) {
  *region = memory_find(runtime.platform->memory, (uintptr_t)pointer);
  if (*region && region_is_host_visible(*region)) return cudaSuccess;
  return fail_with(
      (FailedCall){.code = cudaErrorInvalidValue,
                   .region = *region,
                   .help = "allocate it with cudaMallocHost, or call cudaHostRegister"},
      "this is not pinned host memory");
}

cudaError_t cudaHostGetDevicePointer(void **devPtr, void *hostPtr, unsigned flags) {
  API_CALL;
  const Region *region = NULL;
  if (!devPtr) return fail_null("result");
  TRY(check_flags(flags, 0));
  TRY(find_host_visible(hostPtr, &region));
  *devPtr = hostPtr;
  return cudaSuccess;
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *hostPtr) {
  API_CALL;
  const Region *region = NULL;
  if (!flags) return fail_null("result");
  TRY(find_host_visible(hostPtr, &region));
  const Allocation *allocation = allocation_of(runtime.platform, region);
  *flags = (allocation ? allocation->flags : 0) | cudaHostAllocMapped; // all of it is
  return cudaSuccess;
}

// Managed memory never moves here, so prefetches and advice are only checked.

static cudaError_t find_managed(const void *pointer, size_t bytes, Region **region) {
  Region *found = *region = memory_find(runtime.platform->memory, (uintptr_t)pointer);
  FailedCall failure = {.code = cudaErrorInvalidValue, .region = found};
  if (!found || found->kind != REGION_MANAGED)
    return fail_with(failure, "this memory does not come from cudaMallocManaged");
  uint64_t room = found->address + found->size - (uintptr_t)pointer;
  if (bytes <= room) return cudaSuccess;
  return fail_with(failure, "the range has %zu bytes, and the allocation only %" PRIu64, bytes,
                   room);
}

static cudaError_t check_location(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeDevice) return check_device(location.id);
  if (location.type >= cudaMemLocationTypeHost &&
      location.type <= cudaMemLocationTypeHostNumaCurrent)
    return cudaSuccess;
  return fail(cudaErrorInvalidValue, "the location's type is neither the device nor the host");
}

cudaError_t cudaMemPrefetchAsync(const void *ptr, size_t count, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  API_CALL;
  WorkRange range = {(uintptr_t)ptr, .extent = {count, 1, 1}};
  TRY(check_flags(flags, 0));
  TRY(check_location(location));
  TRY(find_managed(ptr, count, &range.region));
  Stream *resolved = NULL;
  TRY(stream_resolve_for_work(stream, &resolved));
  if (!capture_includes(resolved)) stream_note_work(resolved, WORK_PREFETCH, range);
  return cudaSuccess;
}

cudaError_t cudaMemAdvise(const void *ptr, size_t count, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  API_CALL;
  Region *region = NULL;
  if (advice < cudaMemAdviseSetReadMostly || advice > cudaMemAdviseUnsetAccessedBy)
    return fail(cudaErrorInvalidValue, "there is no advice %d", (int)advice);
  if (advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy)
    TRY(check_location(location));
  return find_managed(ptr, count, &region);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *ptr, size_t length,
                                     unsigned flags) {
  API_CALL;
  Region *region = NULL;
  TRY(check_flags(flags, cudaMemAttachGlobal | cudaMemAttachHost | cudaMemAttachSingle));
  TRY(stream_resolve(stream, &(Stream *){NULL}));
  return find_managed(ptr, length, &region);
}
