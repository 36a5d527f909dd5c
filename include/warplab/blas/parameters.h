// The type of each kind of parameter in calls.def, and a way to walk a row's parameters.
#pragma once

#ifdef __cplusplus
#define __WARPLAB_BLAS_HALF __half
#else
#define __WARPLAB_BLAS_HALF unsigned short
#endif

#define __WARPLAB_KIND_op cublasOperation_t
#define __WARPLAB_KIND_uplo cublasFillMode_t
#define __WARPLAB_KIND_side cublasSideMode_t
#define __WARPLAB_KIND_diag cublasDiagType_t
#define __WARPLAB_KIND_size int
#define __WARPLAB_KIND_step int // a leading dimension, or an increment
#define __WARPLAB_KIND_stride long long
#define __WARPLAB_KIND_count int
#define __WARPLAB_KIND_type cudaDataType
#define __WARPLAB_KIND_compute cublasComputeType_t
#define __WARPLAB_KIND_algo cublasGemmAlgo_t
#define __WARPLAB_KIND_scalar const __WARPLAB_T *
#define __WARPLAB_KIND_real const __WARPLAB_R *
#define __WARPLAB_KIND_in const __WARPLAB_T *
#define __WARPLAB_KIND_out __WARPLAB_T *
#define __WARPLAB_KIND_ins const __WARPLAB_T *const *
#define __WARPLAB_KIND_outs __WARPLAB_T *const *
#define __WARPLAB_KIND_any_in const void *
#define __WARPLAB_KIND_any_out void *
#define __WARPLAB_KIND_reals __WARPLAB_R *
#define __WARPLAB_KIND_ints int *
#define __WARPLAB_KIND_int_in const int *

// __WARPLAB_WALK(X, (a, b)(c, d)) has two macros, X_1 and X_2, take the pairs in turns. Each ends
// with the other's name, and X_1_END and X_2_END are empty.
#define __WARPLAB_WALK(X, pairs) __WARPLAB_WALK_END(X##_1 pairs)
#define __WARPLAB_WALK_END(...) __WARPLAB_WALK_PASTE(__VA_ARGS__)
#define __WARPLAB_WALK_PASTE(...) __VA_ARGS__##_END

#define __WARPLAB_TYPES_1(kind, name) , __WARPLAB_KIND##kind __WARPLAB_TYPES_2
#define __WARPLAB_TYPES_2(kind, name) , __WARPLAB_KIND##kind __WARPLAB_TYPES_1
#define __WARPLAB_TYPES_1_END
#define __WARPLAB_TYPES_2_END

#define __WARPLAB_QUOTE(name) __WARPLAB_QUOTE_AS_IS(name)
#define __WARPLAB_QUOTE_AS_IS(name) #name
// Declares `name` as another name for the call `known`.
#define __WARPLAB_BLAS_ALIAS(name, known, pairs)                                                   \
  WARPLAB_API cublasStatus_t name(cublasHandle_t __WARPLAB_WALK(__WARPLAB_TYPES, pairs)) __asm__(  \
      __WARPLAB_QUOTE(known));
