// The runtime's calls for kernels, and their launches. The toolchain includes this only in a source
// that needs it, so that elsewhere each call has one meaning.
#pragma once

#include "../cuda_runtime_api.h"
#include "device_calls.h"
#include "device_defines.h"

typedef unsigned long long __warplab_u64;

// The virtual GPU answers both. The second is for a loop that waits.
extern "C" __device__ __warplab_u64 __warplab_device_call(__warplab_u64, __warplab_u64 = 0,
                                                          __warplab_u64 = 0, __warplab_u64 = 0,
                                                          __warplab_u64 = 0);
extern "C" __device__ __warplab_u64 __warplab_device_poll(__warplab_u64, __warplab_u64);

__WARPLAB_DEVICE cudaError_t __warplab_status(__warplab_u64 __result) {
  return (cudaError_t)(__result >> __WARPLAB_VALUE_BITS);
}
template <class _Tp>
__WARPLAB_DEVICE cudaError_t __warplab_give(_Tp *__out, __warplab_u64 __result) {
  if (!__warplab_status(__result)) *__out = (_Tp)__result;
  return __warplab_status(__result);
}

// Launches. Clang lets no kernel name another, but in a __host__ __device__ function it objects
// only if it sees that function called. So the toolchain puts each launch into a lambda, which is
// called through a pointer, and has it call __warplab_configure first. The plugin then turns what
// is left of the launch into a call of __warplab_launch_child.
template <class _Code, class _Result> struct __warplab_blind_spot {
  static __host__ __device__ __WARPLAB_INLINE _Result __run(_Code &__code) { return __code(); }
  static constexpr _Result (*__pointer)(_Code &) = __run;
};
template <class _Code>
__host__ __device__ __WARPLAB_INLINE auto __warplab_unseen(_Code __code) -> decltype(__code()) {
  return __warplab_blind_spot<_Code, decltype(__code())>::__pointer(__code);
}

__WARPLAB_DEVICE void __warplab_configure(dim3 __grid, dim3 __block, size_t __shared_bytes = 0,
                                          cudaStream_t __stream = 0) {
  __warplab_configuration __shape = {{__grid.x, __grid.y, __grid.z},
                                     {__block.x, __block.y, __block.z},
                                     __shared_bytes,
                                     (__warplab_u64)__stream};
  __warplab_device_call(__WARPLAB_CONFIGURE, (__warplab_u64)&__shape);
}
extern "C" __device__ __WARPLAB_INLINE __attribute__((used)) void
__warplab_launch_child(void *__kernel, void *__parameters) {
  __warplab_device_call(__WARPLAB_LAUNCH, (__warplab_u64)__kernel, (__warplab_u64)__parameters);
}
// Clang 22 stores the arguments into what this returns. The plugin makes that a variable.
extern "C" __device__ void *cudaGetParameterBuffer(size_t __alignment, size_t __bytes);

// Errors
__WARPLAB_DEVICE cudaError_t cudaGetLastError() {
  return (cudaError_t)__warplab_device_call(__WARPLAB_LAST_ERROR, 1);
}
__WARPLAB_DEVICE cudaError_t cudaPeekAtLastError() {
  return (cudaError_t)__warplab_device_call(__WARPLAB_LAST_ERROR, 0);
}
static __device__ __inline__ __attribute__((noinline, nodebug)) const char *
__warplab_error_text(cudaError_t __error, bool __is_name) {
#define WARPLAB_ERROR(name, code, message)                                                         \
  if (__error == code) return __is_name ? #name : message;
#include "errors.def"
#undef WARPLAB_ERROR
  return "unrecognized error code";
}
__WARPLAB_DEVICE const char *cudaGetErrorName(cudaError_t __error) {
  return __warplab_error_text(__error, true);
}
__WARPLAB_DEVICE const char *cudaGetErrorString(cudaError_t __error) {
  return __warplab_error_text(__error, false);
}

// Streams and events last until the grid and all that it launched have ended.
__WARPLAB_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t *__stream, unsigned __flags) {
  return __warplab_give(__stream, __warplab_device_call(__WARPLAB_NEW_STREAM, __flags));
}
__WARPLAB_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
__WARPLAB_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t *__event, unsigned __flags) {
  return __warplab_give(__event, __warplab_device_call(__WARPLAB_NEW_EVENT, __flags));
}
__WARPLAB_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
__WARPLAB_DEVICE cudaError_t cudaEventRecord(cudaEvent_t __event, cudaStream_t __stream = 0) {
  return __warplab_status(
      __warplab_device_call(__WARPLAB_RECORD, (__warplab_u64)__event, (__warplab_u64)__stream));
}
__WARPLAB_DEVICE cudaError_t cudaEventRecordWithFlags(cudaEvent_t __event,
                                                      cudaStream_t __stream = 0, unsigned = 0) {
  return cudaEventRecord(__event, __stream);
}
__WARPLAB_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t __stream, cudaEvent_t __event,
                                                 unsigned = 0) {
  return __warplab_status(
      __warplab_device_call(__WARPLAB_AWAIT, (__warplab_u64)__event, (__warplab_u64)__stream));
}

