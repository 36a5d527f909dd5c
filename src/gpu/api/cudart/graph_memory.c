#include "gpu/api/cudart/graph_memory.h"

#include "gpu/api/cudart/pool.h"

static VEC(Region *) promised;

cudaError_t graph_memory_reserve(cudaMemAllocNodeParams *allocation) {
  TRY(pool_check_properties(&allocation->poolProps));
  size_t bytes = allocation->bytesize;
  if (!bytes) return fail(cudaErrorInvalidValue, "bytesize is 0");
  uint64_t address =
      bytes <= runtime.device->memory_bytes ? memory_reserve(runtime.memory, bytes) : 0;
  if (!address) return fail(cudaErrorMemoryAllocation, "%zu bytes do not fit on the card", bytes);
  Region *region = alloc_zeroed(1, sizeof *region);
  *region = (Region){.address = address,
                     .size = bytes,
                     .kind = REGION_DEVICE,
                     .name = runtime.call.name,
                     .allocated_by = runtime.call.caller};
  VEC_PUSH(&promised, region);
  allocation->dptr = (void *)(uintptr_t)address;
  return cudaSuccess;
}

// The newest first, since nodes mostly use what their own graph allocates.
Region *graph_memory_promised(uint64_t address) {
  for (size_t i = memory_is_device_address(address) ? promised.count : 0; i-- > 0;)
    if (address - promised.items[i]->address < promised.items[i]->size) return promised.items[i];
  return NULL;
}

cudaError_t graph_memory_check_free(const void *pointer) {
  const Region *region = graph_memory_promised((uintptr_t)pointer);
  if (region && region->address == (uintptr_t)pointer) return cudaSuccess;
  return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                .region = memory_find(runtime.memory, (uintptr_t)pointer),
                                .help = "allocate it in the graph too, or free it outside"},
                   "a graph can free only what a graph allocated");
}

cudaError_t graph_memory_prepare(const Graph *graph, Stream *stream, bool frees) {
  VEC_FOR_EACH (node, &graph->nodes) {
    const Operation *operation = &(*node)->operation;
    if (operation->type != cudaGraphNodeTypeMemAlloc) continue;
    const Region *region = memory_find(runtime.memory, (uintptr_t)operation->allocation.dptr);
    if (!region) continue;
    if (!frees)
      return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                    .region = region,
                                    .help = "free it in the graph or between launches, or "
                                            "instantiate with "
                                            "cudaGraphInstantiateFlagAutoFreeOnLaunch"},
                       "what the graph allocated at its last launch was never freed");
    TRY(pool_free_in(stream, operation->allocation.dptr));
  }
  return cudaSuccess;
}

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
  pool_trim(pool_of_graphs(), 0);
  return cudaSuccess;
}
