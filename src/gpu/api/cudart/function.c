// What can be asked of a kernel, and set on it, without launching it.
#include "gpu/api/cudart/facts.h"
#include "gpu/api/cudart/registry.h"

static uint32_t static_shared_bytes(const KernelFunction *function) {
  return kernel_info(function->kernel)->static_shared_bytes;
}

cudaFuncAttributes facts_of_kernel(const KernelFunction *function) {
  const Device *device = function->file->context->device;
  return (cudaFuncAttributes){.sharedSizeBytes = static_shared_bytes(function),
                              .localSizeBytes = kernel_info(function->kernel)->local_bytes,
                              .maxThreadsPerBlock = (int)function_max_threads(function),
                              .numRegs = (int)function_registers(function),
                              .ptxVersion = (int)image_module_target(function->file->module),
                              .binaryVersion = device->major * 10 + device->minor,
                              .maxDynamicSharedSizeBytes = (int)function->max_dynamic_shared_bytes,
                              .preferredShmemCarveout = function->carveout};
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *func) {
  API_CALL;
  KernelFunction *function = NULL;
  if (!attributes) return fail_null("result");
  TRY(registry_function(func, &function));
  *attributes = facts_of_kernel(function);
  return cudaSuccess;
}

cudaError_t cudaFuncGetName(const char **name, const void *func) {
  API_CALL;
  KernelFunction *function = NULL;
  if (!name) return fail_null("result");
  TRY(registry_function(func, &function));
  *name = function->symbol;
  return cudaSuccess;
}

cudaError_t cudaFuncGetParamInfo(const void *func, size_t index, size_t *offset, size_t *bytes) {
  API_CALL;
  KernelFunction *function = NULL;
  if (!offset) return fail_null("offset");
  TRY(registry_function(func, &function));
  const KernelInfo *info = kernel_info(function->kernel);
  // This is how programs count the parameters, so it is no finding.
  if (index >= info->parameter_count) return fail_quietly(cudaErrorInvalidValue);
  *offset = info->parameters[index].offset;
  if (bytes) *bytes = info->parameters[index].bytes;
  return cudaSuccess;
}

static cudaError_t allow_dynamic_shared(KernelFunction *function, int bytes) {
  int64_t room = (int64_t)sm_max_block_shared_bytes(runtime.context->device->sm) -
                 static_shared_bytes(function);
  if (bytes < 0 || bytes > room)
    return fail(cudaErrorInvalidValue, "%d bytes of dynamic shared memory; at most %d", bytes,
                (int)room);
  function->max_dynamic_shared_bytes = (uint32_t)bytes;
  return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *func, cudaFuncAttribute attr, int value) {
  API_CALL;
  KernelFunction *function = NULL;
  TRY(registry_function(func, &function));
  if (attr == cudaFuncAttributeMaxDynamicSharedMemorySize)
    return allow_dynamic_shared(function, value);
  if (attr != cudaFuncAttributePreferredSharedMemoryCarveout)
    return fail(cudaErrorInvalidValue, "a kernel has no attribute %d", (int)attr);
  if (value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared)
    return fail(cudaErrorInvalidValue, "a carveout of %d percent; at most 100", value);
  function->carveout = value;
  return cudaSuccess;
}

// A preference that changes no result.
static cudaError_t check_preference(const void *func, unsigned value, unsigned last) {
  KernelFunction *function = NULL;
  TRY(registry_function(func, &function));
  if (value <= last) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "there is no configuration %u", value);
}

cudaError_t cudaFuncSetCacheConfig(const void *func, cudaFuncCache config) {
  API_CALL;
  return check_preference(func, config, cudaFuncCachePreferEqual);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *func, cudaSharedMemConfig config) {
  API_CALL;
  return check_preference(func, config, cudaSharedMemBankSizeEightByte);
}

static cudaError_t count_resident(int *blocks, const void *func, int threads, size_t bytes) {
  KernelFunction *function = NULL;
  if (!blocks) return fail_null("result");
  TRY(registry_function(func, &function));
  if (threads <= 0)
    return fail(cudaErrorInvalidValue, "%d threads in a block; at least 1", threads);
  *blocks = (int)function_blocks_per_sm(function, (uint32_t)threads, bytes);
  return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *func,
                                                          int blockSize,
                                                          size_t dynamicSharedBytes) {
  API_CALL;
  return count_resident(blocks, func, blockSize, dynamicSharedBytes);
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *func,
                                                                   int blockSize,
                                                                   size_t dynamicSharedBytes,
                                                                   unsigned flags) {
  API_CALL;
  TRY(check_flags(flags, cudaOccupancyDisableCachingOverride));
  return count_resident(blocks, func, blockSize, dynamicSharedBytes);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *dynamicSharedBytes, const void *func,
                                                      int blocks, int blockSize) {
  API_CALL;
  KernelFunction *function = NULL;
  int resident = 0;
  if (!dynamicSharedBytes) return fail_null("result");
  TRY(registry_function(func, &function));
  TRY(count_resident(&resident, func, blockSize, 0));
  if (blocks <= 0 || blocks > resident)
    return fail(cudaErrorInvalidValue, "%d blocks on a multiprocessor; from 1 to %d fit", blocks,
                resident);
  // A card, too, leaves out of this sum the bytes that its driver reserves for each block.
  const SmLimits *sm = runtime.context->device->sm;
  uint32_t share = sm->shared_bytes / (uint32_t)blocks / sm->shared_granule * sm->shared_granule;
  uint32_t bytes = share - static_shared_bytes(function);
  *dynamicSharedBytes =
      bytes < function->max_dynamic_shared_bytes ? bytes : function->max_dynamic_shared_bytes;
  return cudaSuccess;
}