__attribute__((deprecated("CUDA has removed this wait from kernels; do the rest in another kernel, "
                          "launched into cudaStreamTailLaunch"))) __WARPLAB_DEVICE cudaError_t
cudaDeviceSynchronize() {
  __warplab_u64 __issued = __warplab_device_call(__WARPLAB_ISSUED);
  while (!__warplab_device_poll(__WARPLAB_HAS_FINISHED, __issued)) continue;
  return cudaSuccess;
}

// Memory
template <class _Tp> __WARPLAB_DEVICE cudaError_t cudaMalloc(_Tp **__pointer, size_t __bytes) {
  *__pointer = (_Tp *)malloc(__bytes);
  asm volatile("" : : "l"(*__pointer)); // or the optimizer takes an unused one to succeed
  if (*__pointer) return cudaSuccess;
  return __warplab_status(__warplab_device_call(__WARPLAB_FAIL, cudaErrorMemoryAllocation));
}
__WARPLAB_DEVICE cudaError_t cudaFree(void *__pointer) { return free(__pointer), cudaSuccess; }

__WARPLAB_DEVICE cudaError_t __warplab_issue(__warplab_transfer __transfer, cudaStream_t __stream) {
  return __warplab_status(__warplab_device_call(__WARPLAB_TRANSFER, (__warplab_u64)&__transfer,
                                                (__warplab_u64)__stream));
}
__WARPLAB_DEVICE cudaError_t cudaMemcpy2DAsync(void *__to, size_t __to_pitch, const void *__from,
                                               size_t __from_pitch, size_t __width, size_t __rows,
                                               cudaMemcpyKind __kind, cudaStream_t __stream = 0) {
  return __warplab_issue({(__warplab_u64)__to, __to_pitch, (__warplab_u64)__from, __from_pitch,
                          __width, __rows, __kind, 0},
                         __stream);
}
__WARPLAB_DEVICE cudaError_t cudaMemcpyAsync(void *__to, const void *__from, size_t __bytes,
                                             cudaMemcpyKind __kind, cudaStream_t __stream = 0) {
  return cudaMemcpy2DAsync(__to, __bytes, __from, __bytes, __bytes, 1, __kind, __stream);
}
__WARPLAB_DEVICE cudaError_t cudaMemset2DAsync(void *__to, size_t __pitch, int __value,
                                               size_t __width, size_t __rows,
                                               cudaStream_t __stream = 0) {
  return __warplab_issue({(__warplab_u64)__to, __pitch, 0, 0, __width, __rows, -1, __value},
                         __stream);
}
__WARPLAB_DEVICE cudaError_t cudaMemsetAsync(void *__to, int __value, size_t __bytes,
                                             cudaStream_t __stream = 0) {
  return cudaMemset2DAsync(__to, __bytes, __value, __bytes, 1, __stream);
}

// Queries
__WARPLAB_DEVICE cudaError_t cudaRuntimeGetVersion(int *__version) {
  return *__version = 6000, cudaSuccess; // as a card's says
}
__WARPLAB_DEVICE cudaError_t cudaGetDevice(int *__device) {
  return __warplab_give(__device, __warplab_device_call(__WARPLAB_GET_DEVICE));
}
__WARPLAB_DEVICE cudaError_t cudaGetDeviceCount(int *__count) {
  return __warplab_give(__count, __warplab_device_call(__WARPLAB_GET_DEVICE_COUNT));
}
__WARPLAB_DEVICE cudaError_t cudaDeviceGetAttribute(int *__value, cudaDeviceAttr __which,
                                                    int __device) {
  return __warplab_give(__value, __warplab_device_call(__WARPLAB_GET_ATTRIBUTE, __which, __device));
}
__WARPLAB_DEVICE cudaError_t cudaDeviceGetLimit(size_t *__value, cudaLimit __limit) {
  return __warplab_give(__value, __warplab_device_call(__WARPLAB_GET_LIMIT, __limit));
}
template <class _Kernel>
__WARPLAB_DEVICE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *__attributes,
                                                   _Kernel *__kernel) {
  for (unsigned __at = 0; __at < sizeof *__attributes; __at += sizeof(int))
    if (cudaError_t __error = __warplab_give(
            (int *)((char *)__attributes + __at),
            __warplab_device_call(__WARPLAB_GET_OF_KERNEL, (__warplab_u64)__kernel, __at)))
      return __error;
  return cudaSuccess;
}
template <class _Kernel>
__WARPLAB_DEVICE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *__blocks,
                                                                           _Kernel __kernel,
                                                                           int __threads,
                                                                           size_t __shared_bytes) {
  return __warplab_give(__blocks,
                        __warplab_device_call(__WARPLAB_GET_OCCUPANCY, (__warplab_u64)__kernel,
                                              __threads, __shared_bytes));
}

__WARPLAB_DEVICE void cudaGraphSetConditional(cudaGraphConditionalHandle __handle,
                                              unsigned __value) {
  __warplab_device_call(__WARPLAB_SET_CONDITION, __handle, __value);
}
