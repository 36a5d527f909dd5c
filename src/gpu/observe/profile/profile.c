// Gives each piece of work its duration, places it on the timeline, and moves the program's clock
// as a card would.
#include "gpu/observe/profile/profile.h"

#include <unistd.h>

#include "channel/settings.h"
#include "gpu/observe/profile/host_clock.h"
#include "gpu/observe/profile/program_clocks.h"
#include "gpu/observe/profile/timeline.h"
#include "gpu/observe/profile/totals.h"
#include "gpu/observe/profile/work_log.h"

// The driver takes a small pageable upload into a buffer of its own, and returns at once.
enum { STAGED_BYTES = 64 * 1024 };

typedef struct {
  Plan plan;
  KernelTotals *totals; // shared by the kernels of one name
} KnownKernel;

static struct {
  const Device *device; // NULL while the model is not needed
  bool profiles, models_clocks;
  pid_t process;
  bool is_exiting, noted_estimates, is_in_graph;
  int64_t first_work_at, callback_began_at;

  Tallier tallier;
  Observer observer;
  Summary summary; // of the last launch
  L2Contents cache;
  Timeline timeline;
  WorkLog log;

  Arena arena;
  Map kernels, totals_by_name;
  VEC(KernelTotals *) totals;
} state;

void profile_prepare(const Device *device) {
  const Settings *settings = settings_current();
  state.models_clocks = !settings->host_clock && program_clocks_install();
  state.profiles = settings->profile || settings->page;
  if (state.device || (!state.models_clocks && !state.profiles)) return;
  state.device = device;
  state.process = getpid();
  state.tallier = (Tallier){
      .device = device, .detailed = state.profiles, .footprint.lock = PTHREAD_MUTEX_INITIALIZER};
  state.observer = tally_observer(&state.tallier);
  if (settings->steady_clock) host_clock_hold_steady();
  host_clock_stop();
}

static void note_estimates(void) {
  if (state.noted_estimates) return;
  state.noted_estimates = true;
  channel_estimates_shown(state.device);
}

// A program that only seeds its generator from the time, before any work, gets no note.
static void note_if_timed(void) {
  if (state.first_work_at && (state.profiles || host_clock_was_read_since(state.first_work_at)))
    note_estimates();
}

void profile_enter_runtime(void) {
  if (state.device) host_clock_stop();
}

void profile_leave_runtime(void) {
  if (!state.device) return;
  note_if_timed();
  host_clock_resume();
}

// Returns the time after it. The nodes of a graph cost the host nothing.
static int64_t spend(double ns) {
  if (!state.is_in_graph) host_clock_skip_to(host_clock_stopped_at() + (int64_t)ns);
  return host_clock_stopped_at();
}

static KernelTotals *totals_for(const char *name) {
  void **slot = map_slot(&state.totals_by_name, name, strlen(name));
  if (!*slot) {
    *slot = ARENA_NEW(&state.arena, KernelTotals, 1);
    VEC_PUSH(&state.totals, *slot);
  }
  return *slot;
}

// After cudaDeviceReset another kernel may have the same address, but not also the same name.
static KnownKernel *known_kernel(const Launch *launch) {
  const KernelInfo *info = kernel_info(launch->kernel);
  uint64_t key[] = {(uintptr_t)info, info->site_count,
                    hash_bytes(0, info->name, strlen(info->name))};
  void **slot = map_slot(&state.kernels, key, sizeof key);
  if (!*slot) {
    KnownKernel *known = *slot = ARENA_NEW(&state.arena, KnownKernel, 1);
    *known = (KnownKernel){plan_make(info, state.device), totals_for(info->name)};
  }
  return *slot;
}

static void begin_work(const Work *work) {
  if (!state.device) return;
  if (work->kind == WORK_CALLBACK) {
    state.callback_began_at = host_clock_stopped_at();
    host_clock_resume();
  }
  if (work->kind != WORK_KERNEL) return;
  Launch *launch = work->launch;
  state.tallier.sites = kernel_info(launch->kernel)->sites;
  state.tallier.plan = &known_kernel(launch)->plan;
  launch_add_observer(launch, &state.observer);
}

// Totals go out as they grow, so that a crash loses few launches and a long run writes few records.
static bool is_due(uint64_t count, uint64_t sent) {
  return count > sent && (state.is_exiting || count > sent + sent / 4);
}

static void send_totals(KernelTotals *totals) {
  if (is_due(totals->profile.launches, totals->sent_launches)) totals_send(totals);
}

static void send_log(void) {
  if (is_due(state.log.count, state.log.sent_count)) work_log_send(&state.log, state.device);
}

static Interval schedule(const Work *work, Engine engine, double ns, double exclusive_ns) {
  int64_t issued = spend(state.device->speed.issue_ns);
  if (!state.first_work_at) state.first_work_at = issued;
  if (state.is_in_graph) ns -= state.device->speed.start_ns - state.device->speed.node_start_ns;
  if (exclusive_ns > ns) exclusive_ns = ns;
  Interval when = timeline_schedule(&state.timeline, work->stream, engine, issued, (int64_t)ns,
                                    (int64_t)exclusive_ns);
  if (state.profiles) {
    work_log_add(&state.log, work, when.start - state.first_work_at,
                 when.end - state.first_work_at);
    send_log();
  }
  return when;
}

static void end_kernel(const Work *work) {
  summary_make(&state.summary, &state.tallier, &state.cache, work->launch);
  const Estimate *estimate = &state.summary.estimate;
  schedule(work, ENGINE_COMPUTE, estimate->ns, estimate->exclusive_ns);
  if (!state.profiles) return;
  KernelTotals *totals = known_kernel(work->launch)->totals;
  totals_add(totals, work->launch, &state.summary, state.device);
  send_totals(totals);
}

