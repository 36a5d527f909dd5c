// Gives each piece of work its duration, places it on the timeline, and moves the program's clock
// as a card would.
#include "gpu/observe/profile/profile.h"

#include <math.h>
#include <unistd.h>

#include "channel/channel.h"
#include "gpu/observe/lineage.h"
#include "gpu/observe/profile/census.h"
#include "gpu/observe/profile/host_clock.h"
#include "gpu/observe/profile/kernel_clock.h"
#include "gpu/observe/profile/library_model.h"
#include "gpu/observe/profile/program_clocks.h"
#include "gpu/observe/profile/request.h"
#include "gpu/observe/profile/timeline.h"
#include "gpu/observe/profile/totals.h"
#include "gpu/observe/profile/work_log.h"
#include "gpu/observe/shelf.h"

// The driver takes a small pageable upload into a buffer of its own, and returns at once.
enum { STAGED_BYTES = 64 * 1024 };
// A copy or fill of no more than this, as of a flag or a sum, brings a kernel no other data.
enum { TRIFLING_BYTES = 64 };
// As on an H100: until a kernel's child starts, between one thread's launches, and between any two.
enum { CHILD_LATENCY_NS = 8000, CHILD_ISSUE_NS = 6400, CHILD_DISPATCH_NS = 300 };

typedef struct {
  Plan plan;
  Census census;
  KernelTotals *totals; // shared by the kernels of one name
} KnownKernel;

typedef struct {
  bool is_known;
  Usage usage;
} KeptUsage;

// What follows one piece of work: the last, or one that waits.
typedef struct {
  Tallier tallier;
  Observer observer;
  KnownKernel *kernel;
  bool counts;
  Summary summary;
  int64_t began_at;
} Meter;

struct Profiler {
  const Settings *settings;
  const Device *device;
  bool is_needed, profiles, models_clocks;
  pid_t process;
  bool is_exiting, noted_estimates, is_in_graph;
  bool is_in_call, is_late;
  int64_t first_work_at, polled_ns; // the second since a poll last succeeded

  Meter *meter;
  Shelf waiting;
  uint64_t history;    // see census.h
  VEC(KeptUsage) kept; // by Work.recording
  L2Contents caches[MOST_CARDS];
  Timeline timeline;
  WorkLog log;

  Arena arena;
  Map kernels, totals_by_name;
  VEC(KernelTotals *) totals;
};

static Meter *meter_create(const Profiler *profiler) {
  Meter *meter = alloc_aligned(sizeof *meter);
  meter->tallier = (Tallier){
      .device = profiler->device,
      // A lab's budgets are the same on every device.
      .fetch_bytes =
          profiler->settings->is_lab ? SECTOR_BYTES : sm_geometry(profiler->device->sm).fetch_bytes,
      .detailed = profiler->profiles,
      .footprint = {.lock = PTHREAD_MUTEX_INITIALIZER, .selection = &meter->tallier.selection}};
  meter->observer = tally_observer(&meter->tallier);
  meter->observer.can_wait = true;
  meter->observer.idles = kernel_clock_idles;
  return meter;
}

static void start_model(Profiler *profiler) {
  const Settings *settings = profiler->settings;
  if (profiler->is_needed) return;
  profiler->is_needed = true;
  profiler->process = getpid();
  profiler->meter = meter_create(profiler);
  if (settings->steady_clock) host_clock_hold_steady();
  host_clock_stop();
}

void profiler_reconsider(Profiler *profiler) {
  profiler->models_clocks = !profiler->settings->host_clock && program_clocks_install();
  if (profiler->models_clocks || profiler->profiles || program_polls_work()) start_model(profiler);
}

static void note_estimates(Profiler *profiler) {
  if (profiler->noted_estimates) return;
  profiler->noted_estimates = true;
  channel_estimates_shown(profiler->device);
}

// A program that only seeds its generator from the time, before any work, gets no note.
static void note_if_timed(Profiler *profiler) {
  if (profiler->first_work_at &&
      (profiler->profiles || host_clock_was_read_since(profiler->first_work_at)))
    note_estimates(profiler);
}

void profiler_enter_runtime(Profiler *profiler) {
  profiler->is_in_call = true;
  if (profiler->is_needed) host_clock_stop();
}

void profiler_leave_runtime(Profiler *profiler) {
  profiler->is_in_call = false;
  if (!profiler->is_needed) return;
  note_if_timed(profiler);
  host_clock_resume();
}

