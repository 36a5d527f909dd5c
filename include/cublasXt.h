// cuBLASXt: products of matrices that may lie on the host. Valid C.
#ifndef CUBLAS_XT_H_
#define CUBLAS_XT_H_

#include "cublas_v2.h"

typedef struct cublasXtContext *cublasXtHandle_t;
typedef enum { CUBLASXT_PINNING_DISABLED, CUBLASXT_PINNING_ENABLED } cublasXtPinnedMemMode_t;

#ifdef __cplusplus
extern "C" {
#endif

WARPLAB_API cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle);
WARPLAB_API cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle);
WARPLAB_API cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int *devices);
WARPLAB_API cublasStatus_t cublasXtSetBlockDim(cublasXtHandle_t handle, int size);
WARPLAB_API cublasStatus_t cublasXtGetBlockDim(cublasXtHandle_t handle, int *size);
WARPLAB_API cublasStatus_t cublasXtSetPinningMemMode(cublasXtHandle_t handle,
                                                     cublasXtPinnedMemMode_t mode);

#define __WARPLAB_XT_GEMM(name, T)                                                                 \
  WARPLAB_API cublasStatus_t name(cublasXtHandle_t, cublasOperation_t, cublasOperation_t, size_t,  \
                                  size_t, size_t, const T *, const T *, size_t, const T *, size_t, \
                                  const T *, T *, size_t);
__WARPLAB_XT_GEMM(cublasXtSgemm, float)
__WARPLAB_XT_GEMM(cublasXtDgemm, double)
__WARPLAB_XT_GEMM(cublasXtCgemm, cuComplex)
__WARPLAB_XT_GEMM(cublasXtZgemm, cuDoubleComplex)
#undef __WARPLAB_XT_GEMM

#ifdef __cplusplus
}
#endif

#endif
