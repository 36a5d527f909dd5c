#include "gpu/observe/check/host/stream_order.h"

#include <string.h>

#include "base/text.h"
#include "gpu/observe/imports.h"
#include "gpu/observe/lineage.h"

typedef struct FollowedWork {
  Issue issue;
  bool gathers;
  Gathering gathering;
} FollowedWork;

const void *stream_order_wait_since(HostChecks *checks, const Issue *work) {
  return checks->wait_count > work->host_waits ? checks->last_waiter : NULL;
}

static AnyFunction note_import(const char *name, void *self) {
  HostChecks *checks = self;
  static const char CREATES[] = "cudaStreamCreateWith";
  checks->has_non_blocking_streams |= text_starts_with(name, CREATES);
  return NULL;
}

// Work in the default stream is ordered with that of every other stream but the non-blocking ones.
// One of those may be created only after the work has run, so the program's imports must tell.
static bool may_race_with_streams(HostChecks *checks, const Work *work) {
  if (!checks->has_read_imports) imports_visit(note_import, checks, false);
  checks->has_read_imports = true;
  return work->stream != 0 || checks->has_non_blocking_streams;
}

static void assume_host_waited(HostChecks *checks) {
  order_assume_host_waited(&checks->order, checks->followed->issue.epoch);
  protection_retire(&checks->protection, &checks->order);
}

// The host may learn from a flag how far such a kernel has come, if it runs beside the kernel.
static bool may_signal_host(const HostChecks *checks, const Work *work) {
  const KernelInfo *kernel = checks->followed->issue.kernel;
  if (!kernel || !(work->is_late || work->has_waited) || !checks->has_host_visible_memory)
    return false;
  for (const Site *site = kernel->sites; site < kernel->sites + kernel->site_count; site++)
    if (site->access == ACCESS_STORE
            ? site->order != ORDER_WEAK
            : site->access == ACCESS_ATOMIC && strstr(site->spelling, ".sys"))
      return true;
  return kernel->has_fine_ordering;
}

static void begin_work(void *self, const Work *work) {
  HostChecks *checks = self;
  if (!checks->followed) {
    checks->followed = alloc_zeroed(1, sizeof *checks->followed);
    pthread_mutex_init(&checks->followed->gathering.lock, NULL);
  }
  pending_lock(&checks->pending);
  checks->followed->issue =
      (Issue){.epoch = order_issue(&checks->order, work->stream),
              .kind = work->kind,
              .call = work->call,
              .card = work->card,
              .is_in_default_stream = work->is_in_default_stream,
              .graph = work->graph,
              .launched_at = work->lineage ? work->lineage->where : (SourceLoc){0},
              .kernel = work->launch ? kernel_info(work->launch->kernel) : NULL,
              .is_staged = work->kind == WORK_COPY && !work->reads.items->region,
              .call_number = checks->call_count,
              .host_waits = checks->wait_count};
  // A callback is host code that runs after its stream's work, and may pass that on to any thread.
  if (work->kind == WORK_CALLBACK ? !work->failed : may_signal_host(checks, work))
    assume_host_waited(checks);
  bool in_all_regions = may_race_with_streams(checks, work);
  checks->followed->gathers =
      work->kind != WORK_CALLBACK && (in_all_regions || checks->has_host_visible_memory);
  if (checks->followed->gathers) {
    touches_begin(&checks->followed->gathering, work, in_all_regions);
    checks->followed->gathering.observer.can_wait = true;
    protection_admit_device(&checks->protection, true);
  }
  pending_unlock(&checks->pending);
}

static void steps_aside(void *self, const Work *work) {
  HostChecks *checks = self;
  pending_lock(&checks->pending);
  if (may_signal_host(checks, work)) assume_host_waited(checks);
  checks->followed = shelf_put(&checks->waiting, work, checks->followed);
  pending_unlock(&checks->pending);
}

// The launch may have been recorded when fewer of its touches mattered.
static bool can_replay(void *self, const Work *work) {
  HostChecks *checks = self;
  return checks->kept.items[work->recording].in_all_regions == may_race_with_streams(checks, work);
}

static void collect_touches(HostChecks *checks, const Work *work) {
  checks->touches.count = 0;
  if (work->recording && work->is_replayed) {
    kept_touches_get(&checks->kept, work->recording, &checks->touches);
    return;
  }
  if (checks->followed->gathers) touches_end(&checks->followed->gathering, work, &checks->touches);
  if (work->recording)
    kept_touches_put(&checks->kept, work->recording, &checks->touches,
                     checks->followed->gathers && checks->followed->gathering.in_all_regions);
}

