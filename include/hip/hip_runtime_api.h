// HIP's runtime API over CUDA's: warplab's own, or the CUDA toolkit's for a real NVIDIA card. Most
// names come from the table; here are those that have no exact twin.
#pragma once
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
#include <cuda_runtime.h>
#else
#include <cuda_runtime_api.h>
#endif

// A toolkit may come without it.
#if __has_include(<cuda_profiler_api.h>)
#include <cuda_profiler_api.h>
#endif

#include "hip_version.h"
#include "warplab_errors.h"
#include "warplab_modules.h"
#include "warplab_names.h"

// CUDA has no twin for it. Every virtual device runs textures, as every one has unified addresses.
#define hipDeviceAttributeImageSupport cudaDevAttrUnifiedAddressing

#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#if defined(__WARPLAB_AMD) ||                                                                      \
    (defined(WARPLAB_API) && !defined(__WARPLAB_NVIDIA) && !defined(__NVCC__))
#define __HIP_PLATFORM_AMD__ 1
#else
#define __HIP_PLATFORM_NVIDIA__ 1
#endif
#endif

#ifdef WARPLAB_API
#define WARPLAB_HIP_WRAPPER static WARPLAB_WRAPPER
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
#ifdef __HIP_PLATFORM_AMD__
// It chooses the device of a program that has no GPU source.
__attribute__((weak, visibility("default"))) char __warplab_uses_amd;
#endif
__attribute__((constructor(101))) static void __warplab_hip_names(void) {
  __cudaWarplabUseHipNames();
}
#endif
#else
#define WARPLAB_HIP_WRAPPER static __inline__
#endif

#define HIP_SYMBOL(symbol) symbol

typedef int hipDevice_t;
typedef void *hipDeviceptr_t;

#define hipMemcpyHtoD(dst, src, bytes) cudaMemcpy(dst, src, bytes, cudaMemcpyHostToDevice)
#define hipMemcpyDtoH(dst, src, bytes) cudaMemcpy(dst, src, bytes, cudaMemcpyDeviceToHost)
#define hipMemcpyDtoD(dst, src, bytes) cudaMemcpy(dst, src, bytes, cudaMemcpyDeviceToDevice)
#define hipMemcpyHtoDAsync(dst, src, bytes, stream)                                                \
  cudaMemcpyAsync(dst, src, bytes, cudaMemcpyHostToDevice, stream)
#define hipMemcpyDtoHAsync(dst, src, bytes, stream)                                                \
  cudaMemcpyAsync(dst, src, bytes, cudaMemcpyDeviceToHost, stream)
#define hipMemcpyDtoDAsync(dst, src, bytes, stream)                                                \
  cudaMemcpyAsync(dst, src, bytes, cudaMemcpyDeviceToDevice, stream)
#define hipMemsetD8(dst, value, count) cudaMemset(dst, value, count)
#define hipMemsetD8Async(...) cudaMemsetAsync(__VA_ARGS__)
#define hipCUDAErrorTohipError(error) (error)

// These choose how far an AMD card flushes its caches.
#define hipEventDisableSystemFence 0
#define hipEventReleaseToDevice 0
#define hipEventReleaseToSystem 0

// HIP gives edges no data, as CUDA did before version 13.
#if CUDART_VERSION >= 13000
#undef hipGraphGetEdges
#define hipGraphGetEdges(graph, from, to, count) cudaGraphGetEdges(graph, from, to, NULL, count)
#undef hipGraphNodeGetDependencies
#define hipGraphNodeGetDependencies(node, nodes, count)                                            \
  cudaGraphNodeGetDependencies(node, nodes, NULL, count)
#undef hipGraphNodeGetDependentNodes
#define hipGraphNodeGetDependentNodes(node, nodes, count)                                          \
  cudaGraphNodeGetDependentNodes(node, nodes, NULL, count)
#undef hipGraphAddDependencies
#define hipGraphAddDependencies(graph, from, to, count)                                            \
  cudaGraphAddDependencies(graph, from, to, NULL, count)
#undef hipGraphRemoveDependencies
#define hipGraphRemoveDependencies(graph, from, to, count)                                         \
  cudaGraphRemoveDependencies(graph, from, to, NULL, count)
#undef hipGraphAddNode
#define hipGraphAddNode(node, graph, dependencies, count, params)                                  \
  cudaGraphAddNode(node, graph, dependencies, NULL, count, params)
#undef hipStreamUpdateCaptureDependencies
#define hipStreamUpdateCaptureDependencies(stream, dependencies, ...)                              \
  cudaStreamUpdateCaptureDependencies(stream, dependencies, NULL, __VA_ARGS__)
