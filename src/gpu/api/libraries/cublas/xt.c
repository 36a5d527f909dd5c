// cuBLASXt. Matrices come in from anywhere, are copied to the first of the handle's cards, and go
// out as a call of cuBLAS, for whose result the host waits.
#include <cublasXt.h>
#include <limits.h>

#include "gpu/api/libraries/cublas/call.h"

struct cublasXtContext {
  Handle handle;
  bool has_cards;
  int card, block_size;
};

static HandleTable xt_handles = {.noun = "handle"};

#define NOT_READY STATUS(CUBLAS_STATUS_NOT_INITIALIZED)
#define XT_CALL                                                                                    \
  LIBRARY_LAYER;                                                                                   \
  if (!library_check_handle(&xt_handles, handle, NOT_READY)) return CUBLAS_STATUS_NOT_INITIALIZED

cublasStatus_t cublasXtCreate(cublasXtHandle_t *result) {
  API_QUERY;
  enum { FIRST_BLOCK_SIZE = 1024 };
  if (!result) return library_fail(INVALID, NULL, "the pointer for the handle is null");
  cublasXtHandle_t handle = *result = handle_create(&xt_handles, sizeof *handle);
  *handle = (struct cublasXtContext){handle->handle, .block_size = FIRST_BLOCK_SIZE};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) {
  XT_CALL;
  handle_destroy(&xt_handles, &handle->handle);
  return CUBLAS_STATUS_SUCCESS;
}

// NOLINTNEXTLINE(readability-non-const-parameter): NVIDIA's signature
cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int *devices) {
  XT_CALL;
  if (count < 1 || !devices) return library_fail(INVALID, NULL, "it needs at least one device");
  for (int i = 0; i < count; i++)
    if (check_device(devices[i])) return CUBLAS_STATUS_INVALID_VALUE;
  handle->has_cards = true;
  handle->card = devices[0];
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size) {
  XT_CALL;
  if (size < 1) return library_fail(INVALID, NULL, "the size of a block is %d", size);
  handle->block_size = size;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int *size) {
  XT_CALL;
  if (!size) return library_fail(INVALID, NULL, "the pointer for the result is null");
  *size = handle->block_size;
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasXtSetPinningMemMode(cublasXtHandle_t handle, cublasXtPinnedMemMode_t mode) {
  XT_CALL;
  if (mode <= CUBLASXT_PINNING_ENABLED) return CUBLAS_STATUS_SUCCESS;
  return library_fail(INVALID, NULL, "there is no such mode");
}

typedef struct {
  const void *pointer;
  size_t rows, columns, step;
  void *copy; // on the card, with the same leading dimension
} XtMatrix;

// With too small a leading dimension nothing is copied, and cuBLAS explains the mistake.
static cudaError_t copy_xt_matrix(const XtMatrix *matrix, void *to, const void *from,
                                  size_t bytes) {
  if (matrix->step < matrix->rows) return cudaSuccess;
  return cudaMemcpy2D(to, matrix->step * bytes, from, matrix->step * bytes, matrix->rows * bytes,
                      matrix->columns, cudaMemcpyDefault);
}

static cublasStatus_t multiply_copies(cublasHandle_t blas, cudaDataType type,
                                      cublasOperation_t of_a, cublasOperation_t of_b,
                                      const void *alpha, const void *beta, XtMatrix matrices[3]) {
  if (!alpha || !beta) return library_fail(INVALID, NULL, "`alpha` or `beta` is a null pointer");
  const XtMatrix *a = &matrices[0], *b = &matrices[1], *c = &matrices[2];
  size_t bytes = number_type(type).bytes;
  for (XtMatrix *matrix = matrices; matrix <= c; matrix++) {
    if ((matrix->rows | matrix->columns | matrix->step) > INT_MAX)
      return library_refuse(CUBLAS_STATUS_NOT_SUPPORTED, "a matrix with a size of 2^31 or more");
    size_t pitch = 0;
    if (cudaMallocPitch(&matrix->copy, &pitch, matrix->step * bytes, matrix->columns))
      return CUBLAS_STATUS_ALLOC_FAILED;
    bool is_read = matrix != c || number_get(beta, type) != 0;
    if (is_read && copy_xt_matrix(matrix, matrix->copy, matrix->pointer, bytes))
      return CUBLAS_STATUS_MAPPING_ERROR;
  }
  BLAS_TRY(cublasGemmEx(
      blas, of_a, of_b, (int)c->rows, (int)c->columns, (int)(of_a ? a->rows : a->columns), alpha,
      a->copy, type, (int)a->step, b->copy, type, (int)b->step, beta, c->copy, type, (int)c->step,
      number_type(type).real == CUDA_R_64F ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F,
      CUBLAS_GEMM_DEFAULT));
  return copy_xt_matrix(c, (void *)c->pointer, c->copy, bytes) ? CUBLAS_STATUS_MAPPING_ERROR
                                                               : CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t multiply_anywhere(cublasXtHandle_t handle, cudaDataType type,
                                        cublasOperation_t of_a, cublasOperation_t of_b,
                                        const void *alpha, const void *beta, XtMatrix matrices[3]) {
  if (!handle->has_cards)
    return library_fail(NOT_READY, "call `cublasXtDeviceSelect` first", "the handle has no device");
  cublasHandle_t blas = NULL;
  if (cudaSetDevice(handle->card)) return CUBLAS_STATUS_NOT_INITIALIZED;
  BLAS_TRY(cublasCreate(&blas));
  cublasStatus_t status = multiply_copies(blas, type, of_a, of_b, alpha, beta, matrices);
  for (int i = 0; i < 3; i++) cudaFree(matrices[i].copy);
  cublasDestroy(blas);
  return status;
}

#define XT_GEMM(name, type, T)                                                                     \
  cublasStatus_t name(cublasXtHandle_t handle, cublasOperation_t of_a, cublasOperation_t of_b,     \
                      size_t m, size_t n, size_t k, const T *alpha, const T *a, size_t lda,        \
                      const T *b, size_t ldb, const T *beta, T *c, size_t ldc) {                   \
    XT_CALL;                                                                                       \
    XtMatrix matrices[] = {{a, of_a ? k : m, of_a ? m : k, lda, NULL},                             \
                           {b, of_b ? n : k, of_b ? k : n, ldb, NULL},                             \
                           {c, m, n, ldc, NULL}};                                                  \
    return multiply_anywhere(handle, type, of_a, of_b, alpha, beta, matrices);                     \
  }
XT_GEMM(cublasXtSgemm, CUDA_R_32F, float)
XT_GEMM(cublasXtDgemm, CUDA_R_64F, double)
XT_GEMM(cublasXtCgemm, CUDA_C_32F, cuComplex)
XT_GEMM(cublasXtZgemm, CUDA_C_64F, cuDoubleComplex)
