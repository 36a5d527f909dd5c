#include "gpu/context/flight.h"

#include <stdio.h>

#include "channel/channel.h"
#include "gpu/context/progress.h"

static void explain_fault(const Launch *launch, const LaunchResult *result) {
  static const char *const faults[] = {
      [LAUNCH_ILLEGAL_ADDRESS] = "an illegal address",
      [LAUNCH_MISALIGNED] = "a misaligned address",
      [LAUNCH_ASSERTED] = "a failed assertion",
      [LAUNCH_TRAPPED] = "a trap",
      [LAUNCH_STACK_OVERFLOW] = "a stack overflow",
      [LAUNCH_PARTIAL_WARP] = "a matrix operation without all 32 lanes of its warp",
      [LAUNCH_DEADLOCKED] = "a deadlock",
      [LAUNCH_NOT_COOPERATIVE] = "a grid-wide sync outside a cooperative launch",
  };
  bool checks_explain = result->status != LAUNCH_ASSERTED && result->status != LAUNCH_TRAPPED;
  if (checks_explain && launch->checked) return;
  Text text = {0};
  text_format(&text, "warplab: kernel `%s` ended on %s", kernel_info(launch->kernel)->name,
              faults[result->status]);
  if (result->where.file) text_format(&text, " at %s:%u", result->where.file, result->where.line);
  text_format(&text, ", in thread (%u,%u,%u) of block (%u,%u,%u)%s\n", result->thread.x,
              result->thread.y, result->thread.z, result->block.x, result->block.y, result->block.z,
              checks_explain ? "; a run without --no-check says more" : "");
  fputs(text.bytes, stderr);
  text_free(&text);
}

static void list_launch(Platform *platform, const Work *work) {
  const Launch *launch = work->launch;
  Dim3 grid = launch->grid, block = launch->block;
  const KernelInfo *info = kernel_info(launch->kernel);
  LaunchRecord record = {.kernel = info->name,
                         .grid = {grid.x, grid.y, grid.z},
                         .block = {block.x, block.y, block.z},
                         .shared_bytes = info->static_shared_bytes + launch->dynamic_shared_bytes,
                         .stream = work->is_in_default_stream ? 0 : work->stream,
                         .card = work->card,
                         .is_replayed = work->is_replayed};
  profiler_describe_launch(platform->profiler, &record);
  trace_add_launch(platform->trace, &record);
  channel_launch(&record);
}

// Instructions, unlike time, are the same on every machine and under any load.
static uint64_t work_left(const Platform *platform) {
  uint64_t limit = platform->settings->work_limit;
  return !limit ? 0 : platform->spent_work < limit ? limit - platform->spent_work : 1;
}

// A launch from its issue to its end.
typedef struct {
  Holder holder; // first, since the backlog hands only that back
  ShownLaunch shown;
  Work work;
  Stream *stream;
  const LaunchApi *api;
  const Family *parent; // or NULL
  Family *family;       // NULL unless it calls the device's runtime
  struct Grid *rest;    // while it is aside
  Observer lookout;     // of what it polls then
  max_align_t parameters[];
} Flight;

static void collect_text(Platform *platform, LaunchResult *result) {
  if (audit_drops_text(platform->audit)) text_free(&result->printed);
  output_collect(&platform->output, result);
}

static void conclude(Flight *flight, LaunchResult *result) {
  Context *context = flight->stream->context;
  Platform *platform = context->platform;
  Work *work = &flight->work;
  collect_text(platform, result);
  platform->spent_work += result->work;
  if (result->status == LAUNCH_INTERRUPTED || result->status == LAUNCH_OUT_OF_WORK)
    flight->api->stop(work->launch, result->status, result->where);
  work->failed = result->status != LAUNCH_DONE;
  if (context->fault == LAUNCH_DONE) context->fault = result->status;
  if (work->failed) explain_fault(work->launch, result);
  stream_end_work(flight->stream, work);
  list_launch(platform, work);
}

// After the kernel has ended. False while its children wait; otherwise the flight is gone.
static bool land(Flight *flight) {
  if (flight->family && !family_finish(flight->family)) return false;
  free(flight);
  return true;
}

static void conclude_late(Flight *flight, LaunchResult *result) {
  Platform *platform = flight->stream->context->platform;
  platform->kernel_checks =
      shelf_take(&platform->waiting_checks, &flight->work, platform->kernel_checks);
  flight->rest = NULL;
  flight->holder.kernel = NULL;
  conclude(flight, result);
}

// When one kernel fails, a card ends them all.
static LaunchResult resume(Flight *flight) {
  Context *context = flight->stream->context;
  flight->shown.launch.polls_host_memory = false;
  LaunchResult result = context->fault == LAUNCH_DONE ? launch_resume(flight->rest)
                                                      : launch_give_up(flight->rest, false);
  progress_erase(&flight->shown);
  if (context->platform->repeats && (result.status != LAUNCH_WAITS || result.has_moved))
    changes_note_all(&context->platform->repeats->changes);
  return result;
}

