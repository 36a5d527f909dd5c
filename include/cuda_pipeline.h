// The __pipeline functions. cuda::pipeline is part of libcu++.
#include "cuda_pipeline_primitives.h"
