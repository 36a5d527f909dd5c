// The arithmetic of the routines that are not simply the host's.
#pragma once
#include "gpu/api/libraries/cublas/call.h"

// reductions.c
BlasCompute blas_sum, blas_norm, blas_find_index;
// elementwise.c
BlasCompute blas_geam, blas_dgmm;
// adapted.c
BlasCompute blas_gemv, blas_trmm, blas_getrf, blas_getri, blas_getrs, blas_matinv;
// product.c: gemm, for any types, and into `D` if there is one. The check chooses the arithmetic.
BlasCompute blas_product;
cublasStatus_t blas_check_product(BlasCall *call);

// The address of an element of a matrix.
static inline void *blas_at(const BlasArray *matrix, int64_t row, int64_t column) {
  return (char *)matrix->pointer + (row + column * matrix->step) * number_type(matrix->type).bytes;
}
