#include "gpu/api/cudart/stream.h"

#include <pthread.h>

#include "base/vec.h"
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/output.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

struct CUstream_st {
  Handle handle;
  bool is_implicit; // the legacy stream, a thread's own, or a branch
  bool is_ahead_of_legacy;
  unsigned flags;
  int priority;
  uint64_t serial, legacy_steps_seen;
  cudaAccessPolicyWindow window;
  cudaSynchronizationPolicy policy;
  VEC(Stream *) branches; // they stay when the object is used again
};

static HandleTable streams = {
    .noun = "stream", .object_bytes = sizeof(Stream), .error = cudaErrorInvalidResourceHandle};
static uint64_t created_count, legacy_steps;
// The blocking streams that took a step since the legacy stream last did.
static VEC(Stream *) ahead_of_legacy;

static Stream *new_stream(unsigned flags, int priority) {
  Stream *stream = handle_create(&streams);
  *stream = (Stream){.handle = stream->handle,
                     .is_ahead_of_legacy = stream->is_ahead_of_legacy,
                     .branches = stream->branches,
                     .flags = flags,
                     .priority = priority,
                     .serial = ++created_count,
                     .policy = cudaSyncPolicyAuto};
  return stream;
}

static Stream *legacy_stream(void) {
  if (!streams.objects.count) new_stream(cudaStreamDefault, 0)->is_implicit = true;
  return (Stream *)streams.objects.items[0];
}

static Stream *create(unsigned flags, int priority) {
  legacy_stream(); // it must be number 0
  Stream *stream = new_stream(flags, priority);
  NOTIFY(stream_created, stream->handle.id, flags & cudaStreamNonBlocking, runtime.call);
  return stream;
}

static void destroy_at_thread_exit(void *stream) {
  API_QUERY;
  capture_forget(stream);
  handle_destroy(&streams, stream);
}

static Stream *thread_stream(void) {
  static pthread_key_t key;
  static bool has_key;
  if (!has_key) has_key = pthread_key_create(&key, destroy_at_thread_exit) == 0;
  Stream *stream = pthread_getspecific(key);
  if (!stream) {
    stream = create(cudaStreamDefault, 0);
    stream->is_implicit = true;
    pthread_setspecific(key, stream);
  }
  return stream;
}

cudaError_t stream_resolve(cudaStream_t handle, Stream **stream) {
  if (!handle) handle = runtime.per_thread_streams ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamLegacy)
    *stream = legacy_stream();
  else if (handle == cudaStreamPerThread)
    *stream = thread_stream();
  else
    *stream = handle;
  return handle_check(&streams, *stream);
}

cudaError_t stream_resolve_for_work(cudaStream_t handle, Stream **stream) {
  TRY(stream_resolve(handle, stream));
  return capture_admit(*stream);
}

bool stream_is_legacy(const Stream *stream) { return stream->handle.id == 0; }

bool stream_is_blocking(const Stream *stream) { return !(stream->flags & cudaStreamNonBlocking); }

Stream *stream_branch(Stream *stream, unsigned index) {
  while (stream->branches.count <= index) {
    Stream *branch = create(cudaStreamNonBlocking, 0);
    branch->is_implicit = true;
    VEC_PUSH(&stream->branches, branch);
  }
  return stream->branches.items[index];
}

// The legacy stream waits for every blocking stream, and every blocking stream for it.
StreamId stream_advance(Stream *stream) {
  StreamId id = stream->handle.id;
  if (id == 0) {
    VEC_FOR_EACH (other, &ahead_of_legacy) {
      NOTIFY(stream_follows, id, (*other)->handle.id);
      (*other)->is_ahead_of_legacy = false;
    }
    ahead_of_legacy.count = 0;
    legacy_steps++;
  } else if (stream_is_blocking(stream)) {
    if (stream->legacy_steps_seen != legacy_steps) NOTIFY(stream_follows, id, 0);
    stream->legacy_steps_seen = legacy_steps;
    if (!stream->is_ahead_of_legacy) VEC_PUSH(&ahead_of_legacy, stream);
    stream->is_ahead_of_legacy = true;
  }
  return id;
}

bool stream_submit(Stream *stream, Work *work, void (*run)(Work *work)) {
  if (runtime.sticky_error) return false;
  work->stream = stream_advance(stream);
  work->call = runtime.call;
  work->graph = runtime.graph;
  NOTIFY(begin_work, work);
  if (run) run(work);
  NOTIFY(end_work, work);
  return true;
}

void streams_reset(void) {
  FOR_EACH_LIVE (Stream, stream, &streams)
    if (!stream->is_implicit) handle_destroy(&streams, &stream->handle);
}

static int clamp_priority(int priority) {
  if (priority > LEAST_PRIORITY) return LEAST_PRIORITY;
  return priority < GREATEST_PRIORITY ? GREATEST_PRIORITY : priority;
}

