// The life of the runtime in a process: its start, forks, and its end.
#include <dlfcn.h>
#include <unistd.h>

#include "channel/channel.h"
#include "channel/dialect/dialect.h"
#include "gpu/api/cudart/device_choice.h"
#include "gpu/api/cudart/runtime.h"
#include "gpu/api/cudart/several_gpus.h"
#include "gpu/api/cudart/signals.h"
#include "gpu/api/driver/hosts.h"
#include "gpu/api/mpi/mpi.h"

void __cudaWarplabUseHipNames(void) {
  runtime.hip_names = true;
  channel_use_names(runtime.platform->device->sm->is_amd ? dialect_to_amd_prose
                                                         : dialect_to_hip_prose);
}

void __cudaWarplabUsePerThreadStreams(void) { runtime.per_thread_streams = true; }

// The program's own exit handlers and destructors are registered later, so they have run.
static void finish(int status, void *unused) {
  (void)unused;
  API_QUERY;
  // A forked child leaves its parent's work to the parent.
  if (runtime.owner != getpid()) return;
  backlog_close(runtime.platform);
  hosts_exit(status);
  platform_exit(runtime.platform, status);
}

static void free_lock_in_child(void) {
  runtime.platform->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  if (!memory_next(runtime.platform->memory, 0)) runtime.owner = 0;
}

__attribute__((constructor)) static void start(void) {
  const Settings *settings = settings_current();
  runtime.owner = getpid();
  runtime.platform = platform_create(settings, device_choice_make(settings->device));
  // A library that is being opened is not yet among the program's own symbols.
  runtime.is_guest = !dlsym(dlopen(NULL, RTLD_LAZY), "__cudaWarplabUseHipNames");
  cards_install();
  // After the checks, because at exit it asks whether they found an error.
  VEC_PUSH(&runtime.platform->observers, several_gpus_observer);
  signals_install();
  mpi_install();
  pthread_atfork(NULL, NULL, free_lock_in_child);
  on_exit(finish, NULL);
}
