#include "gpu/api/cudart/resolve.h"

#include "gpu/api/cudart/capture.h"

static void destroy_at_thread_exit(void *stream) {
  API_QUERY;
  capture_forget(stream);
  stream_destroy(stream);
}

static Stream *thread_stream(void) {
  if (!runtime.has_stream_key)
    runtime.has_stream_key = pthread_key_create(&runtime.stream_key, destroy_at_thread_exit) == 0;
  Stream *stream = pthread_getspecific(runtime.stream_key);
  if (!stream) {
    stream = stream_create(runtime.context, true);
    stream->is_implicit = true;
    pthread_setspecific(runtime.stream_key, stream);
  }
  return stream;
}

cudaError_t stream_resolve(cudaStream_t handle, Stream **stream) {
  if (!handle) handle = runtime.per_thread_streams ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy)
    *stream = stream_legacy(runtime.context);
  else if (handle == cudaStreamPerThread)
    *stream = thread_stream();
  else
    *stream = (Stream *)handle;
  return check_handle(&runtime.platform->streams, *stream, cudaErrorInvalidResourceHandle);
}

cudaError_t stream_resolve_for_work(cudaStream_t handle, Stream **stream) {
  TRY(stream_resolve(handle, stream));
  return capture_admit(*stream);
}

cudaError_t event_resolve(cudaEvent_t handle, Event **event) {
  *event = (Event *)handle;
  return check_handle(&runtime.platform->events, handle, cudaErrorInvalidResourceHandle);
}