void profiler_begin_late_work(Profiler *profiler) {
  profiler->is_late = true;
  if (profiler->is_needed && !profiler->is_in_call) host_clock_stop();
}

void profiler_end_late_work(Profiler *profiler) {
  profiler->is_late = false;
  if (profiler->is_needed && !profiler->is_in_call) host_clock_resume();
}

Profiler *profiler_create(const Settings *settings, const Device *device) {
  Profiler *profiler = alloc_zeroed(1, sizeof *profiler);
  profiler->settings = settings;
  profiler->device = device;
  profiler->profiles = settings->profile || settings->page;
  profiler_reconsider(profiler);
  profiler_leave_runtime(profiler);
  return profiler;
}

// Returns the time after it. The nodes of a graph cost the host nothing, nor does work that queued.
static int64_t spend(Profiler *profiler, double ns) {
  if (!profiler->is_in_graph && !profiler->is_late)
    host_clock_skip_to(host_clock_stopped_at() + (int64_t)ns);
  return host_clock_stopped_at();
}

static KernelTotals *totals_for(Profiler *profiler, const char *name) {
  void **slot = map_slot(&profiler->totals_by_name, name, strlen(name));
  if (!*slot) {
    *slot = ARENA_NEW(&profiler->arena, KernelTotals, 1);
    VEC_PUSH(&profiler->totals, *slot);
  }
  return *slot;
}

// After cudaDeviceReset another kernel may have the same address, but not also the same name.
static KnownKernel *known_kernel(Profiler *profiler, const Launch *launch) {
  const KernelInfo *info = kernel_info(launch->kernel);
  uint64_t key[] = {(uintptr_t)info, info->site_count,
                    hash_bytes(0, info->name, strlen(info->name))};
  void **slot = map_slot(&profiler->kernels, key, sizeof key);
  if (!*slot) {
    KnownKernel *known = *slot = ARENA_NEW(&profiler->arena, KnownKernel, 1);
    *known = (KnownKernel){.plan = plan_make(launch->kernel, profiler->device),
                           .census.steering = steering_make(launch->kernel),
                           .totals = totals_for(profiler, info->name)};
  }
  return *slot;
}

// Whatever shows counts gets them from every block.
static void begin_kernel(Profiler *profiler, Launch *launch) {
  Tallier *tallier = &profiler->meter->tallier;
  KnownKernel *kernel = profiler->meter->kernel = known_kernel(profiler, launch);
  const KernelInfo *info = kernel_info(launch->kernel);
  profiler->history += hash_bytes((uintptr_t)kernel, launch->parameters, info->parameter_bytes);
  tallier->sites = info->sites;
  tallier->plan = &kernel->plan;
  tallier->selection = (Selection){.blocks = dim3_volume(launch->grid)};
  profiler->meter->counts = profiler->profiles || info->times_itself ||
                            census_plan(&kernel->census, launch, profiler->history,
                                        &tallier->selection, &profiler->meter->summary.usage);
  if (profiler->meter->counts) launch_add_observer(launch, &profiler->meter->observer);
}

static void begin_work(void *self, const Work *work) {
  Profiler *profiler = self;
  if (work->launch && kernel_info(work->launch->kernel)->times_itself) start_model(profiler);
  if (!profiler->is_needed) return;
  profiler->meter->began_at = host_clock_stopped_at();
  if (work->kind == WORK_CALLBACK) host_clock_resume();
  if (work->kind != WORK_KERNEL) return;
  int64_t now = host_clock_stopped_at(),
          ready = timeline_stream_done(&profiler->timeline, work->stream);
  work->launch->start_ns = (uint64_t)(now > ready ? now : ready);
  begin_kernel(profiler, work->launch);
}

static void steps_aside(void *self, const Work *work) {
  Profiler *profiler = self;
  if (!profiler->is_needed) return;
  if (work->kind == WORK_CALLBACK) host_clock_stop();
  profiler->meter = shelf_put(&profiler->waiting, work, profiler->meter);
  if (!profiler->meter) profiler->meter = meter_create(profiler);
}

// Totals go out as they grow, so that a crash loses few launches and a long run writes few records.
static bool is_due(Profiler *profiler, uint64_t count, uint64_t sent) {
  return count > sent && (profiler->is_exiting || count > sent + sent / 4);
}

static void send_totals(Profiler *profiler, KernelTotals *totals) {
  if (is_due(profiler, totals->profile.launches, totals->sent_launches)) totals_send(totals);
}

static void send_log(Profiler *profiler) {
  if (is_due(profiler, profiler->log.count, profiler->log.sent_count))
    work_log_send(&profiler->log, profiler->device);
}

