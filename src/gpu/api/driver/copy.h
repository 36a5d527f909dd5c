// The driver's descriptions of copies, turned into the runtime's.
#pragma once
#include "gpu/api/driver/entry.h"

cudaError_t copy_describe(const CUDA_MEMCPY3D *copy, cudaMemcpy3DParms *twin);
