#include "gpu/api/cudart/pool.h"

#include "gpu/api/cudart/allocation.h"
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/graph_memory.h"
#include "gpu/api/cudart/resolve.h"

typedef struct CUmemPoolHandle_st {
  Handle handle;
  unsigned card;
  PoolAccount account;
  int policies[cudaMemPoolAttrReleaseThreshold]; // by cudaMemPoolAttr; they change no result
} MemoryPool;

static MemoryPool *create(unsigned card) {
  MemoryPool *pool = handle_create(&runtime.pools.all, sizeof *pool);
  *pool = (MemoryPool){pool->handle, card,
                       .policies = {[cudaMemPoolReuseFollowEventDependencies] = 1,
                                    [cudaMemPoolReuseAllowOpportunistic] = 1,
                                    [cudaMemPoolReuseAllowInternalDependencies] = 1}};
  return pool;
}

static MemoryPool *default_pool(unsigned card) {
  if (!runtime.pools.by_default[card]) runtime.pools.by_default[card] = create(card);
  return runtime.pools.by_default[card];
}

MemoryPool *pool_of_graphs(void) {
  if (!runtime.pools.of_graphs)
    (runtime.pools.of_graphs = create(0))->account.release_threshold = UINT64_MAX;
  return runtime.pools.of_graphs;
}

static MemoryPool *current_pool(unsigned card) {
  return runtime.pools.chosen[card] ? runtime.pools.chosen[card] : default_pool(card);
}

static void submit(Stream *stream, WorkKind kind, Region *region) {
  WorkRange whole = {region->address, .extent = {region->size, 1, 1}, .region = region};
  stream_note_work(stream, kind, whole);
}

cudaError_t pool_allocate_in(MemoryPool *pool, Stream *stream, uint64_t address, size_t bytes,
                             void **pointer) {
  Failure failure;
  DeviceRequest request = {bytes, .address = address, .pool = &pool->account};
  bool is_elsewhere = pool != runtime.pools.of_graphs && pool->card != stream->context->card;
  Context *owner = is_elsewhere ? context_state(pool->card)->context : stream->context;
  const Allocation *allocation = allocation_on_device(owner, request, &failure);
  if (!allocation) return fail_for(&failure);
  submit(stream, WORK_ALLOCATE, allocation->region);
  *pointer = (void *)(uintptr_t)allocation->region->address;
  return cudaSuccess;
}

// If it had to queue, the program may have freed the memory a second time.
static void release(Stream *stream, void *region) {
  Allocation *allocation = allocation_of(stream->context->platform, *(Region **)region);
  if (allocation) allocation_release(allocation);
}

cudaError_t pool_free_in(Stream *stream, const void *pointer) {
  Allocation *allocation = NULL;
  TRY(allocation_to_free(pointer, 1U << REGION_DEVICE, &allocation));
  submit(stream, WORK_FREE, allocation->region);
  stream_issue_step(stream, (Ticket){0}, release, &allocation->region, sizeof(Region *));
  return cudaSuccess;
}

static cudaError_t capture_allocation(const Stream *stream, size_t bytes, void **pointer) {
  cudaMemAllocNodeParams allocation = {
      .poolProps = {.allocType = cudaMemAllocationTypePinned,
                    .location = {cudaMemLocationTypeDevice, (int)stream->context->card}},
      .bytesize = bytes};
  TRY(graph_memory_reserve(&allocation));
  capture_add(stream, (NodeOperation){.type = cudaGraphNodeTypeMemAlloc, .allocation = allocation});
  *pointer = allocation.dptr;
  return cudaSuccess;
}

