// The calls on events.
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/resolve.h"

static cudaError_t create(cudaEvent_t *out, unsigned flags) {
  if (!out) return fail_null("new event");
  TRY(check_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess));
  if (flags & cudaEventInterprocess && !(flags & cudaEventDisableTiming))
    return fail(cudaErrorInvalidValue, "cudaEventInterprocess needs cudaEventDisableTiming");
  *out = (cudaEvent_t)event_create(runtime.context, !(flags & cudaEventDisableTiming));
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
  Event *marker = NULL;
  TRY(event_resolve(event, &marker));
  event_destroy(marker);
  return cudaSuccess;
}

// An external record or wait is a node, where a plain one only shapes the graph's edges.
static cudaError_t add_node(cudaGraphNodeType type, cudaEvent_t event, const Stream *stream) {
  if (!capture_includes(stream))
    return fail(cudaErrorIllegalState, "the external flag needs a stream that is being captured");
  capture_add(stream, (NodeOperation){.type = type, .event = event});
  return cudaSuccess;
}

static cudaError_t record(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  TRY(check_flags(flags, cudaEventRecordExternal));
  Event *marker = NULL;
  TRY(event_resolve(event, &marker));
  Stream *resolved = NULL;
  TRY(stream_resolve_for_work(stream, &resolved));
  TRY(check_same_context(marker->context, "event", resolved->context, "the stream"));
  if (flags) return add_node(cudaGraphNodeTypeEventRecord, event, resolved);
  if (capture_includes(resolved))
    capture_mark(resolved, marker);
  else
    event_record(marker, resolved);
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
  Event *marker = NULL;
  TRY(event_resolve(event, &marker));
  Stream *resolved = NULL;
  TRY(stream_resolve_for_work(stream, &resolved));
  if (flags) return add_node(cudaGraphNodeTypeWaitEvent, event, resolved);
  if (capture_holds_event(marker) || (marker->was_recorded && capture_includes(resolved)))
    return capture_wait(resolved, marker);
  if (!capture_includes(resolved)) event_await(marker, resolved);
  return cudaSuccess;
}

static cudaError_t wait_for(cudaEvent_t event, bool only_asks) {
  Event *marker = NULL;
  TRY(event_resolve(event, &marker));
  TRY(capture_forbid_event(marker, true));
  TRY(capture_forbid_unsafe());
  if (!marker->was_recorded) return cudaSuccess;
  return (only_asks ? runtime_query : runtime_wait)(WAIT_FOR_EVENT, marker->handle.id);
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  API_CALL;
  return wait_for(event, false);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  API_CALL;
  return wait_for(event, true);
}

static cudaError_t resolve_timed(cudaEvent_t event, const char *which, Event **marker) {
  cudaError_t code = cudaErrorInvalidResourceHandle;
  TRY(event_resolve(event, marker));
  TRY(capture_forbid_event(*marker, false));
  if (!(*marker)->is_timed)
    return fail(code, "the %s event was created with cudaEventDisableTiming", which);
  if ((*marker)->was_recorded) return cudaSuccess;
  return fail_with((FailedCall){.code = (int)code,
                                .help = "call `cudaEventRecord` before and after the work to time"},
                   "the %s event was never recorded", which);
}

cudaError_t cudaEventElapsedTime(float *ms, cudaEvent_t start, cudaEvent_t end) {
  API_CALL;
  if (!ms) return fail_null("result");
  Event *first = NULL, *second = NULL;
  TRY(resolve_timed(start, "first", &first));
  TRY(resolve_timed(end, "second", &second));
  TRY(check_same_context(first->context, "first event", second->context, "the second"));
  if (!ticket_is_served(event_mark(first)->recorded) ||
      !ticket_is_served(event_mark(second)->recorded))
    return cudaErrorNotReady;
  *ms = event_elapsed_ms(first, second);
  return cudaSuccess;
}
