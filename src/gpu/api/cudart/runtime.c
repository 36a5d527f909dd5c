// The life of the runtime in a process: its start, its lock, the host's waits, and its end.
#include "gpu/api/cudart/runtime.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/status.h"
#include "channel/channel.h"
#include "gpu/api/cudart/output.h"
#include "gpu/api/cudart/several_gpus.h"
#include "gpu/api/cudart/signals.h"
#include "gpu/observe/check/host_check.h"
#include "gpu/observe/lab/audit.h"
#include "gpu/observe/lab/spread.h"
#include "gpu/observe/profile/profile.h"
#include "gpu/observe/trace.h"

Runtime runtime;

// Recursive, because a callback or an exit handler may call in while its thread holds it.
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static pid_t owner_process;

Call runtime_enter(Call call) {
  pthread_mutex_lock(&lock);
  owner_process = owner_process ? owner_process : getpid();
  Call outer_call = runtime.call;
  runtime.call = call;
  if (!outer_call.name) {
    profile_enter_runtime();
    NOTIFY(begin_call, call);
  }
  return outer_call;
}

void runtime_leave(const Call *outer_call) {
  if (!outer_call->name) {
    NOTIFY(end_call, runtime.call);
    profile_leave_runtime();
  }
  runtime.call = *outer_call;
  pthread_mutex_unlock(&lock);
}

cudaError_t runtime_admit(void) {
  if (runtime.in_callback)
    return fail(cudaErrorNotPermitted, "a stream's callback may not call the runtime");
  return runtime.sticky_error_surfaced ? fail_quietly(runtime.sticky_error) : cudaSuccess;
}

cudaError_t runtime_wait_quietly(HostWaitKind kind, uint32_t id) {
  NOTIFY(host_waits, &(HostWait){kind, id, runtime.call});
  runtime.sticky_error_surfaced = runtime.sticky_error != cudaSuccess;
  return runtime_admit();
}

cudaError_t runtime_wait(HostWaitKind kind, uint32_t id) {
  output_flush();
  return runtime_wait_quietly(kind, id);
}

void runtime_refuse(const char *message, const char *kernel, SourceLoc where) {
  output_flush();
  fflush(NULL);
  channel_refused(message, kernel, (Location){.source = where, .host_return = runtime.call.caller});
  _exit(STATUS_UNSUPPORTED);
}

void runtime_refuse_feature(const char *feature) {
  char message[256];
  snprintf(message, sizeof message, "the virtual GPU does not support %s", feature);
  runtime_refuse(message, NULL, (SourceLoc){0});
}

void __cudaWarplabUseHipNames(void) {
  runtime.hip_names = true;
  channel_use_hip_names();
}

void __cudaWarplabUsePerThreadStreams(void) { runtime.per_thread_streams = true; }

// The program's own exit handlers and destructors are registered later, so they have run.
static void finish(int status, void *unused) {
  (void)unused;
  API_QUERY;
  if (owner_process != getpid()) return; // a forked child leaves its parent's work to the parent
  uint64_t unprinted_bytes = output_finish();
  NOTIFY(process_exits, status, unprinted_bytes);
}

static void free_lock_in_child(void) {
  lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  if (!memory_next(runtime.memory, 0)) owner_process = 0;
}

static void attach_observers(void) {
  for (const WorkObserver *const *check = host_checks; runtime.settings->check && *check; check++)
    VEC_PUSH(&runtime.observers, *check);
  VEC_PUSH(&runtime.observers, &profile_observer);
  VEC_PUSH(&runtime.observers, &trace_observer);
  audit_start(runtime.memory, runtime.settings->audit);
  if (runtime.settings->is_lab) VEC_PUSH(&runtime.observers, &audit_observer);
  if (runtime.settings->is_lab && !runtime.settings->audit)
    VEC_PUSH(&runtime.observers, &spread_observer);
  // Last, because at exit it asks whether the checks found an error.
  VEC_PUSH(&runtime.observers, &several_gpus_observer);
}

// The command checks the name, but a program that runs by itself may be given any.
static const Device *chosen_device(const char *name) {
  const Device *device = device_find(name);
  if (device) return device;
  fprintf(stderr, "warplab: WARPLAB_DEVICE names no device, so this runs on the %s\n",
          device_default()->name);
  return device_default();
}

__attribute__((constructor)) static void start(void) {
  API_QUERY;
  runtime.settings = settings_current();
  runtime.device = chosen_device(runtime.settings->device);
  runtime.memory = memory_create(runtime.settings->check);
  checked_memory = runtime.memory;
  profile_prepare(runtime.device);
  attach_observers();
  signals_install();
  pthread_atfork(NULL, NULL, free_lock_in_child);
  on_exit(finish, NULL);
}