// The parent's time holds none of this, so its children are taken to follow its end.
static int64_t issued_by_kernel(const Profiler *profiler, const Lineage *lineage) {
  return timeline_stream_done(&profiler->timeline, lineage->parent_stream) + CHILD_LATENCY_NS +
         (lineage->is_tail ? 0 : (int64_t)lineage->place * CHILD_ISSUE_NS);
}

static Interval schedule(Profiler *profiler, const Work *work, CardEngine engine, double ns,
                         double exclusive_ns) {
  int64_t issued = work->lineage ? issued_by_kernel(profiler, work->lineage)
                                 : spend(profiler, profiler->device->speed.issue_ns);
  if (work->lineage) exclusive_ns = fmax(exclusive_ns, CHILD_DISPATCH_NS);
  if (work->has_waited) {
    // It cannot have ended before now, nor before the work that may have released it.
    int64_t end = issued > profiler->timeline.all_done ? issued : profiler->timeline.all_done;
    issued = (int64_t)work->launch->start_ns;
    ns = fmax(ns, (double)(end - issued) + profiler->device->speed.start_ns);
    exclusive_ns = 0;
  }
  if (!profiler->first_work_at) profiler->first_work_at = issued;
  if (work->graph.serial)
    ns -= profiler->device->speed.start_ns - profiler->device->speed.node_start_ns;
  if (exclusive_ns > ns) exclusive_ns = ns;
  Interval when = timeline_schedule(&profiler->timeline, work->stream, work->card, engine, issued,
                                    (int64_t)ns, (int64_t)exclusive_ns);
  if (profiler->profiles) {
    work_log_add(&profiler->log, work, when.start - profiler->first_work_at,
                 when.end - profiler->first_work_at);
    send_log(profiler);
  }
  return when;
}

// The launch may have been recorded before the model was needed.
static bool can_replay(void *self, const Work *work) {
  const Profiler *profiler = self;
  return !profiler->is_needed ||
         (work->recording < profiler->kept.count && profiler->kept.items[work->recording].is_known);
}

static void find_usage(Profiler *profiler, const Work *work, Usage *usage) {
  if (work->is_replayed) {
    usage_copy(usage, &profiler->kept.items[work->recording].usage);
    return;
  }
  if (profiler->meter->counts) usage_measure(usage, &profiler->meter->tallier);
  if (!work->recording) return;
  while (profiler->kept.count <= work->recording) VEC_PUSH(&profiler->kept, (KeptUsage){0});
  profiler->kept.items[work->recording].is_known = true;
  usage_copy(&profiler->kept.items[work->recording].usage, usage);
}

static void end_kernel(Profiler *profiler, const Work *work) {
  find_usage(profiler, work, &profiler->meter->summary.usage);
  summary_make(&profiler->meter->summary, profiler->device, &profiler->caches[work->card],
               work->launch);
  if (profiler->meter->counts && !profiler->profiles && !work->is_replayed && !work->failed &&
      !work->has_waited && !kernel_info(work->launch->kernel)->times_itself)
    census_keep(&profiler->meter->kernel->census, &profiler->meter->summary,
                &profiler->meter->tallier.selection);
  const Estimate *estimate = &profiler->meter->summary.estimate;
  schedule(profiler, work, ENGINE_COMPUTE, estimate->ns, estimate->exclusive_ns);
  if (!profiler->profiles) return;
  KernelTotals *totals = profiler->meter->kernel->totals;
  totals_add(totals, work->launch, &profiler->meter->summary, profiler->device);
  send_totals(profiler, totals);
}

// The bytes of these ranges that the cache does not hold.
static uint64_t stream_through_cache(Profiler *profiler, const WorkRanges *ranges) {
  uint64_t missed = 0;
  VEC_FOR_EACH (range, ranges)
    if (!range_is_on_host(range))
      missed += l2_stream_through(&profiler->caches[range->region->card], profiler->device,
                                  range->region, extent_bytes(range->extent));
  return missed;
}

static void end_device_copy(Profiler *profiler, const Work *work) {
  uint64_t bytes = work_bytes(work), read = work->reads.count ? bytes : 0;
  uint64_t missed = stream_through_cache(profiler, &work->reads);
  missed += stream_through_cache(profiler, &work->writes);
  double ns = model_device_copy_ns(profiler->device, read, bytes, missed);
  schedule(profiler, work, ENGINE_COMPUTE, ns, ns - profiler->device->speed.start_ns);
}

