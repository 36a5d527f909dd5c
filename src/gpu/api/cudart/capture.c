#include "gpu/api/cudart/capture.h"

#define OUTSIDE_HELP                                                                               \
  "move this call before `cudaStreamBeginCapture` or after `cudaStreamEndCapture`"
#define WAIT_HELP                                                                                  \
  "captured work does not run until `cudaGraphLaunch`; wait for it after that, not here"

// What an event stands for when it was last recorded in a capture.
typedef struct CapturePoint {
  uint64_t version; // of the event; the point is stale once that changes
  uint64_t capture; // 0 if it was not
  GraphNodes nodes;
} CapturePoint;

Membership capture_find(const Stream *stream) {
  VEC_FOR_EACH (capture, &runtime.graphs.captures)
    VEC_FOR_EACH (member, &(*capture)->members)
      if (member->stream == stream) return (Membership){*capture, member};
  return (Membership){0};
}

static Capture *find_by_id(uint64_t id) {
  VEC_FOR_EACH (capture, &runtime.graphs.captures)
    if ((*capture)->id == id) return *capture;
  return NULL;
}

Capture *capture_find_implicit(const Stream *stream) {
  VEC_FOR_EACH (capture, &runtime.graphs.captures)
    VEC_FOR_EACH (member, &(*capture)->members)
      if (stream_is_legacy(stream) && member->stream && member->stream->is_blocking)
        return *capture;
  return NULL;
}

bool capture_includes(const Stream *stream) { return capture_find(stream).capture != NULL; }

void capture_add(const Stream *stream, NodeOperation operation) {
  Membership in = capture_find(stream);
  GraphNodes *last = &in.member->last;
  operation.call = runtime.platform->call;
  operation.context = runtime.context;
  GraphNode *node = graph_add(in.capture->graph, last->items, last->count, &operation);
  last->count = 0;
  VEC_PUSH(last, node);
}

// Errors

cudaError_t capture_explain(const Capture *capture, cudaError_t code, const char *reason,
                            const char *help) {
  return fail_with((FailedCall){.code = (int)code,
                                .help = help,
                                .related = capture->began_at,
                                .related_label = "the capture began here"},
                   "%s", reason);
}

cudaError_t capture_fail(Capture *capture, cudaError_t code, const char *reason, const char *help) {
  if (capture->is_spoiled) return fail_quietly(code);
  capture->is_spoiled = true;
  return capture_explain(capture, code, reason, help);
}

cudaError_t capture_spoil(const Stream *stream, cudaError_t error) {
  Capture *capture = capture_find(stream).capture;
  if (capture) capture->is_spoiled = true;
  return error;
}

cudaError_t capture_check_unspoiled(const Capture *capture) {
  if (!capture || !capture->is_spoiled) return cudaSuccess;
  return fail_quietly(cudaErrorStreamCaptureInvalidated);
}

static cudaError_t spoil_by_default_stream(Capture *capture) {
  return capture_fail(
      capture, cudaErrorStreamCaptureImplicit,
      "the default stream would have to wait for a stream that is being captured",
      "give the work to the captured stream, with `<<<grid, block, 0, stream>>>` or an "
      "Async call; or else " OUTSIDE_HELP);
}

cudaError_t capture_admit(const Stream *stream) {
  Capture *implicit = capture_find_implicit(stream);
  return implicit ? spoil_by_default_stream(implicit)
                  : capture_check_unspoiled(capture_find(stream).capture);
}

cudaError_t capture_forbid_in(const Stream *stream, const char *help) {
  Capture *capture = capture_find(stream).capture;
  if (!capture) return cudaSuccess;
  return capture_fail(capture, cudaErrorStreamCaptureUnsupported,
                      "it is not allowed while its stream is being captured",
                      help ? help : OUTSIDE_HELP);
}

cudaError_t capture_forbid_waiting(const Stream *stream) {
  TRY(capture_forbid_in(stream, WAIT_HELP));
  TRY(capture_admit(stream));
  return capture_forbid_unsafe();
}

static bool binds_this_thread(const Capture *capture) {
  if (runtime_thread.capture_mode == cudaStreamCaptureModeRelaxed) return false;
  if (pthread_equal(capture->thread, pthread_self()))
    return capture->mode != cudaStreamCaptureModeRelaxed;
  return runtime_thread.capture_mode == cudaStreamCaptureModeGlobal &&
         capture->mode == cudaStreamCaptureModeGlobal;
}

