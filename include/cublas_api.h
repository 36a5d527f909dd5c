// cuBLAS's types, and its calls under the names that neither cublas_v2.h nor the legacy cublas.h
// gives a meaning of its own. Valid C.
#ifndef CUBLAS_API_H_ // sample helpers test for this spelling
#define CUBLAS_API_H_

#include "cuComplex.h"
#include "cuda_runtime_api.h"
#include "library_types.h"
#ifdef __cplusplus
#include "cuda_bf16.h"
#include "cuda_fp16.h"
#endif
#include "warplab/blas/parameters.h"

#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 1
#define CUBLAS_VER_PATCH 0
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH)

typedef enum {
  CUBLAS_STATUS_SUCCESS = 0,
  CUBLAS_STATUS_NOT_INITIALIZED = 1,
  CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7,
  CUBLAS_STATUS_ARCH_MISMATCH = 8,
  CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13,
  CUBLAS_STATUS_INTERNAL_ERROR = 14,
  CUBLAS_STATUS_NOT_SUPPORTED = 15,
  CUBLAS_STATUS_LICENSE_ERROR = 16,
} cublasStatus_t;

typedef enum {
  CUBLAS_OP_N,
  CUBLAS_OP_T,
  CUBLAS_OP_C,
  CUBLAS_OP_CONJG,
  CUBLAS_OP_HERMITAN = CUBLAS_OP_C,
} cublasOperation_t;

typedef enum {
  CUBLAS_FILL_MODE_LOWER,
  CUBLAS_FILL_MODE_UPPER,
  CUBLAS_FILL_MODE_FULL,
} cublasFillMode_t;

typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_ATOMICS_NOT_ALLOWED, CUBLAS_ATOMICS_ALLOWED } cublasAtomicsMode_t;

typedef enum {
  CUBLAS_DEFAULT_MATH,
  CUBLAS_TENSOR_OP_MATH,
  CUBLAS_PEDANTIC_MATH,
  CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_FP32_EMULATED_BF16X9_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16,
} cublasMath_t;

typedef enum {
  CUBLAS_COMPUTE_16F = 64,
  CUBLAS_COMPUTE_16F_PEDANTIC = 65,
  CUBLAS_COMPUTE_32F = 68,
  CUBLAS_COMPUTE_32F_PEDANTIC = 69,
  CUBLAS_COMPUTE_64F = 70,
  CUBLAS_COMPUTE_64F_PEDANTIC = 71,
  CUBLAS_COMPUTE_32I = 72,
  CUBLAS_COMPUTE_32I_PEDANTIC = 73,
  CUBLAS_COMPUTE_32F_FAST_16F = 74,
  CUBLAS_COMPUTE_32F_FAST_16BF = 75,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77,
  CUBLAS_COMPUTE_32F_EMULATED_16BFX9 = 78,
} cublasComputeType_t;

// clang-format off
#define __WARPLAB_ALGOS(after) \
  CUBLAS_GEMM_ALGO0##after, CUBLAS_GEMM_ALGO1##after, CUBLAS_GEMM_ALGO2##after, \
  CUBLAS_GEMM_ALGO3##after, CUBLAS_GEMM_ALGO4##after, CUBLAS_GEMM_ALGO5##after, \
  CUBLAS_GEMM_ALGO6##after, CUBLAS_GEMM_ALGO7##after, CUBLAS_GEMM_ALGO8##after, \
  CUBLAS_GEMM_ALGO9##after, CUBLAS_GEMM_ALGO10##after, CUBLAS_GEMM_ALGO11##after, \
  CUBLAS_GEMM_ALGO12##after, CUBLAS_GEMM_ALGO13##after, CUBLAS_GEMM_ALGO14##after, \
  CUBLAS_GEMM_ALGO15##after
typedef enum {
  CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1, __WARPLAB_ALGOS(),
  CUBLAS_GEMM_ALGO16, CUBLAS_GEMM_ALGO17, CUBLAS_GEMM_ALGO18, CUBLAS_GEMM_ALGO19,
  CUBLAS_GEMM_ALGO20, CUBLAS_GEMM_ALGO21, CUBLAS_GEMM_ALGO22, CUBLAS_GEMM_ALGO23,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99, __WARPLAB_ALGOS(_TENSOR_OP),
  CUBLAS_GEMM_AUTOTUNE = 999,
} cublasGemmAlgo_t;
#undef __WARPLAB_ALGOS
// clang-format on