static uint64_t device_bytes(const WorkRanges *ranges) {
  uint64_t bytes = 0;
  VEC_FOR_EACH (range, ranges) bytes += range->region ? extent_bytes(range->extent) : 0;
  return bytes;
}

static void end_library_call(Profiler *profiler, const Work *work) {
  const Device *device = profiler->device;
  uint64_t missed = stream_through_cache(profiler, &work->reads);
  missed += stream_through_cache(profiler, &work->writes);
  double copy_ns =
      model_device_copy_ns(device, device_bytes(&work->reads), device_bytes(&work->writes), missed);
  double ns = model_library_ns(device, &work->library->cost, copy_ns);
  schedule(profiler, work, ENGINE_COMPUTE, ns, ns - device->speed.start_ns);
  channel_library_call(work->call.name, ns / 1e6);
}

static bool is_peer_copy(const Work *work) {
  const WorkRange *from = work->reads.items, *to = work->writes.items;
  return work->kind == WORK_COPY && !range_is_host_visible(from) && !range_is_host_visible(to) &&
         from->region->card != to->region->card;
}

// Cards are taken to be joined by the bus alone. Without peer access, the data stops at the host.
static void end_peer_copy(Profiler *profiler, const Work *work) {
  const Region *from = work->reads.items->region, *to = work->writes.items->region;
  bool is_direct =
      !(from->barred_cards & card_bit(to->card)) || !(to->barred_cards & card_bit(from->card));
  stream_through_cache(profiler, &work->writes);
  double ns = model_bus_copy_ns(profiler->device, work_bytes(work), true) * (is_direct ? 1 : 2);
  schedule(profiler, work, work->card == to->card ? ENGINE_UPLOAD : ENGINE_DOWNLOAD, ns, ns);
}

// The host itself copies pageable memory, piece by piece, so it waits even in cudaMemcpyAsync.
static void end_bus_copy(Profiler *profiler, const Work *work) {
  uint64_t bytes = work_bytes(work);
  bool is_upload = work_transfer_kind(work) == TRANSFER_HOST_TO_DEVICE;
  bool is_download = work_transfer_kind(work) == TRANSFER_DEVICE_TO_HOST;
  bool is_pinned = work_is_pinned(work);
  stream_through_cache(profiler, &work->writes);
  double ns = model_bus_copy_ns(profiler->device, bytes, is_pinned && (is_upload || is_download));
  CardEngine engine = is_upload ? ENGINE_UPLOAD : is_download ? ENGINE_DOWNLOAD : ENGINE_NONE;
  Interval when = schedule(profiler, work, engine, ns, ns);
  bool is_staged = is_upload && bytes <= STAGED_BYTES;
  if (!is_pinned && !is_staged && !work->graph.serial && !work->is_late)
    host_clock_skip_to(when.end);
}

// A callback is the program's own code, and holds up its stream for as long as it ran.
static void end_callback(Profiler *profiler, const Work *work) {
  host_clock_stop();
  int64_t began = profiler->meter->began_at;
  timeline_schedule(&profiler->timeline, work->stream, work->card, ENGINE_NONE, began,
                    host_clock_stopped_at() - began, 0);
}

static void end_work(void *self, const Work *work) {
  Profiler *profiler = self;
  if (!profiler->is_needed && work->library) channel_library_call(work->call.name, 0);
  if (!profiler->is_needed) return;
  if (work->has_waited) {
    Meter *current = profiler->meter;
    profiler->meter = shelf_take(&profiler->waiting, work, current);
    if (profiler->meter == current) return; // it began before the model was needed
  }
  if (work->kind == WORK_KERNEL) end_kernel(profiler, work);
  if (work->kind == WORK_CALLBACK) end_callback(profiler, work);
  if (work->kind != WORK_COPY && work->kind != WORK_FILL && !work->library) return;
  // What it wrote is not known, so no two are equal.
  if (device_bytes(&work->writes) > TRIFLING_BYTES)
    profiler->history += hash_bytes(0, &profiler->history, sizeof profiler->history);
  if (work->library)
    end_library_call(profiler, work);
  else if (range_is_on_host(work->writes.items) ||
           (work->reads.count && range_is_on_host(work->reads.items)))
    end_bus_copy(profiler, work);
  else if (is_peer_copy(work))
    end_peer_copy(profiler, work);
  else
    end_device_copy(profiler, work);
}

static void begin_graph(void *self, const GraphLaunch *graph) {
  Profiler *profiler = self;
  (void)graph;
  if (profiler->is_needed) spend(profiler, profiler->device->speed.graph_ns);
  profiler->is_in_graph = true;
}