#define hipStreamGetCaptureInfo_v2(stream, status, id, graph, dependencies, count)                 \
  cudaStreamGetCaptureInfo(stream, status, id, graph, dependencies, NULL, count)
#endif

WARPLAB_HIP_WRAPPER hipError_t hipInit(unsigned flags) {
  return flags ? hipErrorInvalidValue : cudaFree(NULL);
}

WARPLAB_HIP_WRAPPER hipError_t hipMemcpyWithStream(void *dst, const void *src, size_t bytes,
                                                   hipMemcpyKind kind, hipStream_t stream) {
  hipError_t error = cudaMemcpyAsync(dst, src, bytes, kind, stream);
  return error ? error : cudaStreamSynchronize(stream);
}

#ifdef __cplusplus
#define WARPLAB_HIP_STREAM hipStream_t stream = 0
#else
#define WARPLAB_HIP_STREAM hipStream_t stream
#endif

// CUDA's runtime fills only with bytes, so each byte of the value fills a column of its own.
WARPLAB_HIP_WRAPPER hipError_t __warplab_hip_fill(void *dst, unsigned value, size_t width,
                                                  size_t count, hipStream_t stream) {
  if (value == (value & 0xff) * (width == 2 ? 0x0101U : 0x01010101U))
    return cudaMemsetAsync(dst, (int)(value & 0xff), width * count, stream);
  hipError_t error = hipSuccess;
  for (size_t i = 0; i < width && !error; i++)
    error =
        cudaMemset2DAsync((char *)dst + i, width, (int)(value >> 8 * i & 0xff), 1, count, stream);
  return error;
}

WARPLAB_HIP_WRAPPER hipError_t hipMemsetD16Async(void *dst, unsigned short value, size_t count,
                                                 WARPLAB_HIP_STREAM) {
  return __warplab_hip_fill(dst, value, 2, count, stream);
}

WARPLAB_HIP_WRAPPER hipError_t hipMemsetD32Async(void *dst, int value, size_t count,
                                                 WARPLAB_HIP_STREAM) {
  return __warplab_hip_fill(dst, (unsigned)value, 4, count, stream);
}

#undef WARPLAB_HIP_STREAM
#define hipMemsetD16(dst, value, count) hipMemsetD16Async(dst, value, count, 0)
#define hipMemsetD32(dst, value, count) hipMemsetD32Async(dst, value, count, 0)

// A hipDevice_t is the device's number.
WARPLAB_HIP_WRAPPER hipError_t hipDeviceGet(hipDevice_t *device, int ordinal) {
  int major;
  hipError_t error = cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, ordinal);
  if (!error && device) *device = ordinal;
  return device ? error : hipErrorInvalidValue;
}

WARPLAB_HIP_WRAPPER hipError_t hipDeviceComputeCapability(int *major, int *minor,
                                                          hipDevice_t device) {
  hipError_t error = cudaDeviceGetAttribute(major, cudaDevAttrComputeCapabilityMajor, device);
  return error ? error : cudaDeviceGetAttribute(minor, cudaDevAttrComputeCapabilityMinor, device);
}

WARPLAB_HIP_WRAPPER hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device) {
  struct cudaDeviceProp prop;
  if (!name || length <= 0) return hipErrorInvalidValue;
  hipError_t error = cudaGetDeviceProperties(&prop, device);
  if (!error) snprintf(name, (size_t)length, "%s", prop.name);
  return error;
}

WARPLAB_HIP_WRAPPER hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device) {
  struct cudaDeviceProp prop;
  hipError_t error = bytes ? cudaGetDeviceProperties(&prop, device) : hipErrorInvalidValue;
  if (!error) *bytes = prop.totalGlobalMem;
  return error;
}

WARPLAB_HIP_WRAPPER hipError_t hipDeviceGetUuid(hipUUID *uuid, hipDevice_t device) {
  struct cudaDeviceProp prop;
  hipError_t error = uuid ? cudaGetDeviceProperties(&prop, device) : hipErrorInvalidValue;
  if (!error) *uuid = prop.uuid;
  return error;
}

#ifndef __cplusplus

#undef hipHostMalloc
#define hipHostMalloc cudaHostAlloc
#if CUDART_VERSION >= 12000
#undef hipGraphInstantiate
#define hipGraphInstantiate(exec, graph, node, log, bytes) cudaGraphInstantiate(exec, graph, 0)
#endif

#else

