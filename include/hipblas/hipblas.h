// hipBLAS is cuBLAS under HIP's names.
#pragma once
#include <cublas_api.h>
#include <hip/hip_complex.h>
#include <hip/hip_runtime.h>
#include <hip/library_types.h>

#define hipblasComplex cuComplex
#define hipblasDoubleComplex cuDoubleComplex
#define hipblasHalf __half
#define hipblasStatusToString cublasGetStatusName
#define hipblasStatus_t cublasStatus_t
#define hipblasOperation_t cublasOperation_t
#define hipblasFillMode_t cublasFillMode_t
#define hipblasDiagType_t cublasDiagType_t
#define hipblasSideMode_t cublasSideMode_t
#define hipblasPointerMode_t cublasPointerMode_t
#define hipblasAtomicsMode_t cublasAtomicsMode_t
#define hipblasMath_t cublasMath_t
#define hipblasComputeType_t cublasComputeType_t
#define hipblasGemmAlgo_t cublasGemmAlgo_t
#define hipblasHandle_t cublasHandle_t
#define HIPBLAS_STATUS_SUCCESS CUBLAS_STATUS_SUCCESS
#define HIPBLAS_STATUS_NOT_INITIALIZED CUBLAS_STATUS_NOT_INITIALIZED
#define HIPBLAS_STATUS_ALLOC_FAILED CUBLAS_STATUS_ALLOC_FAILED
#define HIPBLAS_STATUS_INVALID_VALUE CUBLAS_STATUS_INVALID_VALUE
#define HIPBLAS_STATUS_ARCH_MISMATCH CUBLAS_STATUS_ARCH_MISMATCH
#define HIPBLAS_STATUS_MAPPING_ERROR CUBLAS_STATUS_MAPPING_ERROR
#define HIPBLAS_STATUS_EXECUTION_FAILED CUBLAS_STATUS_EXECUTION_FAILED
#define HIPBLAS_STATUS_INTERNAL_ERROR CUBLAS_STATUS_INTERNAL_ERROR
#define HIPBLAS_STATUS_NOT_SUPPORTED CUBLAS_STATUS_NOT_SUPPORTED
#define HIPBLAS_OP_N CUBLAS_OP_N
#define HIPBLAS_OP_T CUBLAS_OP_T
#define HIPBLAS_OP_C CUBLAS_OP_C
#define HIPBLAS_FILL_MODE_LOWER CUBLAS_FILL_MODE_LOWER
#define HIPBLAS_FILL_MODE_UPPER CUBLAS_FILL_MODE_UPPER
#define HIPBLAS_FILL_MODE_FULL CUBLAS_FILL_MODE_FULL
#define HIPBLAS_DIAG_NON_UNIT CUBLAS_DIAG_NON_UNIT
#define HIPBLAS_DIAG_UNIT CUBLAS_DIAG_UNIT
#define HIPBLAS_SIDE_LEFT CUBLAS_SIDE_LEFT
#define HIPBLAS_SIDE_RIGHT CUBLAS_SIDE_RIGHT
#define HIPBLAS_POINTER_MODE_HOST CUBLAS_POINTER_MODE_HOST
#define HIPBLAS_POINTER_MODE_DEVICE CUBLAS_POINTER_MODE_DEVICE
#define HIPBLAS_ATOMICS_NOT_ALLOWED CUBLAS_ATOMICS_NOT_ALLOWED
#define HIPBLAS_ATOMICS_ALLOWED CUBLAS_ATOMICS_ALLOWED
#define HIPBLAS_DEFAULT_MATH CUBLAS_DEFAULT_MATH
#define HIPBLAS_TENSOR_OP_MATH CUBLAS_TENSOR_OP_MATH
#define HIPBLAS_PEDANTIC_MATH CUBLAS_PEDANTIC_MATH
#define HIPBLAS_TF32_TENSOR_OP_MATH CUBLAS_TF32_TENSOR_OP_MATH
#define HIPBLAS_COMPUTE_16F CUBLAS_COMPUTE_16F
#define HIPBLAS_COMPUTE_16F_PEDANTIC CUBLAS_COMPUTE_16F_PEDANTIC
#define HIPBLAS_COMPUTE_32F CUBLAS_COMPUTE_32F
#define HIPBLAS_COMPUTE_32F_PEDANTIC CUBLAS_COMPUTE_32F_PEDANTIC
#define HIPBLAS_COMPUTE_64F CUBLAS_COMPUTE_64F
#define HIPBLAS_COMPUTE_64F_PEDANTIC CUBLAS_COMPUTE_64F_PEDANTIC
#define HIPBLAS_COMPUTE_32I CUBLAS_COMPUTE_32I
#define HIPBLAS_COMPUTE_32I_PEDANTIC CUBLAS_COMPUTE_32I_PEDANTIC
#define HIPBLAS_COMPUTE_32F_FAST_16F CUBLAS_COMPUTE_32F_FAST_16F
#define HIPBLAS_COMPUTE_32F_FAST_16BF CUBLAS_COMPUTE_32F_FAST_16BF
#define HIPBLAS_COMPUTE_32F_FAST_TF32 CUBLAS_COMPUTE_32F_FAST_TF32
#define HIPBLAS_GEMM_DEFAULT CUBLAS_GEMM_DEFAULT
#define hipblasCreate cublasCreate
#define hipblasDestroy cublasDestroy
#define hipblasSetStream cublasSetStream
#define hipblasGetStream cublasGetStream
#define hipblasSetPointerMode cublasSetPointerMode
#define hipblasGetPointerMode cublasGetPointerMode
#define hipblasSetMathMode cublasSetMathMode
#define hipblasGetMathMode cublasGetMathMode
#define hipblasSetAtomicsMode cublasSetAtomicsMode
#define hipblasGetAtomicsMode cublasGetAtomicsMode
#define hipblasSetVector cublasSetVector
#define hipblasGetVector cublasGetVector
#define hipblasSetMatrix cublasSetMatrix
#define hipblasGetMatrix cublasGetMatrix
#define hipblasSetVectorAsync cublasSetVectorAsync
#define hipblasGetVectorAsync cublasGetVectorAsync
#define hipblasSetMatrixAsync cublasSetMatrixAsync
#define hipblasGetMatrixAsync cublasGetMatrixAsync

#ifdef __cplusplus
extern "C" {
#endif

#define __WARPLAB_BLAS_EXTRA(family, stem, suffix, pairs)                                          \
  __WARPLAB_BLAS_ALIAS(__WARPLAB_FAMILY##family(hipblas, stem##suffix),                            \
                       __WARPLAB_FAMILY##family(cublas, stem##suffix), pairs)
#define __WARPLAB_BLAS(family, stem, pairs) __WARPLAB_BLAS_EXTRA(family, stem, , pairs)
#define __WARPLAB_BLAS_RESULT(family, stem, kind, pairs)                                           \
  __WARPLAB_BLAS(family, stem, pairs(kind, result))
#include <warplab/blas/each_type.def>

#ifdef __cplusplus
}
#endif
