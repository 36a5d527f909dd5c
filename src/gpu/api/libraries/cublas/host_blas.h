// OpenBLAS, which does cuBLAS's arithmetic. It is loaded when the first call needs it, and called
// by its Fortran names, which take the same arguments as cuBLAS's in the same order.
#pragma once
#include "gpu/api/libraries/cublas/call.h"

// Around any use. The first returns what the second takes: the program may use OpenBLAS too.
int host_blas_enter(unsigned threads);
void host_blas_leave(int outer_threads);

// The routine `stem`, such as "gemm", for a type. All its arguments are pointers.
#define HOST_BLAS(type, stem, ...)                                                                 \
  host_blas_call(host_blas_find(type, stem), (BlasArguments){{__VA_ARGS__}})

typedef struct {
  const void *of[16];
} BlasArguments;

void *host_blas_find(cudaDataType type, const char *stem);
void host_blas_call(void *routine, BlasArguments arguments);
// "N", "T" or "C"; for CUBLAS_OP_CONJG, OpenBLAS's own "R".
const char *host_blas_operation(cublasOperation_t operation);

// The call's own routine, with the parameters of its entry point.
BlasCompute host_blas_compute;
// The same for one that returns a number of the type of the call's `result`.
AnyNumber host_blas_evaluate(const BlasCall *member);
