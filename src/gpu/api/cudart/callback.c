#include "gpu/api/cudart/callback.h"

#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/resolve.h"

static void enter_callback(void) {
  output_flush(&runtime.platform->output);
  runtime.in_callback = true;
}

cudaError_t callback_submit(Stream *stream, cudaHostNodeParams function) {
  Work work = {.kind = WORK_CALLBACK};
  if (capture_includes(stream)) {
    capture_add(stream, (NodeOperation){.type = cudaGraphNodeTypeHost, .host = function});
  } else if (stream_begin_work(stream, &work)) {
    enter_callback();
    function.fn(function.userData);
    runtime.in_callback = false;
    stream_end_work(stream, &work);
  }
  return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags) {
  API_CALL;
  TRY(check_flags(flags, 0));
  if (!callback) return fail_null("function");
  Stream *resolved = NULL;
  TRY(stream_resolve_for_work(stream, &resolved));
  TRY(capture_forbid_in(resolved, "use `cudaLaunchHostFunc`, which becomes a node of the graph"));
  // This older kind of callback runs even after a kernel failed, and is told so.
  Work work = {.kind = WORK_CALLBACK};
  bool is_work = stream_begin_work(resolved, &work);
  enter_callback();
  callback(stream, runtime_sticky_error(), userData);
  runtime.in_callback = false;
  if (is_work) stream_end_work(resolved, &work);
  return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData) {
  API_CALL;
  if (!fn) return fail_null("function");
  Stream *resolved = NULL;
  TRY(stream_resolve_for_work(stream, &resolved));
  return callback_submit(resolved, (cudaHostNodeParams){fn, userData});
}
