// What every entry point of the API shares: the lock, the current call, and waiting.
//
//     cudaError_t cudaExample(int *out) {
//       API_CALL;
//       if (!out) return fail_null("result");
//       ...
//
// Every function in src/gpu/api/cudart that is not an entry point expects the lock to be held.
#pragma once
#include "gpu/api/cudart/cards.h"

// Holds the lock until the entry point returns. For calls that work even after a kernel failed.
#define API_QUERY                                                                                  \
  __attribute__((cleanup(runtime_leave), unused)) const Call outer_call =                          \
      runtime_enter((Call){__func__, __builtin_return_address(0)})
// For all other calls.
#define API_CALL                                                                                   \
  API_QUERY;                                                                                       \
  TRY(runtime_admit())

Call runtime_enter(Call call);
void runtime_leave(const Call *outer_call);
// The reason why no call can succeed now, if there is one.
cudaError_t runtime_admit(void);
// What the failure of a kernel makes later calls return, or cudaSuccess.
cudaError_t runtime_error_of(LaunchStatus fault);

// The host waits: kernels' text appears, and their failure is returned.
cudaError_t runtime_wait(HostWaitKind kind, uint32_t id);
// For all the contexts that can reach the region, as before it is freed.
cudaError_t runtime_wait_for_users(const Region *region);
// As runtime_wait, without the text.
cudaError_t runtime_wait_quietly(HostWaitKind kind, uint32_t id);
// runtime_wait if the work is done, and otherwise cudaErrorNotReady.
cudaError_t runtime_query(HostWaitKind kind, uint32_t id);
