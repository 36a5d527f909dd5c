#include "gpu/api/cudart/runtime.h"

#include <unistd.h>

Call runtime_enter(Call call) {
  pthread_mutex_lock(&runtime.lock);
  if (!runtime.owner) runtime.owner = getpid();
  runtime.context = (runtime_thread.current ? runtime_thread.current : context_state(0))->context;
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

static cudaError_t known_fault(void) {
  return runtime.context->host_knows_fault ? fail_quietly(runtime_sticky_error()) : cudaSuccess;
}

cudaError_t runtime_admit(void) {
  if (runtime.in_callback)
    return fail(cudaErrorNotPermitted, "a stream's callback may not call the runtime");
  TRY(check_any_device());
  runtime_thread.current = context_state(runtime.context->number);
  return known_fault();
}

cudaError_t runtime_wait_quietly(HostWaitKind kind, uint32_t id) {
  Context *current = runtime.context;
  const Platform *platform = runtime.platform;
  if (kind == WAIT_FOR_STREAM)
    runtime.context = ((Stream *)platform->streams.objects.items[id])->context;
  if (kind == WAIT_FOR_EVENT)
    runtime.context = ((Event *)platform->events.objects.items[id])->context;
  context_wait(runtime.context, kind, id);
  cudaError_t error = known_fault();
  runtime.context = current;
  return error;
}

cudaError_t runtime_wait_for_users(const Region *region) {
  FOR_EACH_LIVE (ContextState, other, &runtime.cards.contexts)
    if (other->context != runtime.context &&
        !(region->barred_cards & card_bit(other->context->card)))
      context_wait(other->context, WAIT_FOR_DEVICE, 0);
  return runtime_wait(WAIT_FOR_DEVICE, 0);
}

cudaError_t runtime_wait(HostWaitKind kind, uint32_t id) {
  output_flush(&runtime.platform->output);
  return runtime_wait_quietly(kind, id);
}
