// cuBLAS's legacy form, over today's: it has no handle, takes letters and numbers by value, and
// keeps the status for cublasGetError. Valid C.
#ifndef CUBLAS_H_
#define CUBLAS_H_

#ifdef CUBLAS_V2_H_
#error "include either cublas.h or cublas_v2.h, not both: they give one name to different calls"
#endif

#include "cublas_api.h"
#include "cuda_runtime.h"

#define cublasStatus cublasStatus_t

#ifdef __cplusplus
extern "C" {
#endif

WARPLAB_API cublasStatus_t cublasInit(void);
WARPLAB_API cublasStatus_t cublasShutdown(void);
WARPLAB_API cublasStatus_t cublasGetError(void);
WARPLAB_API cublasStatus_t cublasSetKernelStream(cudaStream_t stream);
WARPLAB_API cublasHandle_t __cublasWarplabLegacyHandle(void);
WARPLAB_API void __cublasWarplabKeepStatus(cublasStatus_t status);

#ifdef __cplusplus
}
#endif

static WARPLAB_WRAPPER cublasStatus_t cublasAlloc(int __count, int __bytes, void **__pointer) {
  if (__count <= 0 || __bytes <= 0) return CUBLAS_STATUS_INVALID_VALUE;
  return cudaMalloc(__pointer, (size_t)__count * (size_t)__bytes) ? CUBLAS_STATUS_ALLOC_FAILED
                                                                  : CUBLAS_STATUS_SUCCESS;
}

static WARPLAB_WRAPPER cublasStatus_t cublasFree(void *__pointer) {
  return cudaFree(__pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS;
}

// A letter's place among `letters`, in either case; or one too many.
static __inline__ int __warplab_letter(char __letter, const char *__letters) {
  int __place = 0;
  while (__letters[__place] && __letters[__place] != (__letter | ' ')) __place++;
  return __letters[__place] ? __place : 7;
}

// For each kind of parameter: its legacy type, and what is passed on for one called `it`.
#define __WARPLAB_OLD_op(pick, it) pick(char, it, (cublasOperation_t)__warplab_letter(it, "ntc"))
#define __WARPLAB_OLD_uplo(pick, it) pick(char, it, (cublasFillMode_t)__warplab_letter(it, "lu"))
#define __WARPLAB_OLD_side(pick, it) pick(char, it, (cublasSideMode_t)__warplab_letter(it, "lr"))
#define __WARPLAB_OLD_diag(pick, it) pick(char, it, (cublasDiagType_t)__warplab_letter(it, "nu"))
#define __WARPLAB_OLD_size(pick, it) pick(int, it, it)
#define __WARPLAB_OLD_step(pick, it) pick(int, it, it)
#define __WARPLAB_OLD_scalar(pick, it) pick(__WARPLAB_T, it, &it)
#define __WARPLAB_OLD_real(pick, it) pick(__WARPLAB_R, it, &it)
#define __WARPLAB_OLD_in(pick, it) pick(const __WARPLAB_T *, it, it)
#define __WARPLAB_OLD_out(pick, it) pick(__WARPLAB_T *, it, it)
#define __WARPLAB_OLD_reals(pick, it) pick(__WARPLAB_R *, it, it)
#define __WARPLAB_VALUE_out __WARPLAB_T
#define __WARPLAB_VALUE_reals __WARPLAB_R
#define __WARPLAB_VALUE_ints int

#define __WARPLAB_TAKES(Type, it, passed) , Type it
#define __WARPLAB_TAKE_1(kind, name) __WARPLAB_OLD##kind(__WARPLAB_TAKES, __##name) __WARPLAB_TAKE_2
#define __WARPLAB_TAKE_2(kind, name) __WARPLAB_OLD##kind(__WARPLAB_TAKES, __##name) __WARPLAB_TAKE_1
#define __WARPLAB_TAKE_1_END
#define __WARPLAB_TAKE_2_END
#define __WARPLAB_GIVES(Type, it, passed) , passed
#define __WARPLAB_GIVE_1(kind, name) __WARPLAB_OLD##kind(__WARPLAB_GIVES, __##name) __WARPLAB_GIVE_2
#define __WARPLAB_GIVE_2(kind, name) __WARPLAB_OLD##kind(__WARPLAB_GIVES, __##name) __WARPLAB_GIVE_1
#define __WARPLAB_GIVE_1_END
#define __WARPLAB_GIVE_2_END
#define __WARPLAB_REST(...) __WARPLAB_DROP_FIRST(__VA_ARGS__)
#define __WARPLAB_DROP_FIRST(first, ...) __VA_ARGS__

// The symbol of the plain name is today's call, so each of these has another.
#define __WARPLAB_OLD_HEAD(Result, name, pairs)                                                    \
  static WARPLAB_WRAPPER Result name(__WARPLAB_REST(                                               \
      __WARPLAB_WALK(__WARPLAB_TAKE, pairs))) __asm__("legacy_" __WARPLAB_QUOTE(name));            \
  static WARPLAB_WRAPPER Result name(__WARPLAB_REST(__WARPLAB_WALK(__WARPLAB_TAKE, pairs)))
#define __WARPLAB_BLAS(family, stem, pairs)                                                        \
  __WARPLAB_OLD_HEAD(void, __WARPLAB_FAMILY##family(cublas, stem), pairs) {                        \
    __cublasWarplabKeepStatus(__WARPLAB_FAMILY##family(cublas, stem##_v2)(                         \
        __cublasWarplabLegacyHandle() __WARPLAB_WALK(__WARPLAB_GIVE, pairs)));                     \
  }
#define __WARPLAB_BLAS_RESULT(family, stem, kind, pairs)                                           \
  __WARPLAB_OLD_HEAD(__WARPLAB_VALUE##kind, __WARPLAB_FAMILY##family(cublas, stem), pairs) {       \
    __WARPLAB_VALUE##kind __result;                                                                \
    __builtin_memset(&__result, 0, sizeof __result);                                               \
    __cublasWarplabKeepStatus(__WARPLAB_FAMILY##family(cublas, stem##_v2)(                         \
        __cublasWarplabLegacyHandle() __WARPLAB_WALK(__WARPLAB_GIVE, pairs), &__result));          \
    return __result;                                                                               \
  }
#define __WARPLAB_BLAS_EXTRA(family, stem, suffix, pairs)
#include "warplab/blas/each_type.def"

#endif