// Takes the kernel on from its latest result, as far as its children let it come.
static HolderState follow_up(Flight *flight, LaunchResult result) {
  bool has_moved = result.has_moved;
  for (; result.status == LAUNCH_WAITS; result = resume(flight), has_moved = true) {
    if (result.printed.length) collect_text(flight->stream->context->platform, &result);
    if (!flight->family || !family_run(flight->family))
      return has_moved ? HOLDER_MOVED : HOLDER_STILL;
  }
  conclude_late(flight, &result);
  return land(flight) ? HOLDER_DONE : HOLDER_MOVED;
}

// The program's clocks run on while a kernel waits.
static HolderState go_on(Holder *holder, Urge urge) {
  Flight *flight = (Flight *)holder;
  Platform *platform = flight->stream->context->platform;
  if (urge == URGE_FOLLOWER) return HOLDER_STILL;
  LaunchResult result = flight->rest ? resume(flight) : (LaunchResult){0};
  if (result.status == LAUNCH_WAITS && !flight->family) return follow_up(flight, result);
  platform_begin_late_work(platform);
  HolderState state = flight->rest   ? follow_up(flight, result)
                      : land(flight) ? HOLDER_DONE
                                     : HOLDER_STILL;
  platform_end_late_work(platform);
  return state;
}

// Its children may still point to it.
static void give_up(Holder *holder, bool is_deadlock, const void *awaited_by) {
  Flight *flight = (Flight *)holder;
  Platform *platform = flight->stream->context->platform;
  if (!flight->rest) return;
  flight->shown.launch.awaited_by = awaited_by;
  platform_begin_late_work(platform);
  LaunchResult result = launch_give_up(flight->rest, is_deadlock);
  conclude_late(flight, &result);
  platform_end_late_work(platform);
  if (!flight->family) free(flight);
}

static void note_reach(void *self, uint32_t site, Region *region) {
  (void)site;
  if (region_is_host_visible(region))
    __atomic_store_n(&((Launch *)self)->polls_host_memory, true, __ATOMIC_RELAXED);
}

static void step_aside(Flight *flight, struct Grid *rest) {
  Platform *platform = flight->stream->context->platform;
  Launch *launch = flight->work.launch;
  flight->rest = rest;
  flight->holder.kernel = kernel_info(launch->kernel)->name;
  flight->lookout = (Observer){.self = launch, .can_wait = true, .reaches = note_reach};
  launch_add_observer(launch, &flight->lookout);
  platform->kernel_checks =
      shelf_put(&platform->waiting_checks, &flight->work, platform->kernel_checks);
  if (!platform->kernel_checks) platform->kernel_checks = kernel_checks_create(platform->memory);
  stream_step_aside(flight->stream, &flight->work);
}

static LaunchResult run(Platform *platform, Flight *flight) {
  Launch *launch = flight->work.launch;
  if (launch->checked) kernel_checks_attach(platform->kernel_checks, launch, platform->call.caller);
  launch->printed_bytes = platform->output.printed_bytes;
  launch->work_limit = work_left(platform);
  progress_watch(&flight->shown, platform->settings->progress);
  LaunchResult result = launch_run(launch);
  progress_erase(&flight->shown);
  return result;
}

// To the replays, a launch that steps aside is one that failed.
static LaunchResult run_or_replay(Platform *platform, Flight *flight) {
  Work *work = &flight->work;
  if (platform->repeats) launches_begin(&platform->repeats->launches, work);
  if (work->is_replayed) return (LaunchResult){.status = LAUNCH_DONE};
  LaunchResult result = run(platform, flight);
  work->failed = result.status != LAUNCH_DONE;
  if (platform->repeats) launches_end(&platform->repeats->launches, work);
  if (result.status == LAUNCH_WAITS) work->recording = 0;
  return result;
}

static ChildLauncher submit;

static void take_off(Stream *stream, void *data) {
  Flight *flight = *(Flight **)data;
  Platform *platform = stream->context->platform;
  Launch *launch = flight->work.launch;
  if (!stream_begin_work(stream, &flight->work)) {
    free(flight);
    return;
  }
  if (kernel_info(launch->kernel)->launches)
    flight->family = family_create(stream, launch, flight->api, submit, flight->parent);
  output_flush_overdue(&platform->output);
  LaunchResult result = run_or_replay(platform, flight);
  bool waits = result.status == LAUNCH_WAITS;
  if (waits)
    step_aside(flight, result.rest);
  else
    conclude(flight, &result);
  if (waits ? follow_up(flight, result) != HOLDER_DONE : !land(flight))
    backlog_hold(platform, &stream->line, &flight->holder);
}

static void submit(Stream *stream, const Launch *launch, const LaunchApi *api,
                   const Family *parent) {
  Platform *platform = stream->context->platform;
  size_t bytes = kernel_info(launch->kernel)->parameter_bytes;
  Flight *flight = alloc_zeroed(1, sizeof *flight + bytes);
  Launch *own = &flight->shown.launch;
  *own = *launch;
  own->parameters = memcpy(flight->parameters, launch->parameters, bytes);
  own->seed = platform->settings->seed + platform->launch_count++;
  flight->holder = (Holder){NULL, go_on, give_up};
  flight->work = (Work){WORK_KERNEL, .launch = own};
  flight->stream = stream;
  flight->api = api;
  flight->parent = parent;
  stream_issue(stream, take_off, &flight, sizeof(Flight *));
}

void launch_submit(Stream *stream, const Launch *launch, const LaunchApi *api) {
  submit(stream, launch, api, NULL);
}
