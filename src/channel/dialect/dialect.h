// CUDA's names to HIP's, by the table in include/hip/warplab_names.h.
//
// For real cards the build also makes two include folders: share/warplab/hip-over-cuda lets nvcc
// build HIP programs, and share/warplab/cuda-over-hip lets hipcc build CUDA programs.
#pragma once
#include "base/text.h"

// Appends source code or prose, with each whole word that is a CUDA name replaced by HIP's, and
// <cuda_runtime.h> by <hip/hip_runtime.h>. The rest is unchanged.
void dialect_to_hip(Text *out, const char *text);
// The same for a finding's prose, in which the libraries' names change too.
void dialect_to_hip_prose(Text *out, const char *text);
// The same for a program on one of AMD's devices, where a warp is a wavefront.
void dialect_to_amd_prose(Text *out, const char *text);
// The same for prose that advises a program which has only the driver API.
void dialect_to_driver(Text *out, const char *text);
