#include "gpu/observe/trace.h"

#include <stdio.h>

#include "channel/channel.h"
#include "channel/coders.h"

enum { MAX_RECORDS_PER_MARK = 10000 };

static char mark[64];
static unsigned record_count;
static uint64_t stored_bytes;
static json_t *record; // of the call in progress, if it is traced

void trace_mark(const char *label) {
  snprintf(mark, sizeof mark, "%s", label ? label : "");
  record_count = 0;
  if (*mark) stored_bytes = 0;
  json_decref(record);
  record = NULL;
}

uint64_t trace_stored_bytes(void) { return stored_bytes; }

void trace_add_launch(const LaunchRecord *launch) {
  if (record && launch->is_profiled)
    json_object_set_new(record, "counters", codec_write(code_counters, &launch->counters));
}

// Every call of the API comes here, so with no record it must cost nothing.
static void set_number(const char *key, uint64_t value) {
  if (record) json_object_set_new(record, key, json_integer((json_int_t)value));
}

static void set(const char *key, json_t *value) { json_object_set_new(record, key, value); }

static json_t *place(const Place *end) {
  return json_pack("{sI sI}", "address", (json_int_t)end->address, "pitch",
                   (json_int_t)end->row_pitch);
}

static void begin_call(Call call) {
  if (!*mark || record_count++ >= MAX_RECORDS_PER_MARK) return;
  record = json_pack("{so ss ss}", "mark", json_text(mark), "kind", "call", "name", call.name);
}

static void end_call(Call call) {
  (void)call;
  const json_t *counters = json_object_get(record, "counters");
  stored_bytes += (uint64_t)json_integer_at(counters, "global_store_bytes");
  if (record) channel_record("trace", record);
  record = NULL;
}

// Each node of a graph gets a record, as if it had been issued by itself.
static void begin_work(const Work *work) {
  if (!record || !work->graph.serial) return;
  end_call(work->call);
  begin_call(work->call);
}

static void end_work(const Work *work) {
  if (!record) return;
  set_number("stream", work->stream);
  set_number("bytes",
             work->launch ? work->launch->dynamic_shared_bytes : extent_bytes(work->extent));
  if (work->launch) {
    Dim3 grid = work->launch->grid, block = work->launch->block;
    set("kind", json_string("launch"));
    set("name", json_text(kernel_info(work->launch->kernel)->name));
    set("grid", json_triple(grid.x, grid.y, grid.z));
    set("block", json_triple(block.x, block.y, block.z));
  } else if (work->kind == WORK_COPY) {
    set("kind", json_string("copy"));
    set("direction", json_string(work_direction(work)));
    set("pinned", json_boolean(work_is_pinned(work)));
    set("from", place(&work->from));
    set("to", place(&work->to));
  }
}

static void stream_created(StreamId stream, bool non_blocking, Call call) {
  (void)non_blocking, (void)call;
  set_number("stream", stream);
}

static void event_recorded(EventId event, StreamId stream, Call call) {
  (void)call;
  set_number("stream", stream);
  set_number("event", event + 1);
}

static void stream_waits(StreamId stream, EventId event, Call call) {
  event_recorded(event, stream, call);
}

static void host_waits(const HostWait *wait) {
  if (wait->kind == WAIT_FOR_STREAM) set_number("stream", wait->id);
  if (wait->kind == WAIT_FOR_EVENT) set_number("event", wait->id + 1);
}

static void note_region(Region *region, Call call) {
  (void)call;
  set_number("bytes", region->size);
}

static void call_failed(const FailedCall *failure) {
  (void)failure;
  if (record) set("failed", json_true());
}

const WorkObserver trace_observer = {.begin_call = begin_call,
                                     .end_call = end_call,
                                     .begin_work = begin_work,
                                     .end_work = end_work,
                                     .stream_created = stream_created,
                                     .event_recorded = event_recorded,
                                     .stream_waits = stream_waits,
                                     .host_waits = host_waits,
                                     .allocated = note_region,
                                     .freeing = note_region,
                                     .call_failed = call_failed};
