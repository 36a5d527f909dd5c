// The vector types, which HIP shares with CUDA.
#pragma once
#include <vector_functions.h>
#include <vector_types.h>
