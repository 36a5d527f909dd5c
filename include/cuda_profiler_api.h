// cudaProfilerStart and cudaProfilerStop, which do nothing on the virtual GPU.
#pragma once
#include "cuda_runtime_api.h"
