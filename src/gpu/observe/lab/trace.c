#include "gpu/observe/lab/trace.h"

#include <stdio.h>

#include "channel/channel.h"

enum { MAX_RECORDS_PER_MARK = 10000 };

struct Trace {
  char mark[64];
  unsigned record_count;
  uint64_t stored_bytes;
  bool is_recording;
  TracedCall call; // the one in progress, if it is being recorded
};

Trace *trace_create(void) { return alloc_zeroed(1, sizeof(Trace)); }

void trace_mark(Trace *trace, const char *label) {
  snprintf(trace->mark, sizeof trace->mark, "%s", label ? label : "");
  trace->record_count = 0;
  if (*trace->mark) trace->stored_bytes = 0;
  trace->is_recording = false;
}

uint64_t trace_stored_bytes(Trace *trace) { return trace->stored_bytes; }

void trace_add_launch(Trace *trace, const LaunchRecord *launch) {
  if (!trace->is_recording) return;
  TracedCall *call = &trace->call;
  call->kind = TRACED_LAUNCH;
  call->name = launch->kernel;
  memcpy(call->grid, launch->grid, sizeof call->grid);
  memcpy(call->block, launch->block, sizeof call->block);
  call->counters = launch->counters;
}

static void begin_call(void *self, Call call) {
  Trace *trace = self;
  trace->is_recording = *trace->mark && trace->record_count++ < MAX_RECORDS_PER_MARK;
  if (trace->is_recording) trace->call = (TracedCall){.mark = trace->mark, .name = call.name};
}

static void end_call(void *self, Call call) {
  (void)call;
  Trace *trace = self;
  if (!trace->is_recording) return;
  trace->stored_bytes += trace->call.counters.global_store_bytes;
  channel_send(&(Record){RECORD_TRACED_CALL, .call = trace->call});
  trace->is_recording = false;
}

// Each node of a graph gets a record, as if it had been issued by itself.
static void begin_work(void *self, const Work *work) {
  Trace *trace = self;
  if (!trace->is_recording || !work->graph.serial) return;
  end_call(trace, work->call);
  begin_call(trace, work->call);
}

static TracedCall *call_of(void *self) { return &((Trace *)self)->call; }

static void end_work(void *self, const Work *work) {
  TracedCall *call = call_of(self);
  call->stream = work->stream;
  call->bytes = work->launch ? work->launch->dynamic_shared_bytes : work_bytes(work);
  if (work->kind != WORK_COPY) return;
  call->kind = TRACED_COPY;
  call->direction = work_transfer_kind(work);
  call->is_pinned = work_is_pinned(work);
  call->from = (TracedEnd){work->reads.items->address, work->reads.items->row_pitch};
  call->to = (TracedEnd){work->writes.items->address, work->writes.items->row_pitch};
}

static void stream_created(void *self, StreamId stream, bool non_blocking, Call call) {
  (void)non_blocking, (void)call;
  call_of(self)->stream = stream;
}

static void note_event(void *self, EventId event, StreamId stream, Call call) {
  (void)call;
  call_of(self)->stream = stream;
  call_of(self)->event = event + 1;
}

static void stream_waits(void *self, StreamId stream, EventId event, Call call) {
  note_event(self, event, stream, call);
}

static void host_waits(void *self, const HostWait *wait) {
  if (wait->kind == WAIT_FOR_STREAM || wait->kind == WAIT_FOR_STAGING)
    call_of(self)->stream = wait->id;
  if (wait->kind == WAIT_FOR_EVENT) call_of(self)->event = wait->id + 1;
}

static void note_region(void *self, Region *region, Call call) {
  (void)call;
  call_of(self)->bytes = region->size;
}

WorkObserver trace_observer(Trace *trace) {
  return (WorkObserver){.self = trace,
                        .begin_call = begin_call,
                        .end_call = end_call,
                        .begin_work = begin_work,
                        .end_work = end_work,
                        .stream_created = stream_created,
                        .event_recorded = note_event,
                        .stream_waits = stream_waits,
                        .host_waits = host_waits,
                        .allocated = note_region,
                        .freeing = note_region};
}
