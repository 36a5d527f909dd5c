// What can be asked of a module's kernel, and set on it, without launching it.
#include "gpu/api/driver/entry.h"
#include "warplab/block_size.h"

static cudaError_t get_attribute(int *value, CUfunction_attribute attribute, const void *function) {
  cudaFuncAttributes all;
  TRY(check_given(value, "result"));
  TRY(cudaFuncGetAttributes(&all, function));
  // Those of clusters follow, and are zero.
  const int values[CU_FUNC_ATTRIBUTE_MAX] = {
      [CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = all.maxThreadsPerBlock,
      [CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES] = (int)all.sharedSizeBytes,
      [CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES] = (int)all.constSizeBytes,
      [CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES] = (int)all.localSizeBytes,
      [CU_FUNC_ATTRIBUTE_NUM_REGS] = all.numRegs,
      [CU_FUNC_ATTRIBUTE_PTX_VERSION] = all.ptxVersion,
      [CU_FUNC_ATTRIBUTE_BINARY_VERSION] = all.binaryVersion,
      [CU_FUNC_ATTRIBUTE_CACHE_MODE_CA] = all.cacheModeCA,
      [CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES] = all.maxDynamicSharedSizeBytes,
      [CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT] = all.preferredShmemCarveout};
  if ((unsigned)attribute >= COUNT_OF(values))
    return fail(cudaErrorInvalidValue, "a kernel has no attribute %d", (int)attribute);
  *value = values[attribute];
  return cudaSuccess;
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  DRIVER_CALL(INIT);
  return driver_result(get_attribute(value, attribute, function));
}

// The current context if it is on that card, or else the card's primary one.
static CUcontext switch_to(CUdevice device) {
  bool is_there = runtime.context->card == (unsigned)device;
  return driver_switch(context_state(is_there ? runtime.context->number : (unsigned)device));
}

CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel kernel,
                              CUdevice device) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_device(device));
  CUcontext current = switch_to(device);
  cudaError_t error = get_attribute(value, attribute, kernel);
  driver_switch(current);
  return driver_result(error);
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel kernel,
                              CUdevice device) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_device(device));
  CUcontext current = switch_to(device);
  cudaError_t error = cudaFuncSetAttribute(kernel, (cudaFuncAttribute)attribute, value);
  driver_switch(current);
  return driver_result(error);
}

typedef struct {
  CUoccupancyB2DSize by_size; // or NULL
  size_t fixed;
} SharedNeed;

static size_t shared_bytes_for(void *context, int threads) {
  const SharedNeed *need = context;
  return need->by_size ? need->by_size(threads) : need->fixed;
}

CUresult cuOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, CUfunction function,
                                          CUoccupancyB2DSize sharedBytesFor, size_t sharedBytes,
                                          int blockSizeLimit) {
  DRIVER_CALL(CONTEXT);
  return driver_result(__warplab_best_block_size(gridSize, blockSize, function, shared_bytes_for,
                                                 &(SharedNeed){sharedBytesFor, sharedBytes},
                                                 blockSizeLimit, 0));
}
