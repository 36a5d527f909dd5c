// cuBLAS. warplab/blas/calls.def lists its routines. Valid C.
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_

#ifdef CUBLAS_H_
#error "include either cublas.h or cublas_v2.h, not both: they give one name to different calls"
#endif

#include "cublas_api.h"

#ifdef __cplusplus
extern "C" {
#endif

WARPLAB_API cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version);

#define __WARPLAB_BLAS(family, stem, pairs)                                                        \
  WARPLAB_API cublasStatus_t __WARPLAB_FAMILY##family(cublas, stem)(                               \
      cublasHandle_t __WARPLAB_WALK(__WARPLAB_TYPES, pairs));
#define __WARPLAB_BLAS_RESULT(family, stem, kind, pairs)                                           \
  __WARPLAB_BLAS(family, stem, pairs(kind, result))
#define __WARPLAB_BLAS_EXTRA(family, stem, suffix, pairs)
#include "warplab/blas/each_type.def"

#ifdef __cplusplus
}
#endif

#endif
