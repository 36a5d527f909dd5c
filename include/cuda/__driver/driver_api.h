// In place of CCCL's calls of the driver API, which need more of it than the virtual GPU has. These
// are the ones behind its streams, events and mdspans.
#pragma once
#pragma GCC system_header

#include <cuda/std/__exception/cuda_error.h>

#include "../../cuda.h"
#include "../../cuda_runtime_api.h"

_CCCL_BEGIN_NAMESPACE_CUDA_DRIVER

inline void __demand(cudaError_t __status) {
  if (__status) ::cuda::__throw_cuda_error(__status, "a call of the runtime failed");
}

// The result of a call that delivers it through `&__out`.
#define __WARPLAB_RESULT(T, call)                                                                  \
  T __out{};                                                                                       \
  __demand(call);                                                                                  \
  return __out

inline CUdevice __deviceGet(int __ordinal) { return __ordinal; }
inline int __cudevice_to_ordinal(CUdevice __device) { return __device; }
inline int __deviceGetCount() { __WARPLAB_RESULT(int, cudaGetDeviceCount(&__out)); }
inline int __deviceGetAttribute(CUdevice_attribute __which, CUdevice __device) {
  __WARPLAB_RESULT(int, cudaDeviceGetAttribute(&__out, (cudaDeviceAttr)__which, __device));
}
inline bool __deviceCanAccessPeer(CUdevice __device, CUdevice __peer) {
  __WARPLAB_RESULT(int, cudaDeviceCanAccessPeer(&__out, __device, __peer));
}
inline void __deviceGetName(char *__name, int __bytes, int __ordinal) {
  cudaDeviceProp __properties;
  __demand(cudaGetDeviceProperties(&__properties, __ordinal));
  __builtin_snprintf(__name, __bytes, "%s", __properties.name);
}

inline CUcontext __primaryCtxRetain(CUdevice __device) {
  __demand((cudaError_t)cuInit(0));
  __WARPLAB_RESULT(CUcontext, (cudaError_t)cuDevicePrimaryCtxRetain(&__out, __device));
}
inline cudaError_t __primaryCtxReleaseNoThrow(CUdevice __device) {
  return (cudaError_t)cuDevicePrimaryCtxRelease(__device);
}
inline CUcontext __streamGetCtx(cudaStream_t __stream) {
  __WARPLAB_RESULT(CUcontext, (cudaError_t)cuStreamGetCtx(__stream, &__out));
}
inline void __ctxPush(CUcontext __context) { __demand((cudaError_t)cuCtxPushCurrent(__context)); }
inline void __ctxPop() { __demand((cudaError_t)cuCtxPopCurrent(nullptr)); }

inline cudaStream_t __streamCreateWithPriority(unsigned __flags, int __priority) {
  __WARPLAB_RESULT(cudaStream_t, cudaStreamCreateWithPriority(&__out, __flags, __priority));
}
inline int __streamGetPriority(cudaStream_t __stream) {
  __WARPLAB_RESULT(int, cudaStreamGetPriority(__stream, &__out));
}
inline unsigned long long __streamGetId(cudaStream_t __stream) {
  __WARPLAB_RESULT(unsigned long long, cudaStreamGetId(__stream, &__out));
}
inline CUdevice __streamGetDevice(cudaStream_t __stream) {
  __WARPLAB_RESULT(int, cudaStreamGetDevice(__stream, &__out));
}
inline void __streamSynchronize(cudaStream_t __stream) {
  __demand(cudaStreamSynchronize(__stream));
}
inline void __streamWaitEvent(cudaStream_t __stream, cudaEvent_t __event) {
  __demand(cudaStreamWaitEvent(__stream, __event, 0));
}
inline cudaError_t __streamQueryNoThrow(cudaStream_t __stream) { return cudaStreamQuery(__stream); }
inline cudaError_t __streamDestroyNoThrow(cudaStream_t __stream) {
  return cudaStreamDestroy(__stream);
}

inline cudaEvent_t __eventCreate(unsigned __flags) {
  __WARPLAB_RESULT(cudaEvent_t, cudaEventCreateWithFlags(&__out, __flags));
}
inline float __eventElapsedTime(cudaEvent_t __start, cudaEvent_t __end) {
  __WARPLAB_RESULT(float, cudaEventElapsedTime(&__out, __start, __end));
}
inline void __eventRecord(cudaEvent_t __event, cudaStream_t __stream) {
  __demand(cudaEventRecord(__event, __stream));
}
inline void __eventSynchronize(cudaEvent_t __event) { __demand(cudaEventSynchronize(__event)); }
inline cudaError_t __eventQueryNoThrow(cudaEvent_t __event) { return cudaEventQuery(__event); }
inline cudaError_t __eventDestroyNoThrow(cudaEvent_t __event) { return cudaEventDestroy(__event); }

#undef __WARPLAB_RESULT

// The driver calls managed memory the device's, and knows no pageable memory.
template <CUpointer_attribute __which, class _Tp>
cudaError_t __pointerGetAttributeNoThrow(_Tp &__result, const void *__pointer) {
  cudaPointerAttributes __found{};
  cudaError_t __status = cudaPointerGetAttributes(&__found, __pointer);
  if (__which == CU_POINTER_ATTRIBUTE_IS_MANAGED)
    __result = _Tp(__found.type == cudaMemoryTypeManaged);
  else
    __result = _Tp(__found.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
  return __status || __found.type != cudaMemoryTypeUnregistered ? __status : cudaErrorInvalidValue;
}

_CCCL_END_NAMESPACE_CUDA_DRIVER