static void end_work(void *self, const Work *work) {
  HostChecks *checks = self;
  pending_lock(&checks->pending);
  if (work->has_waited) checks->followed = shelf_take(&checks->waiting, work, checks->followed);
  missing_sync_note(checks, work, checks->followed->issue);
  collect_touches(checks, work);
  if (checks->followed->gathers) {
    VEC_FOR_EACH (touch, &checks->touches) touch->issue = checks->followed->issue;
    parent_race_check(work, &checks->touches);
    stream_race_check(checks, &checks->touches);
    VEC_FOR_EACH (touch, &checks->touches) pending_add(&checks->pending, *touch);
    protection_admit_device(&checks->protection, checks->waiting.waiting.count);
    VEC_FOR_EACH (touch, &checks->touches)
      protection_update(&checks->protection, touch->region, touch->bytes.hull);
    if (order_precedes_host(&checks->order, checks->followed->issue.epoch))
      protection_retire(&checks->protection, &checks->order);
  }
  pending_unlock(&checks->pending);
}

static void begin_call(void *self, Call call) {
  (void)call;
  ((HostChecks *)self)->call_count++;
}

static void stream_created(void *self, StreamId stream, bool non_blocking, Call call) {
  HostChecks *checks = self;
  (void)stream, (void)call;
  checks->has_non_blocking_streams |= non_blocking;
}

static void stream_follows(void *self, StreamId later, StreamId earlier) {
  HostChecks *checks = self;
  pending_lock(&checks->pending);
  order_streams(&checks->order, later, earlier);
  pending_unlock(&checks->pending);
}

static void event_recorded(void *self, EventId event, StreamId stream, Call call) {
  HostChecks *checks = self;
  (void)call;
  pending_lock(&checks->pending);
  order_record(&checks->order, event, stream);
  pending_unlock(&checks->pending);
}

static void stream_waits(void *self, StreamId stream, EventId event, Call call) {
  HostChecks *checks = self;
  (void)call;
  pending_lock(&checks->pending);
  order_stream_after_event(&checks->order, stream, event);
  pending_unlock(&checks->pending);
}

static void event_timed(void *self, EventId event, Call call) {
  HostChecks *checks = self;
  pending_lock(&checks->pending);
  missing_sync_check_timer(checks, event, call);
  pending_unlock(&checks->pending);
}

static void host_waits(void *self, const HostWait *wait) {
  HostChecks *checks = self;
  pending_lock(&checks->pending);
  order_host_after(&checks->order, wait->kind, wait->id);
  checks->wait_count++;
  checks->last_waiter = wait->call.caller;
  protection_retire(&checks->protection, &checks->order);
  pending_unlock(&checks->pending);
}

static void allocated(void *self, Region *region, Call call) {
  HostChecks *checks = self;
  (void)call;
  checks->has_host_visible_memory |= region_is_host_visible(region);
}

static void freeing(void *self, Region *region, Call call) {
  HostChecks *checks = self;
  (void)call;
  pending_lock(&checks->pending);
  pending_forget(&checks->pending, region);
  pending_unlock(&checks->pending);
}

static void process_exits(void *self, int status, uint64_t unprinted_bytes) {
  HostChecks *checks = self;
  pending_lock(&checks->pending);
  missing_sync_check_exit(checks, status, unprinted_bytes);
  // The C library may still use registered memory as it shuts down.
  order_host_after(&checks->order, WAIT_FOR_DEVICE, 0);
  protection_retire(&checks->protection, &checks->order);
  pending_unlock(&checks->pending);
}

const WorkObserver stream_order_check = {.begin_call = begin_call,
                                         .begin_work = begin_work,
                                         .can_replay = can_replay,
                                         .steps_aside = steps_aside,
                                         .end_work = end_work,
                                         .stream_created = stream_created,
                                         .stream_follows = stream_follows,
                                         .event_recorded = event_recorded,
                                         .stream_waits = stream_waits,
                                         .event_timed = event_timed,
                                         .host_waits = host_waits,
                                         .allocated = allocated,
                                         .freeing = freeing,
                                         .process_exits = process_exits};
