// Every routine of cuBLAS: the arrays that its arguments describe, and who does its arithmetic.
#pragma once
#include "gpu/api/libraries/cublas/call.h"

// By the stem of its name in include/warplab/blas/calls.def, or "matmul" for cuBLASLt's.
const BlasRoutine *blas_routine(const char *stem);
