// The entry points of cuBLAS's routines, one for each row of include/warplab/blas/calls.def in each
// type. Their arguments come in, and a BlasCall goes out.
#include <cublas_v2.h>

#include "gpu/api/libraries/cublas/handle.h"
#include "gpu/api/libraries/cublas/routines.h"

#define TAKE_1(kind, name) , __WARPLAB_KIND##kind name TAKE_2
#define TAKE_2(kind, name) , __WARPLAB_KIND##kind name TAKE_1
#define TAKE_1_END
#define TAKE_2_END

#define ROW_ONE(kind, name) {#name, KIND##kind, offsetof(BlasCall, name)},
#define ROW_1(kind, name) ROW_ONE(kind, name) ROW_2
#define ROW_2(kind, name) ROW_ONE(kind, name) ROW_1
#define ROW_1_END
#define ROW_2_END

// Each member is of its argument's type, or starts with it.
#define KEEP_ONE(kind, name) memcpy(&call.name, &name, sizeof(__WARPLAB_KIND##kind));
#define KEEP_1(kind, name) KEEP_ONE(kind, name) KEEP_2
#define KEEP_2(kind, name) KEEP_ONE(kind, name) KEEP_1
#define KEEP_1_END
#define KEEP_2_END

#define TYPE_OF(T)                                                                                 \
  _Generic((T *)NULL, double *: CUDA_R_64F, cuComplex *: CUDA_C_32F, cuDoubleComplex *: CUDA_C_64F, \
           __WARPLAB_BLAS_HALF *: CUDA_R_16F, default: CUDA_R_32F)

#define __WARPLAB_BLAS_EXTRA(family, stem, suffix, pairs)                                          \
  cublasStatus_t __WARPLAB_FAMILY##family(cublas, stem##suffix)(                                   \
      cublasHandle_t handle __WARPLAB_WALK(TAKE, pairs)) {                                         \
    API_QUERY;                                                                                     \
    static const BlasEntry entry = {#stem,                                                         \
                                    __WARPLAB_QUOTE(__WARPLAB_FAMILY##family(, stem)),             \
                                    TYPE_OF(__WARPLAB_T),                                          \
                                    {__WARPLAB_WALK(ROW, pairs)}};                                 \
    BlasCall call;                                                                                 \
    blas_begin(&call, &entry, blas_routine(#stem));                                                \
    __WARPLAB_WALK(KEEP, pairs)                                                                    \
    return blas_issue(handle, &call);                                                              \
  }
#define __WARPLAB_BLAS(family, stem, pairs) __WARPLAB_BLAS_EXTRA(family, stem, , pairs)
#define __WARPLAB_BLAS_RESULT(family, stem, kind, pairs)                                           \
  __WARPLAB_BLAS(family, stem, pairs(kind, result))
#include <warplab/blas/each_type.def>
