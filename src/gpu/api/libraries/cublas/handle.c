#include "gpu/api/libraries/cublas/handle.h"

#include <cublas_v2.h>

struct cublasContext {
  Handle handle;
  const Context *context;
  cudaStream_t stream;
  cublasPointerMode_t pointer_mode;
  cublasMath_t math_mode;
  cublasAtomicsMode_t atomics_mode;
};

static struct {
  HandleTable handles;   // cuBLASLt's too, since it takes those of cuBLAS
  cublasHandle_t legacy; // between cublasInit and cublasShutdown
  cublasStatus_t legacy_status;
} blas = {.handles.noun = "handle"};

static cublasStatus_t check_blas_handle(const void *handle) {
  return library_check_handle(&blas.handles, handle, STATUS(CUBLAS_STATUS_NOT_INITIALIZED))
             ? CUBLAS_STATUS_SUCCESS
             : CUBLAS_STATUS_NOT_INITIALIZED;
}

cublasStatus_t blas_check_lt_handle(cublasLtHandle_t handle) { return check_blas_handle(handle); }

cublasStatus_t blas_issue(cublasHandle_t handle, BlasCall *call) {
  BLAS_TRY(check_blas_handle(handle));
  if (!library_check_card(handle->context, "handle", STATUS(CUBLAS_STATUS_EXECUTION_FAILED)))
    return CUBLAS_STATUS_EXECUTION_FAILED;
  call->has_device_scalars = handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE;
  call->math = handle->math_mode;
  return blas_submit(call, handle->stream);
}

static cublasStatus_t create(void *result) {
  if (!result) return library_fail(INVALID, NULL, "the pointer for the handle is null");
  if (runtime_admit()) return CUBLAS_STATUS_NOT_INITIALIZED;
  cublasHandle_t handle = handle_create(&blas.handles, sizeof *handle);
  *handle = (struct cublasContext){.handle = handle->handle, .context = runtime.context};
  *(void **)result = handle;
  return CUBLAS_STATUS_SUCCESS;
}

// It frees device memory, and so waits for the device.
static cublasStatus_t destroy(void *handle) {
  BLAS_TRY(check_blas_handle(handle));
  handle_destroy(&blas.handles, handle);
  runtime_wait(WAIT_FOR_DEVICE, 0);
  return CUBLAS_STATUS_SUCCESS;
}

#define ENTRY(name, parameters, body)                                                              \
  EXPORTED cublasStatus_t name parameters {                                                        \
    API_QUERY;                                                                                     \
    return body;                                                                                   \
  }
ENTRY(cublasCreate, (cublasHandle_t * handle), create(handle))
ENTRY(cublasLtCreate, (cublasLtHandle_t * handle), create(handle))
ENTRY(cublasDestroy, (cublasHandle_t handle), destroy(handle))
ENTRY(cublasLtDestroy, (cublasLtHandle_t handle), destroy(handle))

static cublasStatus_t give(const void *handle, void *to, size_t offset, size_t bytes) {
  BLAS_TRY(check_blas_handle(handle));
  if (!to) return library_fail(INVALID, NULL, "the pointer for the result is null");
  memcpy(to, (const char *)handle + offset, bytes);
  return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t take(void *handle, const void *from, size_t offset, size_t bytes,
                           bool is_valid) {
  BLAS_TRY(check_blas_handle(handle));
  if (!is_valid) return library_fail(INVALID, NULL, "there is no such mode");
  memcpy((char *)handle + offset, from, bytes);
  return CUBLAS_STATUS_SUCCESS;
}

#define SETTING(name, Type, member, is_valid)                                                      \
  ENTRY(cublasGet##name, (cublasHandle_t handle, Type * value),                                    \
        give(handle, value, offsetof(struct cublasContext, member), sizeof(Type)))                 \
  ENTRY(cublasSet##name, (cublasHandle_t handle, Type value),                                      \
        take(handle, &value, offsetof(struct cublasContext, member), sizeof(Type), is_valid))
SETTING(Stream, cudaStream_t, stream, true)
SETTING(PointerMode, cublasPointerMode_t, pointer_mode, value <= CUBLAS_POINTER_MODE_DEVICE)
SETTING(AtomicsMode, cublasAtomicsMode_t, atomics_mode, value <= CUBLAS_ATOMICS_ALLOWED)
SETTING(MathMode, cublasMath_t, math_mode, true)

// The arithmetic needs no room on the device.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes) {
  API_QUERY;
  (void)bytes;
  BLAS_TRY(check_blas_handle(handle));
  if ((uintptr_t)workspace % 256 == 0) return CUBLAS_STATUS_SUCCESS;
  return library_fail(INVALID, NULL, "the workspace's address is not a multiple of 256");
}

