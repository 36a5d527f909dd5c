#include "gpu/api/cudart/graph_memory.h"

cudaError_t graph_memory_reserve(cudaMemAllocNodeParams *allocation) {
  size_t bytes = allocation->bytesize;
  if (!bytes) return fail(cudaErrorInvalidValue, "bytesize is 0");
  uint64_t address = bytes <= runtime.context->device->memory_bytes
                         ? memory_reserve(runtime.platform->memory, bytes)
                         : 0;
  if (!address) return fail(cudaErrorMemoryAllocation, "%zu bytes do not fit on the card", bytes);
  Region *region = alloc_zeroed(1, sizeof *region);
  *region = (Region){.address = address,
                     .size = bytes,
                     .kind = REGION_DEVICE,
                     .name = runtime.platform->call.name,
                     .allocated_by = runtime.platform->call.caller};
  VEC_PUSH(&runtime.graphs.promised, region);
  allocation->dptr = (void *)(uintptr_t)address;
  return cudaSuccess;
}

// The newest first, since nodes mostly use what their own graph allocates.
Region *graph_memory_promised(uint64_t address) {
  for (size_t i = memory_is_device_address(address) ? runtime.graphs.promised.count : 0; i-- > 0;)
    if (address - runtime.graphs.promised.items[i]->address <
        runtime.graphs.promised.items[i]->size)
      return runtime.graphs.promised.items[i];
  return NULL;
}

cudaError_t graph_memory_check_free(const void *pointer) {
  const Region *region = graph_memory_promised((uintptr_t)pointer);
  if (region && region->address == (uintptr_t)pointer) return cudaSuccess;
  return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                .region = memory_find(runtime.platform->memory, (uintptr_t)pointer),
                                .help = "allocate it in the graph too, or free it outside"},
                   "a graph can free only what a graph allocated");
}
