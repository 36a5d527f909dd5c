// The calls about the driver itself, its errors and its devices.
#include <stdio.h>

#include "gpu/api/driver/entry.h"

CUresult cuInit(unsigned flags) {
  DRIVER_CALL(NOTHING);
  DRIVER_TRY(check_flags(flags, 0));
  DRIVER_TRY(check_any_device());
  runtime.driver.is_initialized = true;
  profiler_reconsider(runtime.platform->profiler); // a host may have opened more of the program
  return CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int *version) {
  DRIVER_CALL(NOTHING);
  return driver_result(cudaDriverGetVersion(version));
}

static CUresult explain(CUresult error, const char *text, const char **out) {
  if (error) NOTIFY(runtime.platform, error_asked, (int)error, false);
  if (out) *out = text;
  return out && text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorName(CUresult error, const char **name) {
  DRIVER_CALL(NOTHING);
  return explain(error, driver_error_text((int)error).name, name);
}

CUresult cuGetErrorString(CUresult error, const char **message) {
  DRIVER_CALL(NOTHING);
  return explain(error, driver_error_text((int)error).message, message);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_given(device, "result"));
  DRIVER_TRY(check_device(ordinal));
  *device = ordinal;
  return CUDA_SUCCESS;
}

static cudaError_t describe(cudaDeviceProp *properties, CUdevice device, const void *result) {
  return result ? cudaGetDeviceProperties(properties, device) : fail_null("result");
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  DRIVER_CALL(INIT);
  cudaDeviceProp properties;
  DRIVER_TRY(describe(&properties, device, length > 0 ? name : NULL));
  snprintf(name, (size_t)length, "%s", properties.name);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  DRIVER_CALL(INIT);
  cudaDeviceProp properties;
  DRIVER_TRY(describe(&properties, device, uuid));
  *uuid = properties.uuid;
  return CUDA_SUCCESS;
}
ALSO_V2(cuDeviceGetUuid);

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device) {
  DRIVER_CALL(INIT);
  cudaDeviceProp properties;
  DRIVER_TRY(describe(&properties, device, bytes));
  *bytes = properties.totalGlobalMem;
  return CUDA_SUCCESS;
}
ALSO_V2(cuDeviceTotalMem);

// For the attributes that the runtime lacks; -1 for any other.
static int own_attribute(CUdevice_attribute attribute) {
  switch (attribute) {
  case CU_DEVICE_ATTRIBUTE_CAN_TEX2D_GATHER:
  case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED: return 1;
  case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED:
  case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_HANDLE_SUPPORTED:
  case CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_WIN32_KMT_HANDLE_SUPPORTED:
  case CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WITH_CUDA_VMM_SUPPORTED: return 0;
  case CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED:
    return runtime.context->device->major >= 8;
  default: return -1;
  }
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  DRIVER_CALL(INIT);
  if (!value || own_attribute(attribute) < 0)
    return driver_result(cudaDeviceGetAttribute(value, (cudaDeviceAttr)attribute, device));
  *value = own_attribute(attribute);
  return driver_result(check_device(device));
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device));
  return driver_result(cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device));
}
