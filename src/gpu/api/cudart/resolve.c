#include "gpu/api/cudart/resolve.h"

#include "gpu/api/cudart/capture.h"

// A thread's own, by the number of their context; NULL until one is needed.
typedef VEC(Stream *) ThreadStreams;

static void destroy_at_thread_exit(void *value) {
  API_QUERY;
  ThreadStreams *streams = value;
  VEC_FOR_EACH (stream, streams) {
    if (!*stream) continue;
    capture_forget(*stream);
    stream_destroy(*stream);
  }
  VEC_FREE(streams);
  free(streams);
}

static Stream *thread_stream(void) {
  if (!runtime.has_stream_key)
    runtime.has_stream_key = pthread_key_create(&runtime.stream_key, destroy_at_thread_exit) == 0;
  ThreadStreams *streams = pthread_getspecific(runtime.stream_key);
  if (!streams) pthread_setspecific(runtime.stream_key, streams = alloc_zeroed(1, sizeof *streams));
  while (streams->count <= runtime.context->number) VEC_PUSH(streams, NULL);
  Stream **stream = &streams->items[runtime.context->number];
  if (!*stream) {
    *stream = stream_create(runtime.context, true);
    (*stream)->is_implicit = true;
  }
  return *stream;
}

cudaError_t stream_resolve(cudaStream_t handle, Stream **stream) {
  if (!handle) handle = runtime.per_thread_streams ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy || handle == cudaStreamPerThread) TRY(check_current_context());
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
