#include "gpu/api/cudart/pool.h"

#include "base/alloc.h"
#include "gpu/api/cudart/allocation.h"
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/graph_memory.h"
#include "gpu/api/cudart/stream.h"

enum { RESERVATION_BYTES = 32 << 20 };

typedef struct CUmemPoolHandle_st {
  Handle handle;
  uint64_t values[cudaMemPoolAttrUsedMemHigh + 1]; // by cudaMemPoolAttr
} Pool;

static HandleTable pools = {
    .noun = "pool", .object_bytes = sizeof(Pool), .error = cudaErrorInvalidValue};
static Pool *chosen_pool;

static Pool *create(void) {
  Pool *pool = handle_create(&pools);
  *pool = (Pool){pool->handle,
                 {[cudaMemPoolReuseFollowEventDependencies] = 1,
                  [cudaMemPoolReuseAllowOpportunistic] = 1,
                  [cudaMemPoolReuseAllowInternalDependencies] = 1}};
  return pool;
}

static Pool *default_pool(void) {
  static Pool *pool;
  return pool ? pool : (pool = create());
}

Pool *pool_of_graphs(void) {
  static Pool *pool;
  if (!pool) (pool = create())->values[cudaMemPoolAttrReleaseThreshold] = UINT64_MAX;
  return pool;
}

static Pool *current_pool(void) { return chosen_pool ? chosen_pool : default_pool(); }

static void raise_to(uint64_t *value, uint64_t least) {
  if (*value < least) *value = least;
}

static void count_use(Pool *pool, uint64_t bytes) {
  uint64_t *values = pool->values, used = values[cudaMemPoolAttrUsedMemCurrent] += bytes;
  raise_to(&values[cudaMemPoolAttrUsedMemHigh], used);
  raise_to(&values[cudaMemPoolAttrReservedMemCurrent], align_up(used, RESERVATION_BYTES));
  raise_to(&values[cudaMemPoolAttrReservedMemHigh], values[cudaMemPoolAttrReservedMemCurrent]);
}

void pool_trim(Pool *pool, uint64_t kept_bytes) {
  uint64_t *reserved = &pool->values[cudaMemPoolAttrReservedMemCurrent];
  raise_to(&kept_bytes, pool->values[cudaMemPoolAttrUsedMemCurrent]);
  if (kept_bytes < *reserved) *reserved = align_up(kept_bytes, RESERVATION_BYTES);
}

void pool_return(Pool *pool, uint64_t bytes) {
  uint64_t *used = &pool->values[cudaMemPoolAttrUsedMemCurrent];
  *used -= bytes < *used ? bytes : *used; // the pool may have been destroyed and made anew
  pool_trim(pool, pool->values[cudaMemPoolAttrReleaseThreshold]);
}

static void submit(Stream *stream, WorkKind kind, Region *region) {
  Work work = {.kind = kind,
               .to = {.address = region->address, .region = region},
               .extent = {region->size, 1, 1}};
  stream_submit(stream, &work, NULL);
}

cudaError_t pool_allocate_in(Pool *pool, Stream *stream, uint64_t address, size_t bytes,
                             void **pointer) {
  Region *region = NULL;
  TRY(allocation_create_on_device(address, bytes, 0, pool, &region));
  count_use(pool, bytes);
  submit(stream, WORK_ALLOCATE, region);
  *pointer = (void *)(uintptr_t)region->address;
  return cudaSuccess;
}

cudaError_t pool_free_in(Stream *stream, const void *pointer) {
  Allocation *allocation = NULL;
  TRY(allocation_to_free(pointer, 1U << REGION_DEVICE, &allocation));
  submit(stream, WORK_FREE, allocation->region);
  allocation_release(allocation);
  return cudaSuccess;
}

static cudaError_t capture_allocation(const Stream *stream, size_t bytes, void **pointer) {
  cudaMemAllocNodeParams allocation = {.poolProps = {.allocType = cudaMemAllocationTypePinned,
                                                     .location = {cudaMemLocationTypeDevice, 0}},
                                       .bytesize = bytes};
  TRY(graph_memory_reserve(&allocation));
  capture_add(stream, (Operation){.type = cudaGraphNodeTypeMemAlloc, .allocation = allocation});
  *pointer = allocation.dptr;
  return cudaSuccess;
}

static cudaError_t allocate(void **pointer, size_t bytes, Pool *pool, cudaStream_t stream) {
  if (!pointer) return fail_null("result");
  TRY(handle_check(&pools, pool));
  TRY(stream_resolve_for_work(stream, &stream));
  *pointer = NULL;
  if (bytes == 0) return cudaSuccess;
  if (capture_includes(stream)) return capture_allocation(stream, bytes, pointer);
  TRY(capture_forbid_unsafe());
  return pool_allocate_in(pool, stream, 0, bytes, pointer);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t stream) {
  API_CALL;
  return allocate(devPtr, size, current_pool(), stream);
}

