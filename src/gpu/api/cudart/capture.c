#include "gpu/api/cudart/capture.h"

#include <pthread.h>

#define OUTSIDE_HELP                                                                               \
  "move this call before `cudaStreamBeginCapture` or after `cudaStreamEndCapture`"
#define WAIT_HELP                                                                                  \
  "captured work does not run until `cudaGraphLaunch`; wait for it after that, not here"

typedef struct {
  const Stream *stream; // NULL once it is destroyed
  Nodes last;           // what its next node will depend on
} Member;

typedef struct {
  uint64_t id;
  Graph *graph;
  bool owns_graph, is_spoiled;
  cudaStreamCaptureMode mode;
  pthread_t thread;
  const void *began_at;
  VEC(Member) members; // the first began it
} Capture;

static VEC(Capture *) captures;
static _Thread_local cudaStreamCaptureMode thread_mode;

typedef struct {
  Capture *capture; // NULL if the stream is in none
  Member *member;
} Membership;

static Membership find(const Stream *stream) {
  VEC_FOR_EACH (capture, &captures)
    VEC_FOR_EACH (member, &(*capture)->members)
      if (member->stream == stream) return (Membership){*capture, member};
  return (Membership){0};
}

static Capture *find_by_id(uint64_t id) {
  VEC_FOR_EACH (capture, &captures)
    if ((*capture)->id == id) return *capture;
  return NULL;
}

// A capture with a stream that the legacy stream would have to wait for, if this is that one.
static Capture *find_implicit(const Stream *stream) {
  VEC_FOR_EACH (capture, &captures)
    VEC_FOR_EACH (member, &(*capture)->members)
      if (stream_is_legacy(stream) && member->stream && stream_is_blocking(member->stream))
        return *capture;
  return NULL;
}

bool capture_includes(const Stream *stream) { return find(stream).capture != NULL; }

void capture_add(const Stream *stream, Operation operation) {
  Membership in = find(stream);
  Nodes *last = &in.member->last;
  operation.call = runtime.call;
  Node *node = graph_add(in.capture->graph, last->items, last->count, &operation);
  last->count = 0;
  VEC_PUSH(last, node);
}

// Errors

static cudaError_t explain(const Capture *capture, cudaError_t code, const char *reason,
                           const char *help) {
  return fail_with((FailedCall){.code = (int)code,
                                .help = help,
                                .related = capture->began_at,
                                .related_label = "the capture began here"},
                   "%s", reason);
}

// Only the first mistake in a capture is explained, since the others may follow from it.
static cudaError_t spoil(Capture *capture, cudaError_t code, const char *reason, const char *help) {
  if (capture->is_spoiled) return fail_quietly(code);
  capture->is_spoiled = true;
  return explain(capture, code, reason, help);
}

cudaError_t capture_spoil(const Stream *stream, cudaError_t error) {
  Capture *capture = find(stream).capture;
  if (capture) capture->is_spoiled = true;
  return error;
}

static cudaError_t check_unspoiled(const Capture *capture) {
  if (!capture || !capture->is_spoiled) return cudaSuccess;
  return fail_quietly(cudaErrorStreamCaptureInvalidated);
}

static cudaError_t spoil_by_default_stream(Capture *capture) {
  return spoil(capture, cudaErrorStreamCaptureImplicit,
               "the default stream would have to wait for a stream that is being captured",
               "give the work to the captured stream, with `<<<grid, block, 0, stream>>>` or an "
               "Async call; or else " OUTSIDE_HELP);
}

cudaError_t capture_admit(const Stream *stream) {
  Capture *implicit = find_implicit(stream);
  return implicit ? spoil_by_default_stream(implicit) : check_unspoiled(find(stream).capture);
}

cudaError_t capture_forbid_in(const Stream *stream, const char *help) {
  Capture *capture = find(stream).capture;
  if (!capture) return cudaSuccess;
  return spoil(capture, cudaErrorStreamCaptureUnsupported,
               "it is not allowed while its stream is being captured", help ? help : OUTSIDE_HELP);
}

cudaError_t capture_forbid_waiting(const Stream *stream) {
  TRY(capture_forbid_in(stream, WAIT_HELP));
  TRY(capture_admit(stream));
  return capture_forbid_unsafe();
}

static bool binds_this_thread(const Capture *capture) {
  if (thread_mode == cudaStreamCaptureModeRelaxed) return false;
  if (pthread_equal(capture->thread, pthread_self()))
    return capture->mode != cudaStreamCaptureModeRelaxed;
  return thread_mode == cudaStreamCaptureModeGlobal && capture->mode == cudaStreamCaptureModeGlobal;
}

