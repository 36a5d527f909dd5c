// The calls that begin and end a capture, and that ask about it or change it on the way.
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/resolve.h"

static cudaError_t check_mode(cudaStreamCaptureMode mode) {
  if ((unsigned)mode <= cudaStreamCaptureModeRelaxed) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "there is no mode %d", (int)mode);
}

// `graph` is NULL for a new one.
static cudaError_t begin(cudaStream_t stream, cudaStreamCaptureMode mode, CudaGraph *graph,
                         GraphNode *const *dependencies, size_t count) {
  TRY(check_mode(mode));
  Stream *resolved = NULL;
  TRY(stream_resolve(stream, &resolved));
  if (stream_is_legacy(resolved))
    return fail_with((FailedCall){.code = cudaErrorStreamCaptureUnsupported,
                                  .help = "capture a stream from `cudaStreamCreate`"},
                     "the default stream cannot be captured");
  if (capture_includes(resolved))
    return capture_explain(capture_find(resolved).capture, cudaErrorIllegalState,
                           "the stream is being captured already",
                           "call `cudaStreamEndCapture` first");
  Capture *capture = alloc_zeroed(1, sizeof *capture);
  *capture = (Capture){.id = ++runtime.graphs.last_capture,
                       .graph = graph ? graph : graph_create(),
                       .owns_graph = !graph,
                       .mode = mode,
                       .thread = pthread_self(),
                       .began_at = runtime.platform->call.caller};
  capture->graph->is_capturing = true;
  VEC_PUSH(&capture->members, (CapturedStream){.stream = resolved});
  nodes_merge(&capture->members.items[0].last, dependencies, count);
  VEC_PUSH(&runtime.graphs.captures, capture);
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
  TRY(graph_check_edge_data(edgeData, count));
  if (graph->is_capturing || (graph->is_child && !graph->is_body))
    return fail(cudaErrorIllegalState, "the graph %s",
                graph->is_capturing ? "is in another capture" : "is the child of a node");
  return begin(stream, mode, graph, dependencies, count);
}

static cudaError_t check_joined(const Capture *capture) {
  GraphNodes joined = {0};
  const GraphNode *loose = NULL;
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
    return capture_explain(capture, cudaErrorStreamCaptureWrongThread,
                           "another thread began the capture",
                           "end it in that thread, or use cudaStreamCaptureModeRelaxed");
  TRY(capture_check_unspoiled(capture));
  return check_joined(capture);
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  API_CALL;
  Stream *resolved = NULL;
  TRY(stream_resolve(stream, &resolved));
  Membership in = capture_find(resolved);
  if (!in.capture) return fail(cudaErrorIllegalState, "the stream is not being captured");
  if (in.member != in.capture->members.items)
    return capture_fail(in.capture, cudaErrorStreamCaptureUnmatched,
                        "the capture began in another stream",
                        "end it in the stream that began it");
  cudaError_t error = check_ending(in.capture);
  if (graph) *graph = error ? NULL : in.capture->graph;
  capture_finish(in.capture, graph && !error);
  return error;
}

// Queries and changes on the way

static cudaError_t query(cudaStream_t stream, cudaStreamCaptureStatus *status, Membership *in) {
  if (!status) return fail_null("status");
  Stream *resolved = NULL;
  TRY(stream_resolve(stream, &resolved));
  // Libraries ask this to learn whether they may use the stream, so it is no finding.
  if (capture_find_implicit(resolved)) return fail_quietly(cudaErrorStreamCaptureImplicit);
  *in = capture_find(resolved);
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
  Membership in = {0};
  TRY(query(stream, status, &in));
  if (!in.capture || in.capture->is_spoiled) return cudaSuccess;
  const GraphNodes *last = &in.member->last;
  while (edgeData && runtime_thread.ordinary_edges.count < last->count)
    VEC_PUSH(&runtime_thread.ordinary_edges, (cudaGraphEdgeData){0});
  if (id) *id = in.capture->id;
  if (graph) *graph = in.capture->graph;
  if (dependencies) *dependencies = last->items;
  if (edgeData) *edgeData = runtime_thread.ordinary_edges.items;
  if (count) *count = last->count;
  return cudaSuccess;
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *dependencies,
                                                const cudaGraphEdgeData *edgeData, size_t count,
                                                unsigned flags) {
  API_CALL;
  TRY(check_flags(flags, cudaStreamSetCaptureDependencies));
  Stream *resolved = NULL;
  TRY(stream_resolve_for_work(stream, &resolved));
  Membership in = capture_find(resolved);
  if (!in.capture) return fail(cudaErrorIllegalState, "the stream is not being captured");
  TRY(graph_check_nodes(in.capture->graph, dependencies, count));
  TRY(graph_check_edge_data(edgeData, count));
  if (flags == cudaStreamSetCaptureDependencies) in.member->last.count = 0;
  nodes_merge(&in.member->last, dependencies, count);
  return cudaSuccess;
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  API_CALL;
  if (!mode) return fail_null("mode");
  TRY(check_mode(*mode));
  cudaStreamCaptureMode earlier = runtime_thread.capture_mode;
  runtime_thread.capture_mode = *mode;
  *mode = earlier;
  return cudaSuccess;
}