cudaError_t cudaMallocFromPoolAsync(void **devPtr, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  API_CALL;
  return allocate(devPtr, size, pool, stream);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t stream) {
  API_CALL;
  TRY(stream_resolve_for_work(stream, &stream));
  if (!devPtr) return cudaSuccess;
  if (!capture_includes(stream)) {
    TRY(capture_forbid_unsafe());
    return pool_free_in(stream, devPtr);
  }
  TRY(graph_memory_check_free(devPtr));
  capture_add(stream, (Operation){.type = cudaGraphNodeTypeMemFree, .freed = devPtr});
  return cudaSuccess;
}

static cudaError_t give_pool(cudaMemPool_t *out, Pool *pool, int device) {
  if (!out) return fail_null("result");
  TRY(check_device(device));
  *out = pool;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  API_CALL;
  return give_pool(pool, default_pool(), device);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  API_CALL;
  return give_pool(pool, current_pool(), device);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  API_CALL;
  TRY(check_device(device));
  TRY(handle_check(&pools, pool));
  chosen_pool = pool;
  return cudaSuccess;
}

cudaError_t pool_check_properties(const cudaMemPoolProps *properties) {
  if (properties->allocType != cudaMemAllocationTypePinned)
    return fail(cudaErrorInvalidValue, "allocType must be cudaMemAllocationTypePinned");
  if (properties->location.type == cudaMemLocationTypeInvalid)
    return fail(cudaErrorInvalidValue, "location.type must be cudaMemLocationTypeDevice");
  if (properties->location.type != cudaMemLocationTypeDevice)
    runtime_refuse_feature("pools of host memory");
  return check_device(properties->location.id);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *props) {
  API_CALL;
  if (!pool || !props) return fail_null(pool ? "properties" : "new pool");
  TRY(pool_check_properties(props));
  *pool = create();
  return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  API_CALL;
  TRY(handle_check(&pools, pool));
  if (pool == default_pool())
    return fail(cudaErrorInvalidValue, "the default pool cannot be destroyed");
  if (pool == chosen_pool) chosen_pool = NULL;
  handle_destroy(&pools, &pool->handle);
  return cudaSuccess;
}

static cudaError_t check_attribute(const Pool *pool, cudaMemPoolAttr attr, const void *value) {
  TRY(handle_check(&pools, pool));
  if (!value) return fail_null("value");
  if (attr >= cudaMemPoolReuseFollowEventDependencies && attr <= cudaMemPoolAttrUsedMemHigh)
    return cudaSuccess;
  fail(cudaErrorInvalidValue, "a pool has no attribute %d", (int)attr);
  return cudaErrorInvalidValue;
}

// The policies are ints, and the sizes have 64 bits.
static bool is_policy(cudaMemPoolAttr attr) { return attr < cudaMemPoolAttrReleaseThreshold; }

cudaError_t pool_set(Pool *pool, cudaMemPoolAttr attr, const void *value) {
  TRY(check_attribute(pool, attr, value));
  if (attr == cudaMemPoolAttrReservedMemCurrent || attr == cudaMemPoolAttrUsedMemCurrent)
    return fail(cudaErrorInvalidValue, "this attribute can only be read");
  pool->values[attr] = is_policy(attr) ? *(const int *)value != 0 : *(const uint64_t *)value;
  return cudaSuccess;
}

cudaError_t pool_get(Pool *pool, cudaMemPoolAttr attr, void *value) {
  TRY(check_attribute(pool, attr, value));
  if (is_policy(attr))
    *(int *)value = (int)pool->values[attr];
  else
    *(uint64_t *)value = pool->values[attr];
  return cudaSuccess;
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attr, void *value) {
  API_CALL;
  return pool_set(pool, attr, value);
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attr, void *value) {
  API_CALL;
  return pool_get(pool, attr, value);
}

// The one device always has full access to its pools.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *list, size_t count) {
  API_CALL;
  TRY(handle_check(&pools, pool));
  if (count && !list) return fail_null("list");
  for (size_t i = 0; i < count; i++) {
    TRY(check_device(list[i].location.id));
    if (list[i].flags != cudaMemAccessFlagsProtReadWrite)
      return fail(cudaErrorInvalidDevice, "a device cannot lose access to its own pool");
  }
  return cudaSuccess;
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location) {
  API_CALL;
  TRY(handle_check(&pools, pool));
  if (!flags || !location) return fail_null(flags ? "location" : "result");
  *flags = cudaMemAccessFlagsProtReadWrite;
  return check_device(location->id);
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t minBytesToKeep) {
  API_CALL;
  TRY(handle_check(&pools, pool));
  pool_trim(pool, minBytesToKeep);
  return cudaSuccess;
}
