// The task of every cuBLAS call: a checked BlasCall comes in, its arrays are named, and each member
// of its batch goes to the routine's arithmetic.
#pragma once
#include "gpu/context/task.h"

TaskFunction blas_run_batch;
