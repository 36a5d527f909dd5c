#include "gpu/api/driver/entry.h"

#include "channel/channel.h"
#include "channel/dialect/dialect.h"

DriverCaller driver_enter(Call call) {
  DriverCaller outer = {runtime_enter(call), runtime_thread.is_in_driver,
                        runtime_thread.last_error};
  runtime_thread.is_in_driver = true;
  return outer;
}

// Only HIP, which has one API, remembers these calls' errors.
void driver_leave(const DriverCaller *outer) {
  if (!runtime.hip_names) runtime_thread.last_error = outer->last_error;
  runtime_thread.is_in_driver = outer->is_in_driver;
  runtime_leave(&outer->call);
}

cudaError_t driver_admit(DriverNeeds needs) {
  if (!runtime.has_runtime_calls && !runtime.hip_names) channel_use_names(dialect_to_driver);
  if (needs == NEEDS_NOTHING) return cudaSuccess;
  if (!runtime.driver.is_initialized && !runtime.hip_names)
    return fail_with(
        (FailedCall){.code = cudaErrorInitializationError, .help = "call `cuInit(0)` first"},
        "the driver is not initialized");
  if (needs == NEEDS_INIT) return cudaSuccess;
  TRY(check_current_context());
  return runtime_admit();
}

cudaError_t check_context(CUcontext context) {
  if (!handle_find(&runtime.cards.contexts, context))
    return fail(cudaErrorDeviceUninitialized, "the context was never created");
  if (context->holders || context->is_runtimes) return cudaSuccess;
  return fail(cudaErrorDeviceUninitialized, "the context was already destroyed");
}

CUcontext driver_switch(CUcontext context) {
  CUcontext outer = runtime_thread.current;
  runtime_thread.current = context;
  runtime.context = (context ? context : context_state(0))->context;
  return outer;
}