typedef cudaDataType cublasDataType_t;
typedef struct cublasContext *cublasHandle_t;

#ifdef __cplusplus
extern "C" {
#endif

WARPLAB_API const char *cublasGetStatusName(cublasStatus_t status);
WARPLAB_API const char *cublasGetStatusString(cublasStatus_t status);
WARPLAB_API cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value);
WARPLAB_API size_t cublasGetCudartVersion(void);

WARPLAB_API cublasStatus_t cublasCreate(cublasHandle_t *handle);
WARPLAB_API cublasStatus_t cublasDestroy(cublasHandle_t handle);
WARPLAB_API cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
WARPLAB_API cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream);
WARPLAB_API cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode);
WARPLAB_API cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t *mode);
WARPLAB_API cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode);
WARPLAB_API cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode);
WARPLAB_API cublasStatus_t cublasSetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t mode);
WARPLAB_API cublasStatus_t cublasGetAtomicsMode(cublasHandle_t handle, cublasAtomicsMode_t *mode);
WARPLAB_API cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t bytes);

// Each of these also has an Async form, which takes a stream.
#define __WARPLAB_TRANSFER(name, ...)                                                              \
  WARPLAB_API cublasStatus_t name(__VA_ARGS__);                                                    \
  WARPLAB_API cublasStatus_t name##Async(__VA_ARGS__, cudaStream_t);
__WARPLAB_TRANSFER(cublasSetVector, int, int, const void *, int, void *, int)
__WARPLAB_TRANSFER(cublasGetVector, int, int, const void *, int, void *, int)
__WARPLAB_TRANSFER(cublasSetMatrix, int, int, int, const void *, int, void *, int)
__WARPLAB_TRANSFER(cublasGetMatrix, int, int, int, const void *, int, void *, int)
#undef __WARPLAB_TRANSFER

#define __WARPLAB_BLAS(family, stem, pairs)                                                        \
  __WARPLAB_BLAS_ALIAS(__WARPLAB_FAMILY##family(cublas, stem##_v2),                                \
                       __WARPLAB_FAMILY##family(cublas, stem), pairs)
#define __WARPLAB_BLAS_RESULT(family, stem, kind, pairs)                                           \
  __WARPLAB_BLAS(family, stem, pairs(kind, result))
#define __WARPLAB_BLAS_EXTRA(family, stem, suffix, pairs)                                          \
  WARPLAB_API cublasStatus_t __WARPLAB_FAMILY##family(cublas, stem##suffix)(                       \
      cublasHandle_t __WARPLAB_WALK(__WARPLAB_TYPES, pairs));
#include "warplab/blas/each_type.def"

#ifdef __cplusplus
}

// Before CUDA 11, the type of the arithmetic was named as that of an array is.
#undef __WARPLAB_KIND_compute
#define __WARPLAB_KIND_compute cudaDataType
#define __WARPLAB_ELEMENT (-1)
#define __WARPLAB_T void
#define __WARPLAB_BLAS_EXTRA(family, stem, suffix, pairs)                                          \
  __WARPLAB_BLAS_ALIAS(cublas##stem##suffix, cublas##stem##suffix, pairs)
#include "warplab/blas/calls.def"
#undef __WARPLAB_BLAS_EXTRA
#undef __WARPLAB_KIND_compute
#define __WARPLAB_KIND_compute cublasComputeType_t
#endif

#define cublasCreate_v2 cublasCreate
#define cublasDestroy_v2 cublasDestroy
#define cublasSetStream_v2 cublasSetStream
#define cublasGetStream_v2 cublasGetStream
#define cublasSetPointerMode_v2 cublasSetPointerMode
#define cublasGetPointerMode_v2 cublasGetPointerMode
#define cublasSetWorkspace_v2 cublasSetWorkspace

#endif