static cudaError_t forbid(bool in_any_mode, const char *help) {
  cudaError_t error = cudaSuccess;
  VEC_FOR_EACH (each, &runtime.graphs.captures) {
    if (!in_any_mode && !binds_this_thread(*each)) continue;
    bool is_own = pthread_equal((*each)->thread, pthread_self());
    error = capture_fail(*each, cudaErrorStreamCaptureUnsupported,
                         is_own ? "it is not allowed while a stream is being captured"
                                : "it is not allowed while another thread is capturing a stream",
                         is_own || in_any_mode ? help
                                               : "capture with cudaStreamCaptureModeThreadLocal");
  }
  return error;
}

cudaError_t capture_forbid_unsafe(void) {
  return forbid(false, "a graph would not repeat it: " OUTSIDE_HELP);
}

cudaError_t capture_forbid_anywhere(void) { return forbid(true, WAIT_HELP); }

// Events

static cudaError_t fail_ended(void) {
  return fail_with((FailedCall){.code = cudaErrorInvalidValue,
                                .help = "record it before or after `cudaGraphLaunch`; or, for the "
                                        "graph to record it, use `cudaEventRecordWithFlags` with "
                                        "cudaEventRecordExternal"},
                   "the event was last recorded in a capture, where it only ordered nodes");
}

static CapturePoint *point_of(const Event *event) {
  GraphTables *tables = &runtime.graphs;
  while (tables->points.count <= event->handle.id) VEC_PUSH(&tables->points, (CapturePoint){0});
  CapturePoint *point = &tables->points.items[event->handle.id];
  if (point->version != event->version) point->capture = 0;
  point->version = event->version;
  return point;
}

bool capture_holds_event(const Event *event) { return point_of(event)->capture != 0; }

cudaError_t capture_forbid_event(const Event *event, bool spoils) {
  const CapturePoint *point = point_of(event);
  if (!point->capture) return cudaSuccess;
  Capture *capture = find_by_id(point->capture);
  if (!capture) return fail_ended();
  const char *reason = "the event was recorded in a stream that is being captured";
  return spoils ? capture_fail(capture, cudaErrorCapturedEvent, reason, WAIT_HELP)
                : capture_explain(capture, cudaErrorCapturedEvent, reason, WAIT_HELP);
}

void capture_mark(const Stream *stream, const Event *event) {
  CapturePoint *point = point_of(event);
  Membership in = capture_find(stream);
  point->capture = in.capture->id;
  point->nodes.count = 0;
  VEC_FOR_EACH (node, &in.member->last) VEC_PUSH(&point->nodes, *node);
}

cudaError_t capture_wait(const Stream *stream, const Event *event) {
  const CapturePoint *point = point_of(event);
  Membership in = capture_find(stream);
  if (!point->capture)
    return capture_fail(
        in.capture, cudaErrorStreamCaptureIsolation, "the event was recorded outside the capture",
        "record it in a captured stream, wait for it before the capture begins, or pass "
        "cudaEventWaitExternal");
  Capture *capture = find_by_id(point->capture);
  if (!capture) return capture_spoil(stream, fail_ended());
  if (stream_is_legacy(stream)) return spoil_by_default_stream(capture);
  if (in.capture && in.capture != capture)
    return capture_spoil(
        stream, capture_fail(capture, cudaErrorStreamCaptureMerge,
                             "the stream and the event are in different captures",
                             "begin the capture in one stream only; others join it by waiting "
                             "for its events"));
  if (!in.capture) {
    VEC_PUSH(&capture->members, (CapturedStream){.stream = stream});
    in.member = &VEC_LAST(&capture->members);
  }
  nodes_merge(&in.member->last, point->nodes.items, point->nodes.count);
  return capture_check_unspoiled(capture);
}

// Ending

void capture_finish(Capture *capture, bool keeps_graph) {
  capture->graph->is_capturing = false;
  if (capture->owns_graph && !keeps_graph) graph_destroy(capture->graph);
  VEC_FOR_EACH (each, &runtime.graphs.captures)
    if (*each == capture) *each = runtime.graphs.captures.items[--runtime.graphs.captures.count];
  VEC_FOR_EACH (member, &capture->members) VEC_FREE(&member->last);
  VEC_FREE(&capture->members);
  free(capture);
}

void capture_forget(const Stream *stream) {
  Membership in = capture_find(stream);
  if (!in.capture) return;
  in.member->stream = NULL;
  if (in.member == in.capture->members.items) capture_finish(in.capture, false);
}

void captures_reset(void) {
  while (runtime.graphs.captures.count) capture_finish(runtime.graphs.captures.items[0], false);
}
