// The calls that create, describe and wait for streams.
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/resolve.h"

enum { LEAST_PRIORITY = 0, GREATEST_PRIORITY = -5 };

// What a program may set and read back, though it changes no result.
typedef struct StreamHints {
  uint64_t serial; // of the stream that they are for
  cudaAccessPolicyWindow window;
  cudaSynchronizationPolicy policy;
} StreamHints;

// Valid until the next call.
static StreamHints *hints_of(const Stream *stream) {
  while (runtime.stream_hints.count <= stream->handle.id)
    VEC_PUSH(&runtime.stream_hints, (StreamHints){0});
  StreamHints *hints = &runtime.stream_hints.items[stream->handle.id];
  if (hints->serial != stream->serial)
    *hints = (StreamHints){stream->serial, .policy = cudaSyncPolicyAuto};
  return hints;
}

static int clamp_priority(int priority) {
  if (priority > LEAST_PRIORITY) return LEAST_PRIORITY;
  return priority < GREATEST_PRIORITY ? GREATEST_PRIORITY : priority;
}

static cudaError_t create_for_program(cudaStream_t *out, unsigned flags, int priority) {
  if (!out) return fail_null("new stream");
  TRY(check_flags(flags, cudaStreamNonBlocking));
  Stream *stream = stream_create(runtime.context, !(flags & cudaStreamNonBlocking));
  stream->priority = clamp_priority(priority);
  *out = (cudaStream_t)stream;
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
  Stream *resolved = NULL;
  TRY(stream_resolve(stream, &resolved));
  if (resolved->is_implicit)
    return fail(cudaErrorInvalidResourceHandle, "a default stream cannot be destroyed");
  capture_forget(resolved);
  stream_destroy(resolved);
  return cudaSuccess;
}

static cudaError_t wait_for(cudaStream_t stream, bool only_asks) {
  Stream *resolved = NULL;
  TRY(stream_resolve(stream, &resolved));
  TRY(capture_forbid_waiting(resolved));
  return (only_asks ? runtime_query : runtime_wait)(WAIT_FOR_STREAM, resolved->handle.id);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  API_CALL;
  return wait_for(stream, false);
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  API_CALL;
  return wait_for(stream, true);
}

static cudaError_t resolve_for_query(cudaStream_t handle, Stream **stream, const void *result) {
  return result ? stream_resolve(handle, stream) : fail_null("result");
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  API_CALL;
  Stream *resolved = NULL;
  TRY(resolve_for_query(stream, &resolved, flags));
  TRY(capture_forbid_in(resolved, NULL));
  *flags = resolved->is_blocking ? cudaStreamDefault : cudaStreamNonBlocking;
  return cudaSuccess;
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  API_CALL;
  Stream *resolved = NULL;
  TRY(resolve_for_query(stream, &resolved, priority));
  *priority = resolved->priority;
  return cudaSuccess;
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
  API_CALL;
  Stream *resolved = NULL;
  TRY(resolve_for_query(stream, &resolved, id));
  *id = resolved->serial;
  return cudaSuccess;
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
  API_CALL;
  Stream *resolved = NULL;
  TRY(resolve_for_query(stream, &resolved, device));
  *device = (int)resolved->context->card;
  return cudaSuccess;
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  API_CALL;
  Stream *target = NULL, *source = NULL;
  TRY(stream_resolve(to, &target));
  TRY(stream_resolve(from, &source));
  StreamHints hints = *hints_of(source);
  hints.serial = target->serial;
  *hints_of(target) = hints;
  target->priority = source->priority;
  return cudaSuccess;
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attr,
                                   const cudaStreamAttrValue *value) {
  API_CALL;
  Stream *resolved = NULL;
  TRY(resolve_for_query(stream, &resolved, value));
  switch (attr) {
  case cudaStreamAttributeAccessPolicyWindow:
    hints_of(resolved)->window = value->accessPolicyWindow;
    break;
  case cudaStreamAttributeSynchronizationPolicy:
    hints_of(resolved)->policy = value->syncPolicy;
    break;
  case cudaStreamAttributePriority: resolved->priority = clamp_priority(value->priority); break;
  default: return fail(cudaErrorInvalidValue, "a stream has no attribute %d", (int)attr);
  }
  return cudaSuccess;
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attr,
                                   cudaStreamAttrValue *value) {
  API_CALL;
  Stream *resolved = NULL;
  TRY(resolve_for_query(stream, &resolved, value));
  switch (attr) {
  case cudaStreamAttributeAccessPolicyWindow:
    value->accessPolicyWindow = hints_of(resolved)->window;
    break;
  case cudaStreamAttributeSynchronizationPolicy:
    value->syncPolicy = hints_of(resolved)->policy;
    break;
  case cudaStreamAttributePriority: value->priority = resolved->priority; break;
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
