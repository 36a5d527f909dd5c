#include "gpu/api/cudart/runtime.h"

#include <unistd.h>

#include "channel/channel.h"
#include "gpu/observe/profile/clock_readings.h"

static void note_runtime_call(void) {
  runtime.has_runtime_calls = runtime.driver.is_initialized = true;
  if (!runtime.hip_names) channel_use_names(NULL);
}

Call runtime_enter(Call call) {
  pthread_mutex_lock(&runtime.platform->lock);
  if (!runtime.owner) runtime.owner = getpid();
  runtime.context = (runtime_thread.current ? runtime_thread.current : context_state(0))->context;
  if (runtime_thread.is_in_driver || runtime_thread.is_in_layer)
    call = runtime.platform->call;
  else if (!runtime.has_runtime_calls && text_starts_with(call.name, "cuda"))
    note_runtime_call();
  // An interpreter reads its clock for ends of its own, so a reading says nothing about timing.
  if (runtime.is_guest && !runtime.has_runtime_calls) clock_readings_take();
  return platform_begin_call(runtime.platform, call);
}

void runtime_leave(const Call *outer_call) {
  platform_end_call(runtime.platform, *outer_call);
  pthread_mutex_unlock(&runtime.platform->lock);
}

cudaError_t runtime_error_of(LaunchStatus fault) {
  switch (fault) {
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

static cudaError_t known_fault(const Context *context) {
  return context->host_knows_fault ? fail_quietly(runtime_error_of(context->fault)) : cudaSuccess;
}

cudaError_t runtime_admit(void) {
  if (runtime_thread.in_callback)
    return fail(cudaErrorNotPermitted, "a stream's callback may not call the runtime");
  TRY(check_any_device());
  if (!runtime_thread.is_in_driver)
    (runtime_thread.current = context_state(runtime.context->number))->is_runtimes = true;
  return known_fault(runtime.context);
}

static Context *context_of(HostWaitKind kind, uint32_t id) {
  const Platform *platform = runtime.platform;
  if (kind == WAIT_FOR_DEVICE) return runtime.context;
  if (kind == WAIT_FOR_EVENT) return ((Event *)platform->events.objects.items[id])->context;
  return ((Stream *)platform->streams.objects.items[id])->context;
}

// Other threads' calls may come in between.
cudaError_t runtime_wait_quietly(HostWaitKind kind, uint32_t id) {
  Context *current = runtime.context, *context = context_of(kind, id);
  context_wait(context, kind, id);
  runtime.context = current;
  return known_fault(context);
}

cudaError_t runtime_wait(HostWaitKind kind, uint32_t id) {
  cudaError_t error = runtime_wait_quietly(kind, id);
  output_flush(&runtime.platform->output);
  return error;
}

cudaError_t runtime_wait_for_users(const Region *region) {
  Context *current = runtime.context;
  FOR_EACH_LIVE (ContextState, other, &runtime.cards.contexts)
    if (other->context != current && !(region->barred_cards & card_bit(other->context->card)))
      context_wait(other->context, WAIT_FOR_DEVICE, 0);
  runtime.context = current;
  return runtime_wait(WAIT_FOR_DEVICE, 0);
}

// As on a card, cudaErrorNotReady does not become the last error.
cudaError_t runtime_query(HostWaitKind kind, uint32_t id) {
  Context *current = runtime.context;
  bool is_done = context_is_done(context_of(kind, id), kind, id);
  runtime.context = current;
  return is_done ? runtime_wait(kind, id) : cudaErrorNotReady;
}
