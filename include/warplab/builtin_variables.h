// threadIdx, blockIdx, blockDim, gridDim and warpSize. They are plain variables, as under nvcc, and
// src/tool/toolchain/ir/builtins.c gives them their values.
#pragma once

#include "device_defines.h"

extern const __device__ uint3 threadIdx __asm__("__warplab_threadIdx");
extern const __device__ uint3 blockIdx __asm__("__warplab_blockIdx");
extern const __device__ dim3 blockDim __asm__("__warplab_blockDim");
extern const __device__ dim3 gridDim __asm__("__warplab_gridDim");
extern const __device__ int warpSize __asm__("__warplab_warpSize");