static cudaError_t allocate(void **pointer, size_t bytes, MemoryPool *pool, cudaStream_t stream) {
  if (!pointer) return fail_null("result");
  TRY(check_handle(&runtime.pools.all, pool, cudaErrorInvalidValue));
  Stream *resolved = NULL;
  TRY(stream_resolve_for_work(stream, &resolved));
  *pointer = NULL;
  if (bytes == 0) return cudaSuccess;
  if (capture_includes(resolved)) return capture_allocation(resolved, bytes, pointer);
  TRY(capture_forbid_unsafe());
  return pool_allocate_in(pool, resolved, 0, bytes, pointer);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t stream) {
  API_CALL;
  Stream *resolved = NULL;
  TRY(stream_resolve(stream, &resolved));
  return allocate(devPtr, size, current_pool(resolved->context->card), stream);
}

cudaError_t cudaMallocFromPoolAsync(void **devPtr, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  API_CALL;
  return allocate(devPtr, size, pool, stream);
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t stream) {
  API_CALL;
  Stream *resolved = NULL;
  TRY(stream_resolve_for_work(stream, &resolved));
  if (!devPtr) return cudaSuccess;
  if (!capture_includes(resolved)) {
    TRY(capture_forbid_unsafe());
    return pool_free_in(resolved, devPtr);
  }
  TRY(graph_memory_check_free(devPtr));
  capture_add(resolved, (NodeOperation){.type = cudaGraphNodeTypeMemFree, .freed = devPtr});
  return cudaSuccess;
}

static cudaError_t give_pool(cudaMemPool_t *out, MemoryPool *find(unsigned card), int device) {
  if (!out) return fail_null("result");
  TRY(check_device(device));
  *out = find((unsigned)device);
  return cudaSuccess;
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  API_CALL;
  return give_pool(pool, default_pool, device);
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  API_CALL;
  return give_pool(pool, current_pool, device);
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  API_CALL;
  TRY(check_device(device));
  TRY(check_handle(&runtime.pools.all, pool, cudaErrorInvalidValue));
  if (pool->card != (unsigned)device)
    return fail(cudaErrorInvalidValue, "the pool belongs to device %u", pool->card);
  runtime.pools.chosen[device] = pool;
  return cudaSuccess;
}

cudaError_t pool_check_properties(const cudaMemPoolProps *properties) {
  if (properties->allocType != cudaMemAllocationTypePinned)
    return fail(cudaErrorInvalidValue, "allocType must be cudaMemAllocationTypePinned");
  if (properties->location.type == cudaMemLocationTypeInvalid)
    return fail(cudaErrorInvalidValue, "location.type must be cudaMemLocationTypeDevice");
  if (properties->location.type != cudaMemLocationTypeDevice)
    return fail_feature("pools of host memory");
  return check_device(properties->location.id);
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *props) {
  API_CALL;
  if (!pool || !props) return fail_null(pool ? "properties" : "new pool");
  TRY(pool_check_properties(props));
  *pool = create((unsigned)props->location.id);
  return cudaSuccess;
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  API_CALL;
  TRY(check_handle(&runtime.pools.all, pool, cudaErrorInvalidValue));
  if (pool == default_pool(pool->card))
    return fail(cudaErrorInvalidValue, "the default pool cannot be destroyed");
  if (pool == runtime.pools.chosen[pool->card]) runtime.pools.chosen[pool->card] = NULL;
  handle_destroy(&runtime.pools.all, &pool->handle);
  return cudaSuccess;
}

static cudaError_t check_attribute(const MemoryPool *pool, cudaMemPoolAttr attr,
                                   const void *value) {
  TRY(check_handle(&runtime.pools.all, pool, cudaErrorInvalidValue));
  if (!value) return fail_null("value");
  if (attr >= cudaMemPoolReuseFollowEventDependencies && attr <= cudaMemPoolAttrUsedMemHigh)
    return cudaSuccess;
  fail(cudaErrorInvalidValue, "a pool has no attribute %d", (int)attr);
  return cudaErrorInvalidValue;
}

// The policies are ints, and the sizes have 64 bits.
static bool is_policy(cudaMemPoolAttr attr) { return attr < cudaMemPoolAttrReleaseThreshold; }