// Versions and statuses

static cublasStatus_t tell(int *to, int value) {
  if (!to || value < 0)
    return library_fail(INVALID, NULL, "a pointer is null, or no such property");
  *to = value;
  return CUBLAS_STATUS_SUCCESS;
}

ENTRY(cublasGetVersion, (cublasHandle_t handle __attribute__((unused)), int *version),
      tell(version, CUBLAS_VERSION))
ENTRY(cublasGetProperty, (libraryPropertyType type, int *value),
      tell(value, type <= PATCH_LEVEL
                      ? (int[]){CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}[type]
                      : -1))
size_t cublasLtGetVersion(void) { return CUBLAS_VERSION; }
size_t cublasGetCudartVersion(void) { return CUDART_VERSION; }

static const char *status_text(cublasStatus_t status, bool is_name) {
#define TEXTS(name, message)                                                                       \
  [CUBLAS_STATUS_##name] = { message, "CUBLAS_STATUS_" #name, "HIPBLAS_STATUS_" #name }
  static const char *const texts[][3] = {
      TEXTS(SUCCESS, "success"),
      TEXTS(NOT_INITIALIZED, "the library was not initialized"),
      TEXTS(ALLOC_FAILED, "the resource allocation failed"),
      TEXTS(INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
      TEXTS(ARCH_MISMATCH, "the function requires an architectural feature absent from the device"),
      TEXTS(MAPPING_ERROR, "an access to GPU memory space failed"),
      TEXTS(EXECUTION_FAILED, "the function failed to launch on the GPU"),
      TEXTS(INTERNAL_ERROR, "an internal operation failed"),
      TEXTS(NOT_SUPPORTED, "the requested functionality is not supported"),
      TEXTS(LICENSE_ERROR, "the license check failed"),
  };
  API_QUERY;
  library_status_asked((int)status);
  return status < COUNT_OF(texts) && texts[status][0]
             ? texts[status][is_name ? 1 + runtime.hip_names : 0]
             : "unrecognized status";
}

const char *cublasGetStatusName(cublasStatus_t status) { return status_text(status, true); }
const char *cublasLtGetStatusName(cublasStatus_t status) { return status_text(status, true); }
const char *cublasGetStatusString(cublasStatus_t status) { return status_text(status, false); }
const char *cublasLtGetStatusString(cublasStatus_t status) { return status_text(status, false); }

// The legacy form, for include/cublas.h. It works without cublasInit too.

EXPORTED cublasHandle_t __cublasWarplabLegacyHandle(void) {
  API_QUERY;
  if (!blas.legacy || blas.legacy->context != runtime.context) create(&blas.legacy);
  return blas.legacy;
}

EXPORTED void __cublasWarplabKeepStatus(cublasStatus_t status) {
  API_QUERY;
  if (status) blas.legacy_status = status;
}

static cublasStatus_t take_legacy_status(void) {
  cublasStatus_t status = blas.legacy_status;
  blas.legacy_status = CUBLAS_STATUS_SUCCESS;
  library_status_asked((int)status);
  return status;
}

static cublasStatus_t shut_down(void) {
  cublasHandle_t handle = __cublasWarplabLegacyHandle();
  blas.legacy = NULL;
  return destroy(handle);
}

ENTRY(cublasInit, (void), check_blas_handle(__cublasWarplabLegacyHandle()))
ENTRY(cublasShutdown, (void), shut_down())
ENTRY(cublasGetError, (void), take_legacy_status())
ENTRY(cublasSetKernelStream, (cudaStream_t stream),
      cublasSetStream(__cublasWarplabLegacyHandle(), stream))
