#include "gpu/observe/check/host/stream_order.h"

#include <string.h>

#include "base/text.h"
#include "gpu/observe/check/host/protection.h"
#include "gpu/observe/imports.h"

static Issue issue; // of the work in progress
static bool gathers;
static bool has_non_blocking_streams, has_host_visible_memory;
static uint64_t wait_count;
static const void *last_waiter;

const void *stream_order_wait_since(const Issue *work) {
  return wait_count > work->host_waits ? last_waiter : NULL;
}

static AnyFunction note_import(const char *name, void *unused) {
  (void)unused;
  static const char CREATES[] = "cudaStreamCreateWith";
  has_non_blocking_streams |= text_starts_with(name, CREATES);
  return NULL;
}

// Work in the default stream is ordered with that of every other stream but the non-blocking ones.
// One of those may be created only after the work has run, so the program's imports must tell.
static bool may_race_with_streams(const Work *work) {
  static bool has_looked;
  if (!has_looked) imports_visit(note_import, NULL, false);
  has_looked = true;
  return work->stream != 0 || has_non_blocking_streams;
}

static void host_waited(void) { pending_retire(protection_update); }

static void begin_work(const Work *work) {
  pending_lock();
  issue = (Issue){.epoch = order_issue(work->stream),
                  .kind = work->kind,
                  .call = work->call,
                  .graph = work->graph,
                  .kernel = work->launch ? kernel_info(work->launch->kernel) : NULL,
                  .host_waits = wait_count};
  // A callback is host code that runs after its stream's work, and may pass that on to any thread.
  if (work->kind == WORK_CALLBACK) {
    order_host_after(WAIT_FOR_STREAM, work->stream);
    host_waited();
  }
  bool in_all_regions = may_race_with_streams(work);
  gathers = work->kind != WORK_CALLBACK && (in_all_regions || has_host_visible_memory);
  if (gathers) {
    touches_begin(work, in_all_regions);
    protection_admit_device(true);
  }
  pending_unlock();
}

static void end_work(const Work *work) {
  static Touches touches;
  pending_lock();
  missing_sync_note(work, issue);
  if (gathers) {
    touches.count = 0;
    touches_end(work, &touches);
    VEC_FOR_EACH (touch, &touches) touch->issue = issue;
    stream_race_check(&touches);
    VEC_FOR_EACH (touch, &touches) pending_add(*touch);
    protection_admit_device(false);
    VEC_FOR_EACH (touch, &touches) protection_update(touch->region, touch->bytes.hull);
  }
  pending_unlock();
}

static void stream_created(StreamId stream, bool non_blocking, Call call) {
  (void)stream, (void)call;
  has_non_blocking_streams |= non_blocking;
}

static void stream_follows(StreamId later, StreamId earlier) {
  pending_lock();
  order_streams(later, earlier);
  pending_unlock();
}

static void event_recorded(EventId event, StreamId stream, Call call) {
  (void)call;
  pending_lock();
  order_record(event, stream);
  pending_unlock();
}

static void stream_waits(StreamId stream, EventId event, Call call) {
  (void)call;
  pending_lock();
  order_stream_after_event(stream, event);
  pending_unlock();
}

static void event_timed(EventId event, Call call) {
  pending_lock();
  missing_sync_check_timer(event, call);
  pending_unlock();
}

static void host_waits(const HostWait *wait) {
  pending_lock();
  order_host_after(wait->kind, wait->id);
  wait_count++;
  last_waiter = wait->call.caller;
  host_waited();
  pending_unlock();
}

static void allocated(Region *region, Call call) {
  (void)call;
  has_host_visible_memory |= region_is_host_visible(region);
}

static void freeing(Region *region, Call call) {
  (void)call;
  pending_lock();
  pending_forget(region);
  pending_unlock();
}

static void process_exits(int status, uint64_t unprinted_bytes) {
  pending_lock();
  missing_sync_check_exit(status, unprinted_bytes);
  // The C library may still use registered memory as it shuts down.
  order_host_after(WAIT_FOR_DEVICE, 0);
  host_waited();
  pending_unlock();
}

const WorkObserver stream_order_check = {.begin_work = begin_work,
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
