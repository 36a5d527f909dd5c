#include "gpu/context/platform.h"

#include "gpu/observe/check/host_check.h"

static void attach_observers(Platform *platform) {
  const Settings *settings = platform->settings;
  WorkObservers *observers = &platform->observers;
  if (settings->check) host_checks_attach(observers, platform->memory);
  VEC_PUSH(observers, profiler_observer(platform->profiler));
  VEC_PUSH(observers, trace_observer(platform->trace));
  if (settings->is_lab) VEC_PUSH(observers, audit_observer(platform->audit));
  if (settings->is_lab && !settings->audit) VEC_PUSH(observers, spread_observer(platform->spread));
  // A lab's observers change memory and follow every access, and a limit counts every instruction.
  if (!settings->is_lab && !settings->work_limit)
    platform->repeats = repeats_create(platform->memory, observers);
}

Platform *platform_create(const Settings *settings, const Device *device) {
  chosen_warp_size = device->sm->warp_size;
  Platform *platform = alloc_zeroed(1, sizeof *platform);
  AddressSpace *memory = memory_create(settings->check);
  *platform = (Platform){.lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
                         .settings = settings,
                         .device = device,
                         .memory = memory,
                         .engine = engine_create(),
                         .mapper = {.memory = memory, .maps_twice = settings->check},
                         .streams.noun = "stream",
                         .events.noun = "event",
                         .kernel_checks = kernel_checks_create(memory),
                         .profiler = profiler_create(settings, device),
                         .trace = trace_create(),
                         .audit = audit_create(memory, settings->audit),
                         .spread = spread_create()};
  attach_observers(platform);
  return platform;
}

Call platform_begin_call(Platform *platform, Call call) {
  Call outer_call = platform->call;
  platform->call = call;
  if (!outer_call.name) {
    profiler_enter_runtime(platform->profiler);
    NOTIFY(platform, begin_call, call);
  }
  return outer_call;
}

void platform_end_call(Platform *platform, Call outer_call) {
  if (!outer_call.name) {
    NOTIFY(platform, end_call, platform->call);
    profiler_leave_runtime(platform->profiler);
  }
  platform->call = outer_call;
}

void platform_begin_late_work(Platform *platform) {
  if (!platform->late_depth++) profiler_begin_late_work(platform->profiler);
}

void platform_end_late_work(Platform *platform) {
  if (!--platform->late_depth) profiler_end_late_work(platform->profiler);
}

void platform_exit(Platform *platform, int status) {
  // The checks explain a loss themselves.
  uint64_t unprinted_bytes = output_finish(&platform->output, !platform->settings->check);
  NOTIFY(platform, process_exits, status, unprinted_bytes);
}
