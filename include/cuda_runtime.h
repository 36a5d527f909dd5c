// The whole of CUDA as a program sees it: the runtime API, and in GPU source the device functions
// too. warplab includes this file at the top of all GPU source, as nvcc does.
#ifndef __CUDA_RUNTIME_H__ // sample helpers test for this spelling
#define __CUDA_RUNTIME_H__

#include "host_defines.h"

// This comes before anything that includes a standard header.
#if defined(__clang__) && defined(__CUDA__)
#include "warplab/device.h"
#endif

#include "cuda_runtime_api.h"
#include "vector_functions.h"

#ifdef __cplusplus
#include "warplab/graph_templates.h"
#include "warplab/runtime_templates.h"
#include "warplab/texture_templates.h"
#endif

// hipcc defines neither for AMD's cards, and programs choose their code by them.
#if defined(__WARPLAB_AMD) && defined(__HIPCC__)
#undef __CUDACC__
#undef __CUDA_ARCH__
#endif

#endif
