// A cuBLAS handle: the stream and the modes that its calls run with.
#pragma once
#include "gpu/api/libraries/cublas/submit.h"

// Checks the call and hands it to the handle's stream.
cublasStatus_t blas_issue(cublasHandle_t handle, BlasCall *call);
cublasStatus_t blas_check_lt_handle(cublasLtHandle_t handle);