static cudaError_t forbid(bool in_any_mode, const char *help) {
  cudaError_t error = cudaSuccess;
  VEC_FOR_EACH (each, &captures) {
    if (!in_any_mode && !binds_this_thread(*each)) continue;
    bool is_own = pthread_equal((*each)->thread, pthread_self());
    error = spoil(*each, cudaErrorStreamCaptureUnsupported,
                  is_own ? "it is not allowed while a stream is being captured"
                         : "it is not allowed while another thread is capturing a stream",
                  is_own || in_any_mode ? help : "capture with cudaStreamCaptureModeThreadLocal");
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

cudaError_t capture_forbid_point(const CapturePoint *point, bool spoils) {
  if (!point->capture) return cudaSuccess;
  Capture *capture = find_by_id(point->capture);
  if (!capture) return fail_ended();
  const char *reason = "the event was recorded in a stream that is being captured";
  return spoils ? spoil(capture, cudaErrorCapturedEvent, reason, WAIT_HELP)
                : explain(capture, cudaErrorCapturedEvent, reason, WAIT_HELP);
}

void capture_mark(const Stream *stream, CapturePoint *point) {
  Membership in = find(stream);
  point->capture = in.capture->id;
  point->nodes.count = 0;
  VEC_FOR_EACH (node, &in.member->last) VEC_PUSH(&point->nodes, *node);
}

cudaError_t capture_wait(const Stream *stream, const CapturePoint *point) {
  Membership in = find(stream);
  if (!point->capture)
    return spoil(in.capture, cudaErrorStreamCaptureIsolation,
                 "the event was recorded outside the capture",
                 "record it in a captured stream, wait for it before the capture begins, or pass "
                 "cudaEventWaitExternal");
  Capture *capture = find_by_id(point->capture);
  if (!capture) return capture_spoil(stream, fail_ended());
  if (stream_is_legacy(stream)) return spoil_by_default_stream(capture);
  if (in.capture && in.capture != capture)
    return capture_spoil(stream,
                         spoil(capture, cudaErrorStreamCaptureMerge,
                               "the stream and the event are in different captures",
                               "begin the capture in one stream only; others join it by waiting "
                               "for its events"));
  if (!in.capture) {
    VEC_PUSH(&capture->members, (Member){.stream = stream});
    in.member = &VEC_LAST(&capture->members);
  }
  nodes_merge(&in.member->last, point->nodes.items, point->nodes.count);
  return check_unspoiled(capture);
}

// Beginning and ending

static void finish(Capture *capture, bool keeps_graph) {
  capture->graph->is_capturing = false;
  if (capture->owns_graph && !keeps_graph) graph_destroy(capture->graph);
  VEC_FOR_EACH (each, &captures)
    if (*each == capture) *each = captures.items[--captures.count];
  VEC_FOR_EACH (member, &capture->members) VEC_FREE(&member->last);
  VEC_FREE(&capture->members);
  free(capture);
}

void capture_forget(const Stream *stream) {
  Membership in = find(stream);
  if (!in.capture) return;
  in.member->stream = NULL;
  if (in.member == in.capture->members.items) finish(in.capture, false);
}

void captures_reset(void) {
  while (captures.count) finish(captures.items[0], false);
}

static cudaError_t check_mode(cudaStreamCaptureMode mode) {
  if ((unsigned)mode <= cudaStreamCaptureModeRelaxed) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "there is no mode %d", (int)mode);
}

// `graph` is NULL for a new one.
static cudaError_t begin(cudaStream_t stream, cudaStreamCaptureMode mode, Graph *graph,
                         Node *const *dependencies, size_t count) {
  static uint64_t last_id;
  TRY(check_mode(mode));
  TRY(stream_resolve(stream, &stream));
  if (stream_is_legacy(stream))
    return fail_with((FailedCall){.code = cudaErrorStreamCaptureUnsupported,
                                  .help = "capture a stream from `cudaStreamCreate`"},
                     "the default stream cannot be captured");
  if (capture_includes(stream))
    return explain(find(stream).capture, cudaErrorIllegalState,
                   "the stream is being captured already", "call `cudaStreamEndCapture` first");
  Capture *capture = alloc_zeroed(1, sizeof *capture);
  *capture = (Capture){.id = ++last_id,
                       .graph = graph ? graph : graph_create(),
                       .owns_graph = !graph,
                       .mode = mode,
                       .thread = pthread_self(),
                       .began_at = runtime.call.caller};
  capture->graph->is_capturing = true;
  VEC_PUSH(&capture->members, (Member){.stream = stream});
  nodes_merge(&capture->members.items[0].last, dependencies, count);
  VEC_PUSH(&captures, capture);
  return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  API_CALL;
  return begin(stream, mode, NULL, NULL, 0);
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *dependencies,
                                          const cudaGraphEdgeData *edgeData, size_t count,
                                          cudaStreamCaptureMode mode) {
  API_CALL;
  TRY(graph_check_nodes(graph, dependencies, count));
  graph_check_edge_data(edgeData, count);
  if (graph->is_capturing || graph->is_child)
    return fail(cudaErrorIllegalState, "the graph %s",
                graph->is_child ? "is the child of a node" : "is in another capture");
  return begin(stream, mode, graph, dependencies, count);
}

static cudaError_t check_joined(const Capture *capture) {
  Nodes joined = {0};
  const Node *loose = NULL;
  graph_sort(capture->graph, &capture->members.items[0].last, &joined);
  VEC_FOR_EACH (member, &capture->members)
    VEC_FOR_EACH (node, &member->last)
      if (!loose && !nodes_contain(&joined, *node)) loose = *node;
  VEC_FREE(&joined);
  if (!loose) return cudaSuccess;
  return fail_with((FailedCall){.code = cudaErrorStreamCaptureUnjoined,
                                .help = "record an event in that stream after its work, and have "
                                        "the first stream wait for it before the capture ends",
                                .related = loose->operation.call.caller,
                                .related_label = "the first stream does not wait for this"},
                   "a stream that joined the capture has work that nothing waits for");
}

static cudaError_t check_ending(const Capture *capture) {
  if (capture->mode != cudaStreamCaptureModeRelaxed &&
      !pthread_equal(capture->thread, pthread_self()))
    return explain(capture, cudaErrorStreamCaptureWrongThread, "another thread began the capture",
                   "end it in that thread, or use cudaStreamCaptureModeRelaxed");
  TRY(check_unspoiled(capture));
  return check_joined(capture);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  API_CALL;
  TRY(stream_resolve(stream, &stream));
  Membership in = find(stream);
  if (!in.capture) return fail(cudaErrorIllegalState, "the stream is not being captured");
  if (in.member != in.capture->members.items)
    return spoil(in.capture, cudaErrorStreamCaptureUnmatched, "the capture began in another stream",
                 "end it in the stream that began it");
  cudaError_t error = check_ending(in.capture);
  if (graph) *graph = error ? NULL : in.capture->graph;
  finish(in.capture, graph && !error);
  return error;
}

// Queries and changes on the way

static cudaError_t query(cudaStream_t stream, cudaStreamCaptureStatus *status, Membership *in) {
  if (!status) return fail_null("status");
  TRY(stream_resolve(stream, &stream));
  // Libraries ask this to learn whether they may use the stream, so it is no finding.
  if (find_implicit(stream)) return fail_quietly(cudaErrorStreamCaptureImplicit);
  *in = find(stream);
  *status = !in->capture              ? cudaStreamCaptureStatusNone
            : in->capture->is_spoiled ? cudaStreamCaptureStatusInvalidated
                                      : cudaStreamCaptureStatusActive;
  return cudaSuccess;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  API_CALL;
  return query(stream, status, &(Membership){0});
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **dependencies,
                                     const cudaGraphEdgeData **edgeData, size_t *count) {
  API_CALL;
  static _Thread_local VEC(cudaGraphEdgeData) ordinary_edges;
  Membership in = {0};
  TRY(query(stream, status, &in));
  if (!in.capture || in.capture->is_spoiled) return cudaSuccess;
  const Nodes *last = &in.member->last;
  while (edgeData && ordinary_edges.count < last->count)
    VEC_PUSH(&ordinary_edges, (cudaGraphEdgeData){0});
  if (id) *id = in.capture->id;
  if (graph) *graph = in.capture->graph;
  if (dependencies) *dependencies = last->items;
  if (edgeData) *edgeData = ordinary_edges.items;
  if (count) *count = last->count;
  return cudaSuccess;
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                const cudaGraphEdgeData *edgeData, size_t count,
                                                unsigned flags) {
  API_CALL;
  TRY(check_flags(flags, cudaStreamSetCaptureDependencies));
  TRY(stream_resolve_for_work(stream, &stream));
  Membership in = find(stream);
  if (!in.capture) return fail(cudaErrorIllegalState, "the stream is not being captured");
  TRY(graph_check_nodes(in.capture->graph, dependencies, count));
  graph_check_edge_data(edgeData, count);
  if (flags == cudaStreamSetCaptureDependencies) in.member->last.count = 0;
  nodes_merge(&in.member->last, dependencies, count);
  return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  API_CALL;
  if (!mode) return fail_null("mode");
  TRY(check_mode(*mode));
  cudaStreamCaptureMode earlier = thread_mode;
  thread_mode = *mode;
  *mode = earlier;
  return cudaSuccess;
}