static void end_graph(void *self, const GraphLaunch *graph) {
  Profiler *profiler = self;
  (void)graph;
  profiler->is_in_graph = false;
}

static void stream_follows(void *self, StreamId later, StreamId earlier) {
  Profiler *profiler = self;
  timeline_delay(&profiler->timeline, later, timeline_stream_done(&profiler->timeline, earlier));
}

static void stream_created(void *self, StreamId stream, bool non_blocking, Call call) {
  Profiler *profiler = self;
  (void)non_blocking, (void)call;
  timeline_forget(&profiler->timeline, stream);
}

static void event_recorded(void *self, EventId event, StreamId stream, Call call) {
  Profiler *profiler = self;
  (void)call;
  if (profiler->is_needed)
    timeline_record(&profiler->timeline, event, stream,
                    spend(profiler, profiler->device->speed.event_ns));
}

static void stream_waits(void *self, StreamId stream, EventId event, Call call) {
  Profiler *profiler = self;
  (void)call;
  timeline_delay(&profiler->timeline, stream, timeline_event_time(&profiler->timeline, event));
}

static int64_t done_at(const Profiler *profiler, const HostWait *wait) {
  const Timeline *timeline = &profiler->timeline;
  if (wait->kind == WAIT_FOR_DEVICE) return timeline->all_done;
  return wait->kind == WAIT_FOR_EVENT ? timeline_event_time(timeline, wait->id)
                                      : timeline_stream_done(timeline, wait->id);
}

static void host_waits(void *self, const HostWait *wait) {
  Profiler *profiler = self;
  if (!profiler->is_needed) return;
  int64_t done = done_at(profiler, wait);
  if (done > spend(profiler, profiler->device->speed.call_ns))
    host_clock_skip_to(done + (int64_t)profiler->device->speed.wake_ns);
}

static void allocated_or_freed(void *self, Region *region, Call call) {
  Profiler *profiler = self;
  if (!profiler->is_needed || strstr(call.name, "Async")) return;
  const DeviceSpeed *speed = &profiler->device->speed;
  bool pins = region_is_pinned(region);
  spend(profiler,
        pins ? speed->pin_ns + (double)region->size / speed->pin_gb_per_s : speed->allocate_ns);
}

static void process_exits(void *self, int status, uint64_t unprinted_bytes) {
  Profiler *profiler = self;
  (void)status, (void)unprinted_bytes;
  if (!profiler->is_needed || profiler->process != getpid()) return;
  profiler->is_exiting = true;
  note_if_timed(profiler);
  VEC_FOR_EACH (totals, &profiler->totals) send_totals(profiler, *totals);
  send_log(profiler);
}

WorkObserver profiler_observer(Profiler *profiler) {
  return (WorkObserver){
      .self = profiler,
      .begin_work = begin_work,
      .steps_aside = steps_aside,
      .end_work = end_work,
      .can_replay = can_replay,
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
}

void profiler_catch_up(Profiler *profiler, StreamId stream) {
  if (profiler->is_needed) host_clock_skip_to(timeline_stream_done(&profiler->timeline, stream));
}

// Polls take longer as they go on, so that waiting for an hour's work takes a moment.
bool profiler_poll(Profiler *profiler, const HostWait *wait) {
  enum { EVEN_POLLS = 16384 };
  if (!profiler->is_needed) return true;
  int64_t left = done_at(profiler, wait) - host_clock_stopped_at();
  if (left <= 0) {
    profiler->polled_ns = 0;
    return true;
  }
  double ns = fmax(profiler->device->speed.call_ns,
                   fmin((double)left, (double)profiler->polled_ns / EVEN_POLLS));
  profiler->polled_ns += (int64_t)ns;
  spend(profiler, ns);
  return false;
}

void profiler_describe_launch(Profiler *profiler, LaunchRecord *record) {
  if (!profiler->is_needed) return;
  record->estimated_ms = profiler->meter->summary.estimate.ns / 1e6;
  if (profiler->profiles)
    totals_describe_launch(record, &profiler->meter->summary, profiler->device);
}

bool profiler_elapsed_ms(Profiler *profiler, EventId start, EventId stop, float *ms) {
  if (!profiler->models_clocks) return false;
  note_estimates(profiler);
  const Timeline *timeline = &profiler->timeline;
  *ms = (float)(timeline_event_time(timeline, stop) - timeline_event_time(timeline, start)) / 1e6F;
  return true;
}