static cudaError_t create_for_program(cudaStream_t *out, unsigned flags, int priority) {
  if (!out) return fail_null("new stream");
  TRY(check_flags(flags, cudaStreamNonBlocking));
  *out = create(flags, clamp_priority(priority));
  return cudaSuccess;
}

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  API_CALL;
  return create_for_program(stream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  API_CALL;
  return create_for_program(stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  API_CALL;
  return create_for_program(stream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  API_CALL;
  TRY(stream_resolve(stream, &stream));
  if (stream->is_implicit)
    return fail(cudaErrorInvalidResourceHandle, "a default stream cannot be destroyed");
  capture_forget(stream);
  handle_destroy(&streams, &stream->handle);
  return cudaSuccess;
}

// On a card, waiting for the legacy stream waits for the blocking ones too, but not the reverse.
static cudaError_t wait_for(cudaStream_t stream) {
  TRY(stream_resolve(stream, &stream));
  TRY(capture_forbid_waiting(stream));
  if (stream_is_legacy(stream)) stream_advance(stream);
  return runtime_wait(WAIT_FOR_STREAM, stream->handle.id);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  API_CALL;
  return wait_for(stream);
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  API_CALL;
  return wait_for(stream);
}

static cudaError_t resolve_for_query(cudaStream_t *stream, const void *result) {
  return result ? stream_resolve(*stream, stream) : fail_null("result");
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  API_CALL;
  TRY(resolve_for_query(&stream, flags));
  TRY(capture_forbid_in(stream, NULL));
  *flags = stream->flags;
  return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  API_CALL;
  TRY(resolve_for_query(&stream, priority));
  *priority = stream->priority;
  return cudaSuccess;
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
  API_CALL;
  TRY(resolve_for_query(&stream, id));
  *id = stream->serial;
  return cudaSuccess;
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
  API_CALL;
  TRY(resolve_for_query(&stream, device));
  *device = 0;
  return cudaSuccess;
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  API_CALL;
  TRY(stream_resolve(to, &to));
  TRY(stream_resolve(from, &from));
  to->window = from->window;
  to->policy = from->policy;
  to->priority = from->priority;
  return cudaSuccess;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attr,
                                   const cudaStreamAttrValue *value) {
  API_CALL;
  TRY(resolve_for_query(&stream, value));
  switch (attr) {
  case cudaStreamAttributeAccessPolicyWindow: stream->window = value->accessPolicyWindow; break;
  case cudaStreamAttributeSynchronizationPolicy: stream->policy = value->syncPolicy; break;
  case cudaStreamAttributePriority: stream->priority = clamp_priority(value->priority); break;
  default: return fail(cudaErrorInvalidValue, "a stream has no attribute %d", (int)attr);
  }
  return cudaSuccess;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attr,
                                   cudaStreamAttrValue *value) {
  API_CALL;
  TRY(resolve_for_query(&stream, value));
  switch (attr) {
  case cudaStreamAttributeAccessPolicyWindow: value->accessPolicyWindow = stream->window; break;
  case cudaStreamAttributeSynchronizationPolicy: value->syncPolicy = stream->policy; break;
  case cudaStreamAttributePriority: value->priority = stream->priority; break;
  default: return fail(cudaErrorInvalidValue, "a stream has no attribute %d", (int)attr);
  }
  return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
  API_CALL;
  if (least) *least = LEAST_PRIORITY;
  if (greatest) *greatest = GREATEST_PRIORITY;
  return cudaSuccess;
}

typedef struct {
  Work work;
  cudaHostFn_t function;         // or else
  cudaStreamCallback_t callback; // with `stream`
  cudaStream_t stream;
  void *data;
} CallbackWork;

static void run_callback(Work *work) {
  const CallbackWork *call = (const CallbackWork *)work;
  output_flush();
  runtime.in_callback = true;
  if (call->function)
    call->function(call->data);
  else
    call->callback(call->stream, runtime.sticky_error, call->data);
  runtime.in_callback = false;
}

cudaError_t stream_call_host(Stream *stream, cudaHostNodeParams function) {
  CallbackWork call = {{.kind = WORK_CALLBACK}, .function = function.fn, .data = function.userData};
  if (capture_includes(stream))
    capture_add(stream, (Operation){.type = cudaGraphNodeTypeHost, .host = function});
  else
    stream_submit(stream, &call.work, run_callback);
  return cudaSuccess;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags) {
  API_CALL;
  CallbackWork call = {{.kind = WORK_CALLBACK}, NULL, callback, stream, userData};
  TRY(check_flags(flags, 0));
  if (!callback) return fail_null("function");
  TRY(stream_resolve_for_work(stream, &stream));
  TRY(capture_forbid_in(stream, "use `cudaLaunchHostFunc`, which becomes a node of the graph"));
  // This older kind of callback runs even after a kernel failed, and is told so.
  if (!stream_submit(stream, &call.work, run_callback)) run_callback(&call.work);
  return cudaSuccess;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void *userData) {
  API_CALL;
  if (!fn) return fail_null("function");
  TRY(stream_resolve_for_work(stream, &stream));
  return stream_call_host(stream, (cudaHostNodeParams){fn, userData});
}
