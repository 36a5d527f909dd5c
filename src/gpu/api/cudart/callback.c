#include "gpu/api/cudart/callback.h"

#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/resolve.h"
#include "gpu/context/callback.h"

static void call_function(const Callback *callback, LaunchStatus fault) {
  (void)fault;
  runtime_thread.in_callback = true;
  ((cudaHostFn_t)callback->function)(callback->data);
  runtime_thread.in_callback = false;
}

static void call_with_status(const Callback *callback, LaunchStatus fault) {
  runtime_thread.in_callback = true;
  ((cudaStreamCallback_t)callback->function)(callback->handle, runtime_error_of(fault),
                                             callback->data);
  runtime_thread.in_callback = false;
}

cudaError_t callback_submit(Stream *stream, cudaHostNodeParams function) {
  if (capture_includes(stream))
    capture_add(stream, (NodeOperation){.type = cudaGraphNodeTypeHost, .host = function});
  else
    stream_callback(
        stream, (Callback){call_function, (void (*)(void))function.fn, .data = function.userData});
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
  stream_callback(resolved,
                  (Callback){call_with_status, (void (*)(void))callback, userData, stream, true});
  return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData) {
  API_CALL;
  if (!fn) return fail_null("function");
  Stream *resolved = NULL;
  TRY(stream_resolve_for_work(stream, &resolved));
  return callback_submit(resolved, (cudaHostNodeParams){fn, userData});
}
