// What every entry point of the API shares: the lock, the current call, errors, and the observers.
//
//     cudaError_t cudaExample(int *out) {
//       API_CALL;
//       if (!out) return fail_null("result");
//       ...
//
// Every function in src/gpu/api/cudart that is not an entry point expects the lock to be held.
#pragma once
#include <cuda_runtime_api.h>

#include "base/text.h"
#include "base/vec.h"
#include "channel/settings.h"
#include "device/device.h"
#include "gpu/observe/work.h"

#define EXPORTED __attribute__((visibility("default")))

// Holds the lock until the entry point returns. For calls that work even after a kernel failed.
#define API_QUERY                                                                                  \
  __attribute__((cleanup(runtime_leave), unused)) const Call outer_call =                          \
      runtime_enter((Call){__func__, __builtin_return_address(0)})
// For all other calls.
#define API_CALL                                                                                   \
  API_QUERY;                                                                                       \
  TRY(runtime_admit())

// Returns the error of a step that failed.
#define TRY(step)                                                                                  \
  do {                                                                                             \
    cudaError_t step_error = (step);                                                               \
    if (step_error) return step_error;                                                             \
  } while (0)

typedef struct {
  const Settings *settings;
  const Device *device;
  AddressSpace *memory;
  Call call;         // the one that holds the lock
  GraphLaunch graph; // the one that is running
  bool hip_names, per_thread_streams, in_callback;
  // A kernel's failure, which stops all later work. Calls return it once the host has waited.
  cudaError_t sticky_error;
  bool sticky_error_surfaced;
  VEC(const WorkObserver *) observers;
} Runtime;

extern Runtime runtime;

Call runtime_enter(Call call);
void runtime_leave(const Call *outer_call);
// The reason why no call can succeed now, if there is one.
cudaError_t runtime_admit(void);

// Tells each observer that has that function.
#define NOTIFY(event, ...)                                                                         \
  VEC_FOR_EACH (observer, &runtime.observers)                                                      \
  (*observer)->event ? (*observer)->event(__VA_ARGS__) : (void)0

// The host waits: kernels' text appears, and their failure is returned.
cudaError_t runtime_wait(HostWaitKind kind, uint32_t id);
// The same without the text.
cudaError_t runtime_wait_quietly(HostWaitKind kind, uint32_t id);

// Says by name what is not supported, and ends the process with status 122.
_Noreturn void runtime_refuse(const char *message, const char *kernel, SourceLoc where);
// The same for what the current call asks for, as "clusters of blocks".
_Noreturn void runtime_refuse_feature(const char *feature);

// These make `code` the thread's last error, and return it. The formatted text is the reason.
__attribute__((format(printf, 2, 3))) cudaError_t fail(cudaError_t code, const char *format, ...);
// `failure` holds the code and whatever else is known.
__attribute__((format(printf, 2, 3))) cudaError_t fail_with(FailedCall failure, const char *format,
                                                            ...);
// With no reason, and no observer told: for an error that is not this call's own.
cudaError_t fail_quietly(cudaError_t code);

static inline cudaError_t fail_null(const char *what) {
  fail(cudaErrorInvalidValue, "the pointer for the %s is null", what);
  return cudaErrorInvalidValue;
}

static inline cudaError_t check_flags(unsigned flags, unsigned known) {
  if (!(flags & ~known)) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "it has no flag 0x%x", flags & ~known);
}

// That it is 0, the only one.
cudaError_t check_device(int device);

// Whether it is a call of CUDA's that does more than look an error up.
static inline bool call_uses_gpu(Call call) {
  return text_starts_with(call.name, "cuda") && !strstr(call.name, "Error");
}