static uint64_t dram_bytes(const Place *place, uint64_t bytes) {
  if (place_is_on_host(place)) return 0;
  return l2_stream_through(&state.cache, state.device, place->region, bytes);
}

static void end_device_copy(const Work *work) {
  uint64_t bytes = extent_bytes(work->extent);
  uint64_t read = work->kind == WORK_COPY ? bytes : 0;
  uint64_t missed = read ? dram_bytes(&work->from, bytes) : 0;
  missed += dram_bytes(&work->to, bytes);
  double ns = model_device_copy_ns(state.device, read, bytes, missed);
  schedule(work, ENGINE_COMPUTE, ns, ns - state.device->speed.start_ns);
}

// The host itself copies pageable memory, piece by piece, so it waits even in cudaMemcpyAsync.
static void end_bus_copy(const Work *work) {
  uint64_t bytes = extent_bytes(work->extent);
  bool is_upload = !place_is_on_host(&work->to);
  bool is_download = work->kind == WORK_COPY && !place_is_on_host(&work->from);
  bool is_pinned = work_is_pinned(work);
  if (is_upload) dram_bytes(&work->to, bytes);
  double ns = model_bus_copy_ns(state.device, bytes, is_pinned && (is_upload || is_download));
  Engine engine = is_upload ? ENGINE_UPLOAD : is_download ? ENGINE_DOWNLOAD : ENGINE_NONE;
  Interval when = schedule(work, engine, ns, ns);
  bool is_staged = is_upload && bytes <= STAGED_BYTES;
  if (!is_pinned && !is_staged && !state.is_in_graph) host_clock_skip_to(when.end);
}

// A callback is the program's own code, and holds up its stream for as long as it ran.
static void end_callback(const Work *work) {
  host_clock_stop();
  int64_t began = state.callback_began_at;
  timeline_schedule(&state.timeline, work->stream, ENGINE_NONE, began,
                    host_clock_stopped_at() - began, 0);
}

static void end_work(const Work *work) {
  if (!state.device) return;
  if (work->kind == WORK_KERNEL) end_kernel(work);
  if (work->kind == WORK_CALLBACK) end_callback(work);
  if (work->kind != WORK_COPY && work->kind != WORK_FILL) return;
  if (place_is_on_host(&work->to) || (work->kind == WORK_COPY && place_is_on_host(&work->from)))
    end_bus_copy(work);
  else
    end_device_copy(work);
}

static void begin_graph(const GraphLaunch *graph) {
  (void)graph;
  if (state.device) spend(state.device->speed.graph_ns);
  state.is_in_graph = true;
}

static void end_graph(const GraphLaunch *graph) {
  (void)graph;
  state.is_in_graph = false;
}

static void stream_follows(StreamId later, StreamId earlier) {
  timeline_delay(&state.timeline, later, timeline_stream_done(&state.timeline, earlier));
}

static void stream_created(StreamId stream, bool non_blocking, Call call) {
  (void)non_blocking, (void)call;
  timeline_forget(&state.timeline, stream);
}

static void event_recorded(EventId event, StreamId stream, Call call) {
  (void)call;
  if (state.device)
    timeline_record(&state.timeline, event, stream, spend(state.device->speed.event_ns));
}

static void stream_waits(StreamId stream, EventId event, Call call) {
  (void)call;
  timeline_delay(&state.timeline, stream, timeline_event_time(&state.timeline, event));
}

static void host_waits(const HostWait *wait) {
  if (!state.device) return;
  int64_t done = state.timeline.all_done;
  if (wait->kind == WAIT_FOR_STREAM) done = timeline_stream_done(&state.timeline, wait->id);
  if (wait->kind == WAIT_FOR_EVENT) done = timeline_event_time(&state.timeline, wait->id);
  if (done > spend(state.device->speed.call_ns))
    host_clock_skip_to(done + (int64_t)state.device->speed.wake_ns);
}

static void allocated_or_freed(Region *region, Call call) {
  if (!state.device || strstr(call.name, "Async")) return;
  const DeviceSpeed *speed = &state.device->speed;
  bool pins = region_is_pinned(region);
  spend(pins ? speed->pin_ns + (double)region->size / speed->pin_gb_per_s : speed->allocate_ns);
}

static void process_exits(int status, uint64_t unprinted_bytes) {
  (void)status, (void)unprinted_bytes;
  if (!state.device || state.process != getpid()) return;
  state.is_exiting = true;
  note_if_timed();
  VEC_FOR_EACH (totals, &state.totals) send_totals(*totals);
  send_log();
}

const WorkObserver profile_observer = {
    .begin_work = begin_work,
    .end_work = end_work,
    .begin_graph = begin_graph,
    .end_graph = end_graph,
    .stream_created = stream_created,
    .stream_follows = stream_follows,
    .event_recorded = event_recorded,
    .stream_waits = stream_waits,
    .host_waits = host_waits,
    .allocated = allocated_or_freed,
    .freeing = allocated_or_freed,
    .process_exits = process_exits,
};

void profile_describe_launch(LaunchRecord *record) {
  if (!state.device) return;
  record->estimated_ms = state.summary.estimate.ns / 1e6;
  if (state.profiles) totals_describe_launch(record, &state.summary, state.device);
}

bool profile_elapsed_ms(EventId start, EventId stop, float *ms) {
  if (!state.models_clocks) return false;
  note_estimates();
  const Timeline *timeline = &state.timeline;
  *ms = (float)(timeline_event_time(timeline, stop) - timeline_event_time(timeline, start)) / 1e6F;
  return true;
}
