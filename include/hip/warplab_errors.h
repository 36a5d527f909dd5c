// HIP's names and messages for errors. The codes are CUDA's.
#pragma once
#include "warplab_names.h"

// clang-format off
#define WARPLAB_HIP_ERRORS(X) \
  X(hipSuccess) X(hipErrorInvalidValue) X(hipErrorOutOfMemory) X(hipErrorNotInitialized) \
  X(hipErrorDeinitialized) X(hipErrorProfilerDisabled) X(hipErrorInvalidConfiguration) \
  X(hipErrorInvalidPitchValue) X(hipErrorInvalidSymbol) X(hipErrorInvalidDevicePointer) \
  X(hipErrorInvalidMemcpyDirection) X(hipErrorInsufficientDriver) X(hipErrorMissingConfiguration) \
  X(hipErrorPriorLaunchFailure) X(hipErrorInvalidDeviceFunction) X(hipErrorNoDevice) \
  X(hipErrorInvalidDevice) X(hipErrorInvalidImage) X(hipErrorInvalidContext) X(hipErrorMapFailed) \
  X(hipErrorUnmapFailed) X(hipErrorArrayIsMapped) X(hipErrorAlreadyMapped) \
  X(hipErrorNoBinaryForGpu) X(hipErrorAlreadyAcquired) X(hipErrorNotMapped) \
  X(hipErrorECCNotCorrectable) X(hipErrorUnsupportedLimit) X(hipErrorContextAlreadyInUse) \
  X(hipErrorPeerAccessUnsupported) X(hipErrorInvalidKernelFile) X(hipErrorInvalidGraphicsContext) \
  X(hipErrorInvalidSource) X(hipErrorFileNotFound) X(hipErrorSharedObjectSymbolNotFound) \
  X(hipErrorSharedObjectInitFailed) X(hipErrorOperatingSystem) X(hipErrorInvalidHandle) \
  X(hipErrorIllegalState) X(hipErrorNotFound) X(hipErrorNotReady) X(hipErrorIllegalAddress) \
  X(hipErrorLaunchOutOfResources) X(hipErrorLaunchTimeOut) X(hipErrorPeerAccessAlreadyEnabled) \
  X(hipErrorPeerAccessNotEnabled) X(hipErrorSetOnActiveProcess) X(hipErrorContextIsDestroyed) \
  X(hipErrorAssert) X(hipErrorHostMemoryAlreadyRegistered) X(hipErrorHostMemoryNotRegistered) \
  X(hipErrorLaunchFailure) X(hipErrorCooperativeLaunchTooLarge) X(hipErrorNotSupported) \
  X(hipErrorStreamCaptureUnsupported) X(hipErrorStreamCaptureInvalidated) \
  X(hipErrorStreamCaptureMerge) X(hipErrorStreamCaptureUnmatched) \
  X(hipErrorStreamCaptureUnjoined) X(hipErrorStreamCaptureIsolation) \
  X(hipErrorStreamCaptureImplicit) X(hipErrorCapturedEvent) X(hipErrorStreamCaptureWrongThread) \
  X(hipErrorGraphExecUpdateFailure) X(hipErrorUnknown)
// clang-format on

// Both functions always ask the runtime, which thus learns that the program saw the error.

#undef hipGetErrorName
static __inline__ const char *hipGetErrorName(hipError_t error) {
  (void)cudaGetErrorName(error);
#define WARPLAB_NAME_CASE(name)                                                                    \
  case name: return #name;
  switch ((int)error) {
    WARPLAB_HIP_ERRORS(WARPLAB_NAME_CASE)
  default: return "hipErrorUnknown";
  }
#undef WARPLAB_NAME_CASE
}

#undef hipGetErrorString
static __inline__ const char *hipGetErrorString(hipError_t error) {
  const char *message = cudaGetErrorString(error);
  if (error == hipErrorInsufficientDriver)
    return "driver version is insufficient for runtime version";
  if (error == hipErrorNoDevice) return "no ROCm-capable device is detected";
  if (error == hipErrorInvalidKernelFile) return "invalid kernel file";
#define WARPLAB_KNOWN_CASE(name) case name:
  switch ((int)error) {
    WARPLAB_HIP_ERRORS(WARPLAB_KNOWN_CASE)
    return message;
  default: return "unknown error";
  }
#undef WARPLAB_KNOWN_CASE
}

#undef WARPLAB_HIP_ERRORS
