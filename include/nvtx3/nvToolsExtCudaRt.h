// NVTX's names for the runtime's objects. They do nothing.
#pragma once
#include "../cuda_runtime_api.h"
#include "nvToolsExt.h"

WARPLAB_NOTHING_2(void, nvtxNameCudaDeviceA, int, const char *) {}
WARPLAB_NOTHING_2(void, nvtxNameCudaDeviceW, int, const wchar_t *) {}
WARPLAB_NOTHING_2(void, nvtxNameCudaStreamA, cudaStream_t, const char *) {}
WARPLAB_NOTHING_2(void, nvtxNameCudaStreamW, cudaStream_t, const wchar_t *) {}
WARPLAB_NOTHING_2(void, nvtxNameCudaEventA, cudaEvent_t, const char *) {}
WARPLAB_NOTHING_2(void, nvtxNameCudaEventW, cudaEvent_t, const wchar_t *) {}

#define nvtxNameCudaDevice nvtxNameCudaDeviceA
#define nvtxNameCudaStream nvtxNameCudaStreamA
#define nvtxNameCudaEvent nvtxNameCudaEventA
