// The life of the runtime in a process: its start, its lock, the host's waits, and its end.
#include "cudart/runtime.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/status.h"
#include "cudart/output.h"
#include "cudart/signals.h"
#include "observe/check/host_check.h"
#include "observe/imports.h"
#include "observe/profile/host_clock.h"
#include "observe/profile/profile.h"
#include "observe/trace.h"
#include "report/channel.h"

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

static bool is_other_call(const char *name) {
  return !strncmp(name, "cuda", 4) && !strstr(name, "Error") && !strstr(name, "DeviceCount");
}

void runtime_leave(const Call *outer_call) {
  if (!outer_call->name) {
    runtime.has_made_other_calls = runtime.has_made_other_calls || is_other_call(runtime.call.name);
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

void __cudaWarplabUseHipNames(void) {
  runtime.hip_names = true;
  channel_use_hip_names();
}

void __cudaWarplabUsePerThreadStreams(void) { runtime.per_thread_streams = true; }

// For a lab's harness: see trace_mark. It returns whether there has been an error finding, so that
// the harness can stop at the smallest case that has one.
EXPORTED int warplabTraceMark(const char *label) {
  API_QUERY;
  trace_mark(label);
  return channel_has_errors();
}

// For a lab's harness too, to stop before the sizes at which repeated work would take minutes.
EXPORTED uint64_t warplabStoredBytes(void) {
  API_QUERY;
  return trace_stored_bytes();
}

// For a lab's harness too: a busy host must not show in the estimate of a kernel's time.
EXPORTED void warplabSkipHostTime(int skips) {
  API_QUERY;
  host_clock_skip_unmeasured(skips);
}

static AnyFunction note_peer_call(const char *name, void *found) {
  *(bool *)found |= !strncmp(name, "cuda", 4) && strstr(name, "Peer") && !strstr(name, "CanAccess");
  return NULL;
}

// A program that was written to move data between GPUs, and left on hearing that there is one.
static bool gave_up_at_device_count(void) {
  bool has_peer_calls = false;
  if (runtime.device_count_caller && !runtime.has_made_other_calls)
    imports_visit(note_peer_call, &has_peer_calls, false);
  return has_peer_calls;
}

// The program's own exit handlers and destructors are registered later, so they have run.
static void finish(int status, void *unused) {
  (void)unused;
  API_QUERY;
  if (owner_process != getpid()) return; // a forked child leaves its parent's work to the parent
  uint64_t unprinted_bytes = output_finish();
  NOTIFY(process_exits, status, unprinted_bytes);
  // A program may ask for a second GPU only to learn that there is none, as on a machine with one.
  if (runtime.second_device_caller && (status || channel_has_errors()))
    channel_refused(
        "the virtual GPU does not support several GPUs, and this program needs device 1", NULL,
        (Location){.host_return = runtime.second_device_caller});
  if (gave_up_at_device_count())
    channel_refused("the virtual GPU does not support several GPUs, and this program ended on "
                    "finding only one",
                    NULL, (Location){.host_return = runtime.device_count_caller});
}

static void free_lock_in_child(void) {
  lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  if (!memory_next(0)) owner_process = 0;
}

static void attach_observers(void) {
  const WorkObserver **next = runtime.observers;
  if (runtime.settings->check) next = host_check_start(next);
  *next++ = &profile_observer;
  *next = &trace_observer;
}

__attribute__((constructor)) static void start(void) {
  API_QUERY;
  runtime.settings = settings_current();
  runtime.device = device_find(runtime.settings->device);
  if (!runtime.device) runtime.device = device_default();
  memory_track_writes(runtime.settings->check);
  profile_prepare(runtime.device);
  attach_observers();
  signals_install();
  pthread_atfork(NULL, NULL, free_lock_in_child);
  on_exit(finish, NULL);
}