static uint64_t *size_of(MemoryPool *pool, cudaMemPoolAttr attr) {
  switch (attr) {
  case cudaMemPoolAttrReservedMemCurrent: return &pool->account.reserved;
  case cudaMemPoolAttrReservedMemHigh: return &pool->account.most_reserved;
  case cudaMemPoolAttrUsedMemCurrent: return &pool->account.used;
  case cudaMemPoolAttrUsedMemHigh: return &pool->account.most_used;
  default: return &pool->account.release_threshold;
  }
}

static cudaError_t pool_set(MemoryPool *pool, cudaMemPoolAttr attr, const void *value) {
  TRY(check_attribute(pool, attr, value));
  if (attr == cudaMemPoolAttrReservedMemCurrent || attr == cudaMemPoolAttrUsedMemCurrent)
    return fail(cudaErrorInvalidValue, "this attribute can only be read");
  if (is_policy(attr))
    pool->policies[attr] = *(const int *)value != 0;
  else
    *size_of(pool, attr) = *(const uint64_t *)value;
  return cudaSuccess;
}

static cudaError_t pool_get(MemoryPool *pool, cudaMemPoolAttr attr, void *value) {
  TRY(check_attribute(pool, attr, value));
  if (is_policy(attr))
    *(int *)value = pool->policies[attr];
  else
    *(uint64_t *)value = *size_of(pool, attr);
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

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *list, size_t count) {
  API_CALL;
  TRY(check_handle(&runtime.pools.all, pool, cudaErrorInvalidValue));
  if (count && !list) return fail_null("list");
  for (size_t i = 0; i < count; i++) {
    TRY(check_device(list[i].location.id));
    unsigned card = (unsigned)list[i].location.id;
    if (card == pool->card && list[i].flags != cudaMemAccessFlagsProtReadWrite)
      return fail(cudaErrorInvalidDevice, "a device cannot lose access to its own pool");
    pool->account.peers &= (CardSet)~card_bit(card);
    if (list[i].flags) pool->account.peers |= card_bit(card);
  }
  allocation_update_peers(runtime.platform);
  return cudaSuccess;
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location) {
  API_CALL;
  TRY(check_handle(&runtime.pools.all, pool, cudaErrorInvalidValue));
  if (!flags || !location) return fail_null(flags ? "location" : "result");
  TRY(check_device(location->id));
  bool has_access = (pool->account.peers | card_bit(pool->card)) & card_bit((unsigned)location->id);
  *flags = has_access ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
  return cudaSuccess;
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t minBytesToKeep) {
  API_CALL;
  TRY(check_handle(&runtime.pools.all, pool, cudaErrorInvalidValue));
  pool_trim(&pool->account, minBytesToKeep);
  return cudaSuccess;
}

// The pool of graphs

static cudaError_t pool_attribute(int device, cudaGraphMemAttributeType attr,
                                  cudaMemPoolAttr *twin) {
  if ((unsigned)attr > cudaGraphMemAttrReservedMemHigh)
    return fail(cudaErrorInvalidValue, "the memory of graphs has no attribute %d", (int)attr);
  // What graphs have freed counts as theirs until a trim, so all that is reserved is used.
  bool is_high = attr == cudaGraphMemAttrUsedMemHigh || attr == cudaGraphMemAttrReservedMemHigh;
  *twin = is_high ? cudaMemPoolAttrReservedMemHigh : cudaMemPoolAttrReservedMemCurrent;
  return check_device(device);
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attr,
                                           void *value) {
  API_CALL;
  cudaMemPoolAttr twin = 0;
  TRY(pool_attribute(device, attr, &twin));
  return pool_get(pool_of_graphs(), twin, value);
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attr,
                                           void *value) {
  API_CALL;
  cudaMemPoolAttr twin = 0;
  TRY(pool_attribute(device, attr, &twin));
  return pool_set(pool_of_graphs(), twin, value);
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  API_CALL;
  TRY(check_device(device));
  pool_trim(&pool_of_graphs()->account, 0);
  return cudaSuccess;
}
