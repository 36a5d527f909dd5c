// A BlasCall comes in, is checked as cuBLAS checks it, and goes to a stream as a task.
#pragma once
#include "gpu/api/libraries/cublas/call.h"

// A batch of one, with every array of the entry's type.
void blas_begin(BlasCall *call, const BlasEntry *entry, const BlasRoutine *routine);
// Checks all but its scalars and the pointers to its arrays.
cublasStatus_t blas_check(BlasCall *call);
cublasStatus_t blas_submit(BlasCall *call, cudaStream_t stream);
