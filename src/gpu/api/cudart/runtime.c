#include "gpu/api/cudart/runtime.h"

#include <unistd.h>

Call runtime_enter(Call call) {
  pthread_mutex_lock(&runtime.lock);
  if (!runtime.owner) runtime.owner = getpid();
  return platform_begin_call(runtime.platform, call);
}

void runtime_leave(const Call *outer_call) {
  platform_end_call(runtime.platform, *outer_call);
  pthread_mutex_unlock(&runtime.lock);
}

cudaError_t runtime_sticky_error(void) {
  switch (runtime.context->fault) {
  case LAUNCH_MISALIGNED: // HIP has no code for it
    return runtime.hip_names ? cudaErrorIllegalAddress : cudaErrorMisalignedAddress;
  case LAUNCH_ILLEGAL_ADDRESS:
  case LAUNCH_STACK_OVERFLOW: return cudaErrorIllegalAddress;
  case LAUNCH_ASSERTED: return cudaErrorAssert;
  case LAUNCH_PARTIAL_WARP: return cudaErrorIllegalInstruction;
  case LAUNCH_DEADLOCKED: return cudaErrorLaunchTimeout;
  case LAUNCH_DONE: return cudaSuccess;
  default: return cudaErrorLaunchFailure;
  }
}

cudaError_t runtime_admit(void) {
  if (runtime.in_callback)
    return fail(cudaErrorNotPermitted, "a stream's callback may not call the runtime");
  return runtime.context->host_knows_fault ? fail_quietly(runtime_sticky_error()) : cudaSuccess;
}

cudaError_t runtime_wait_quietly(HostWaitKind kind, uint32_t id) {
  context_wait(runtime.context, kind, id);
  return runtime_admit();
}

cudaError_t runtime_wait(HostWaitKind kind, uint32_t id) {
  output_flush(&runtime.platform->output);
  return runtime_wait_quietly(kind, id);
}
