#include "gpu/api/cudart/event.h"

#include "base/clock.h"
#include "gpu/api/cudart/capture.h"
#include "gpu/observe/profile/profile.h"

typedef struct CUevent_st {
  Handle handle;
  unsigned flags;
  bool is_private, was_recorded;
  CapturePoint captured;
  double recorded_ms; // for --clock host
} Event;

static HandleTable events = {
    .noun = "event", .object_bytes = sizeof(Event), .error = cudaErrorInvalidResourceHandle};

static double host_time_ms(void) { return (double)clock_real_ns() / 1e6; }

static Event *new_event(unsigned flags, bool is_private) {
  Event *event = handle_create(&events);
  *event = (Event){.handle = event->handle, .flags = flags, .is_private = is_private};
  return event;
}

Event *event_create_private(void) { return new_event(cudaEventDisableTiming, true); }

void event_destroy(Event *event) {
  VEC_FREE(&event->captured.nodes);
  handle_destroy(&events, &event->handle);
}

void events_reset(void) {
  FOR_EACH_LIVE (Event, event, &events)
    if (!event->is_private) event_destroy(event);
}

cudaError_t event_check(Event *event) { return handle_check(&events, event); }

static cudaError_t create(cudaEvent_t *out, unsigned flags) {
  if (!out) return fail_null("new event");
  TRY(check_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess));
  if (flags & cudaEventInterprocess && !(flags & cudaEventDisableTiming))
    return fail(cudaErrorInvalidValue, "cudaEventInterprocess needs cudaEventDisableTiming");
  *out = new_event(flags, false);
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  API_CALL;
  return create(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  API_CALL;
  return create(event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  API_CALL;
  TRY(handle_check(&events, event));
  event_destroy(event);
  return cudaSuccess;
}

void event_record(Event *event, Stream *stream) {
  StreamId id = stream_advance(stream);
  NOTIFY(event_recorded, event->handle.id, id, runtime.call);
  event->was_recorded = true;
  event->captured.capture = 0;
  event->recorded_ms = host_time_ms();
}

void event_await(Event *event, Stream *stream) {
  StreamId id = stream_advance(stream);
  if (event->was_recorded) NOTIFY(stream_waits, id, event->handle.id, runtime.call);
}

// An external record or wait is a node, where a plain one only shapes the graph's edges.
static cudaError_t add_node(cudaGraphNodeType type, Event *event, const Stream *stream) {
  if (!capture_includes(stream))
    return fail(cudaErrorIllegalState, "the external flag needs a stream that is being captured");
  capture_add(stream, (Operation){.type = type, .event = event});
  return cudaSuccess;
}

static cudaError_t record(Event *event, cudaStream_t stream, unsigned flags) {
  TRY(check_flags(flags, cudaEventRecordExternal));
  TRY(handle_check(&events, event));
  TRY(stream_resolve_for_work(stream, &stream));
  if (flags) return add_node(cudaGraphNodeTypeEventRecord, event, stream);
  if (capture_includes(stream))
    capture_mark(stream, &event->captured);
  else
    event_record(event, stream);
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  API_CALL;
  return record(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  API_CALL;
  return record(event, stream, flags);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  API_CALL;
  TRY(check_flags(flags, cudaEventWaitExternal));
  TRY(handle_check(&events, event));
  TRY(stream_resolve_for_work(stream, &stream));
  if (flags) return add_node(cudaGraphNodeTypeWaitEvent, event, stream);
  if (event->captured.capture || (event->was_recorded && capture_includes(stream)))
    return capture_wait(stream, &event->captured);
  if (!capture_includes(stream)) event_await(event, stream);
  return cudaSuccess;
}

static cudaError_t wait_for(const Event *event) {
  TRY(handle_check(&events, event));
  TRY(capture_forbid_point(&event->captured, true));
  TRY(capture_forbid_unsafe());
  return event->was_recorded ? runtime_wait(WAIT_FOR_EVENT, event->handle.id) : cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  API_CALL;
  return wait_for(event);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  API_CALL;
  return wait_for(event);
}

static cudaError_t check_timed(const Event *event, const char *which) {
  TRY(handle_check(&events, event));
  TRY(capture_forbid_point(&event->captured, false));
  if (event->flags & cudaEventDisableTiming)
    return fail(events.error, "the %s event was created with cudaEventDisableTiming", which);
  if (event->was_recorded) return cudaSuccess;
  return fail_with((FailedCall){.code = (int)events.error,
                                .help = "call `cudaEventRecord` before and after the work to time"},
                   "the %s event was never recorded", which);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end) {
  API_CALL;
  if (!ms) return fail_null("result");
  TRY(check_timed(start, "first"));
  TRY(check_timed(end, "second"));
  NOTIFY(event_timed, end->handle.id, runtime.call);
  if (!profile_elapsed_ms(start->handle.id, end->handle.id, ms))
    *ms = (float)(end->recorded_ms - start->recorded_ms);
  return cudaSuccess;
}
