#include "gpu/observe/lab/trace.h"

#include <stdio.h>

#include "channel/channel.h"
#include "channel/coders.h"

enum { MAX_RECORDS_PER_MARK = 10000 };

struct Trace {
  char mark[64];
  unsigned record_count;
  uint64_t stored_bytes;
  json_t *record; // of the call in progress, if it is traced
};

Trace *trace_create(void) { return alloc_zeroed(1, sizeof(Trace)); }

void trace_mark(Trace *trace, const char *label) {
  snprintf(trace->mark, sizeof trace->mark, "%s", label ? label : "");
  trace->record_count = 0;
  if (*trace->mark) trace->stored_bytes = 0;
  json_decref(trace->record);
  trace->record = NULL;
}

uint64_t trace_stored_bytes(Trace *trace) { return trace->stored_bytes; }

void trace_add_launch(Trace *trace, const LaunchRecord *launch) {
  if (trace->record && launch->is_profiled)
    json_object_set_new(trace->record, "counters", codec_write(code_counters, &launch->counters));
}

// Every call of the API comes here, so with no record it must cost nothing.
static void set_number(Trace *trace, const char *key, uint64_t value) {
  if (trace->record) json_object_set_new(trace->record, key, json_integer((json_int_t)value));
}

static void set(Trace *trace, const char *key, json_t *value) {
  json_object_set_new(trace->record, key, value);
}

static json_t *place(const WorkRange *end) {
  return json_pack("{sI sI}", "address", (json_int_t)end->address, "pitch",
                   (json_int_t)end->row_pitch);
}

static void begin_call(void *self, Call call) {
  Trace *trace = self;
  if (!*trace->mark || trace->record_count++ >= MAX_RECORDS_PER_MARK) return;
  trace->record =
      json_pack("{so ss ss}", "mark", json_text(trace->mark), "kind", "call", "name", call.name);
}

static void end_call(void *self, Call call) {
  Trace *trace = self;
  (void)call;
  const json_t *counters = json_object_get(trace->record, "counters");
  trace->stored_bytes += (uint64_t)json_integer_at(counters, "global_store_bytes");
  if (trace->record) channel_record("trace", trace->record);
  trace->record = NULL;
}

// Each node of a graph gets a record, as if it had been issued by itself.
static void begin_work(void *self, const Work *work) {
  Trace *trace = self;
  if (!trace->record || !work->graph.serial) return;
  end_call(trace, work->call);
  begin_call(trace, work->call);
}

static void end_work(void *self, const Work *work) {
  Trace *trace = self;
  if (!trace->record) return;
  set_number(trace, "stream", work->stream);
  set_number(trace, "bytes", work->launch ? work->launch->dynamic_shared_bytes : work_bytes(work));
  if (work->launch) {
    Dim3 grid = work->launch->grid, block = work->launch->block;
    set(trace, "kind", json_string("launch"));
    set(trace, "name", json_text(kernel_info(work->launch->kernel)->name));
    set(trace, "grid", json_triple(grid.x, grid.y, grid.z));
    set(trace, "block", json_triple(block.x, block.y, block.z));
  } else if (work->kind == WORK_COPY) {
    set(trace, "kind", json_string("copy"));
    set(trace, "direction", json_string(transfer_names[work_transfer_kind(work)]));
    set(trace, "pinned", json_boolean(work_is_pinned(work)));
    set(trace, "from", place(work->reads.items));
    set(trace, "to", place(work->writes.items));
  }
}

static void stream_created(void *self, StreamId stream, bool non_blocking, Call call) {
  Trace *trace = self;
  (void)non_blocking, (void)call;
  set_number(trace, "stream", stream);
}

static void event_recorded(void *self, EventId event, StreamId stream, Call call) {
  Trace *trace = self;
  (void)call;
  set_number(trace, "stream", stream);
  set_number(trace, "event", event + 1);
}

static void stream_waits(void *self, StreamId stream, EventId event, Call call) {
  Trace *trace = self;
  event_recorded(trace, event, stream, call);
}

static void host_waits(void *self, const HostWait *wait) {
  Trace *trace = self;
  if (wait->kind == WAIT_FOR_STREAM) set_number(trace, "stream", wait->id);
  if (wait->kind == WAIT_FOR_EVENT) set_number(trace, "event", wait->id + 1);
}

static void note_region(void *self, Region *region, Call call) {
  Trace *trace = self;
  (void)call;
  set_number(trace, "bytes", region->size);
}

static void call_failed(void *self, const FailedCall *failure) {
  Trace *trace = self;
  (void)failure;
  if (trace->record) set(trace, "failed", json_true());
}

WorkObserver trace_observer(Trace *trace) {
  return (WorkObserver){.self = trace,
                        .begin_call = begin_call,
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
}