struct hipDeviceArch_t {
  unsigned hasGlobalInt32Atomics : 1, hasGlobalFloatAtomicExch : 1, hasSharedInt32Atomics : 1,
      hasSharedFloatAtomicExch : 1, hasFloatAtomicAdd : 1, hasGlobalInt64Atomics : 1,
      hasSharedInt64Atomics : 1, hasDoubles : 1, hasWarpVote : 1, hasWarpBallot : 1,
      hasWarpShuffle : 1, hasFunnelShift : 1, hasThreadFenceSystem : 1, hasSyncThreadsExt : 1,
      hasSurfaceFuncs : 1, has3dGrid : 1, hasDynamicParallelism : 1;
};

// HIP keeps properties that CUDA 13 dropped, and has a few of its own.
#undef hipDeviceProp_t
struct hipDeviceProp_t : cudaDeviceProp {
  char gcnArchName[256]; // as "gfx942:sramecc+:xnack-" or "sm_90"
  int gcnArch, asicRevision, isLargeBar;
  int clockRate, clockInstructionRate, memoryClockRate;
  int computeMode, kernelExecTimeoutEnabled, deviceOverlap, cooperativeMultiDeviceLaunch;
  size_t maxSharedMemoryPerMultiProcessor;
  hipDeviceArch_t arch;
};

#undef hipGetDeviceProperties
WARPLAB_HIP_WRAPPER hipError_t hipGetDeviceProperties(hipDeviceProp_t *prop, int device) {
  hipError_t error = cudaGetDeviceProperties(prop, device);
  if (error) return error;
#ifdef WARPLAB_API
  __cudaWarplabNameArchitecture(prop->gcnArchName, sizeof prop->gcnArchName);
#else
  snprintf(prop->gcnArchName, sizeof prop->gcnArchName, "sm_%d%d", prop->major, prop->minor);
#endif
  prop->gcnArch = prop->asicRevision = prop->isLargeBar = prop->cooperativeMultiDeviceLaunch = 0;
  cudaDeviceGetAttribute(&prop->clockRate, cudaDevAttrClockRate, device);
  cudaDeviceGetAttribute(&prop->memoryClockRate, cudaDevAttrMemoryClockRate, device);
  cudaDeviceGetAttribute(&prop->computeMode, cudaDevAttrComputeMode, device);
  cudaDeviceGetAttribute(&prop->kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout, device);
  memset(&prop->arch, 0xff, sizeof prop->arch);
  prop->arch.hasSurfaceFuncs = prop->arch.hasDynamicParallelism = 0;
  prop->clockInstructionRate = prop->clockRate;
  prop->deviceOverlap = prop->asyncEngineCount > 0;
  prop->maxSharedMemoryPerMultiProcessor = prop->sharedMemPerMultiprocessor;
  return hipSuccess;
}

// HIP names a place by its device number, as CUDA did before version 13.
#if CUDART_VERSION >= 13000
WARPLAB_HIP_WRAPPER hipMemLocation __warplab_hip_location(int device) {
  hipMemLocation location = hipMemLocation();
  location.type = device == hipCpuDeviceId ? hipMemLocationTypeHost : hipMemLocationTypeDevice;
  location.id = device;
  return location;
}

#undef hipMemPrefetchAsync
WARPLAB_HIP_WRAPPER hipError_t hipMemPrefetchAsync(const void *ptr, size_t bytes, int device,
                                                   hipStream_t stream = 0) {
  return cudaMemPrefetchAsync(ptr, bytes, __warplab_hip_location(device), 0, stream);
}

WARPLAB_HIP_WRAPPER hipError_t hipMemPrefetchAsync(const void *ptr, size_t bytes,
                                                   hipMemLocation location, unsigned flags,
                                                   hipStream_t stream = 0) {
  return cudaMemPrefetchAsync(ptr, bytes, location, flags, stream);
}

#undef hipMemAdvise
WARPLAB_HIP_WRAPPER hipError_t hipMemAdvise(const void *ptr, size_t bytes, hipMemoryAdvise advice,
                                            int device) {
  return cudaMemAdvise(ptr, bytes, advice, __warplab_hip_location(device));
}

WARPLAB_HIP_WRAPPER hipError_t hipMemAdvise(const void *ptr, size_t bytes, hipMemoryAdvise advice,
                                            hipMemLocation location) {
  return cudaMemAdvise(ptr, bytes, advice, location);
}
#endif

#if defined(__NVCC__) && !defined(WARPLAB_API)
#include "warplab_launch_errors.h"
#endif

#endif
#undef WARPLAB_HIP_WRAPPER
