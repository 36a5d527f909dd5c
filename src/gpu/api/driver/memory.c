// The calls that allocate memory, and say what an address leads to.
#include "gpu/api/driver/entry.h"
#include "gpu/context/allocation.h"

static cudaError_t check_size(size_t bytes) {
  return bytes ? cudaSuccess : fail(cudaErrorInvalidValue, "the size is 0");
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  DRIVER_CALL(CONTEXT);
  DRIVER_TRY(check_size(bytes));
  return driver_result(cudaMalloc((void **)address, bytes));
}
ALSO_V2(cuMemAlloc);

CUresult cuMemAllocPitch(CUdeviceptr *address, size_t *pitch, size_t rowBytes, size_t height,
                         unsigned elementBytes) {
  DRIVER_CALL(CONTEXT);
  DRIVER_TRY(check_size(height ? rowBytes : 0));
  if (elementBytes != 4 && elementBytes != 8 && elementBytes != 16)
    return driver_result(
        fail(cudaErrorInvalidValue, "elements of %u bytes; they have 4, 8 or 16", elementBytes));
  return driver_result(cudaMallocPitch((void **)address, pitch, rowBytes, height));
}
ALSO_V2(cuMemAllocPitch);

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags) {
  DRIVER_CALL(CONTEXT);
  DRIVER_TRY(check_size(bytes));
  return driver_result(cudaMallocManaged((void **)address, bytes, flags));
}

CUresult cuMemGetAddressRange(CUdeviceptr *base, size_t *bytes, CUdeviceptr address) {
  DRIVER_CALL(CONTEXT);
  const Region *region = memory_find(runtime.platform->memory, address);
  if (!region)
    return driver_result(fail(cudaErrorSymbolNotFound, "the address is in no allocation"));
  if (base) *base = region->address;
  if (bytes) *bytes = region->size;
  return CUDA_SUCCESS;
}
ALSO_V2(cuMemGetAddressRange);

// Without a region, each attribute is zero. Managed memory counts as the device's.
static cudaError_t describe(void *value, CUpointer_attribute attribute, CUdeviceptr address,
                            const Region *region) {
  TRY(check_given(value, "result"));
  const Allocation *allocation = region ? allocation_of(runtime.platform, region) : NULL;
  const Context *owner = allocation ? allocation->context : runtime.context;
  const Region *known = region ? region : &(Region){0};
  switch (attribute) {
  case CU_POINTER_ATTRIBUTE_CONTEXT:
    *(CUcontext *)value = region ? context_state(owner->number) : NULL;
    break;
  case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
    *(unsigned *)value = !region                    ? 0
                         : region_is_pinned(region) ? CU_MEMORYTYPE_HOST
                                                    : CU_MEMORYTYPE_DEVICE;
    break;
  case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: *(CUdeviceptr *)value = region ? address : 0; break;
  case CU_POINTER_ATTRIBUTE_HOST_POINTER:
    *(CUdeviceptr *)value = region_is_host_visible(known) ? address : 0;
    break;
  case CU_POINTER_ATTRIBUTE_SYNC_MEMOPS: *(unsigned *)value = 0; break;
  case CU_POINTER_ATTRIBUTE_BUFFER_ID: *(uint64_t *)value = known->id; break;
  case CU_POINTER_ATTRIBUTE_IS_MANAGED: *(unsigned *)value = known->kind == REGION_MANAGED; break;
  case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
    *(int *)value = region ? (int)owner->card : CU_DEVICE_INVALID;
    break;
  case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: *(CUdeviceptr *)value = known->address; break;
  case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *(size_t *)value = known->size; break;
  case CU_POINTER_ATTRIBUTE_MAPPED: *(unsigned *)value = region != NULL; break;
  default: return fail(cudaErrorInvalidValue, "a pointer has no attribute %d", (int)attribute);
  }
  return cudaSuccess;
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
  DRIVER_CALL(INIT);
  const Region *region = memory_find(runtime.platform->memory, address);
  // This is how programs tell the host's memory from the device's, so it is no finding.
  if (!region ||
      (attribute == CU_POINTER_ATTRIBUTE_HOST_POINTER && !region_is_host_visible(region)))
    return CUDA_ERROR_INVALID_VALUE;
  return driver_result(describe(value, attribute, address, region));
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **values,
                                CUdeviceptr address) {
  DRIVER_CALL(INIT);
  if (!attributes || !values) return driver_result(fail_null("attributes"));
  const Region *region = memory_find(runtime.platform->memory, address);
  for (unsigned i = 0; i < count; i++)
    DRIVER_TRY(describe(values[i], attributes[i], address, region));
  return CUDA_SUCCESS;
}
