// The limits of a device that the program may read and set.
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/facts.h"

enum { MAX_STACK_BYTES = 512 * 1024, MAX_FETCH_BYTES = 128 };

// NULL for a limit that the context does not keep.
static uint64_t *limit_in_context(Context *context, cudaLimit limit) {
  DeviceLimits *limits = &context->limits;
  if (limit == cudaLimitStackSize) return &limits->stack_bytes;
  if (limit == cudaLimitPrintfFifoSize) return &limits->printf_bytes;
  return limit == cudaLimitMallocHeapSize ? &limits->heap_bytes : NULL;
}

size_t facts_limit(Context *context, cudaLimit limit) {
  const Preferences *set = &context_state(context->number)->preferences;
  if (limit_in_context(context, limit)) return *limit_in_context(context, limit);
  if (set->has_limit[limit]) return set->limits[limit];
  switch (limit) {
  case cudaLimitDevRuntimePendingLaunchCount: return 2048;
  case cudaLimitMaxL2FetchGranularity: return 64;
  default: return (size_t)context->device->persisting_l2_bytes * 3 / 10;
  }
}

static void set_limit(cudaLimit limit, size_t value) {
  uint64_t *in_context = limit_in_context(runtime.context, limit);
  if (in_context) {
    *in_context = value;
  } else {
    Preferences *set = &context_state(runtime.context->number)->preferences;
    set->has_limit[limit] = true;
    set->limits[limit] = value;
  }
}

static size_t largest_limit(cudaLimit limit) {
  switch (limit) {
  case cudaLimitStackSize: return MAX_STACK_BYTES;
  case cudaLimitMaxL2FetchGranularity: return MAX_FETCH_BYTES;
  case cudaLimitPersistingL2CacheSize: return runtime.context->device->persisting_l2_bytes;
  default: return runtime.context->device->memory_bytes;
  }
}

static cudaError_t check_limit(cudaLimit limit) {
  if (limit == cudaLimitDevRuntimeSyncDepth)
    return fail(cudaErrorUnsupportedLimit, "kernels cannot wait for other kernels");
  if ((unsigned)limit <= cudaLimitPersistingL2CacheSize) return cudaSuccess;
  fail(cudaErrorInvalidValue, "there is no limit %d", (int)limit);
  return cudaErrorInvalidValue;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  API_CALL;
  if (!value) return fail_null("result");
  TRY(check_limit(limit));
  *value = facts_limit(runtime.context, limit);
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  API_CALL;
  TRY(check_limit(limit));
  TRY(capture_forbid_unsafe());
  if (value > largest_limit(limit))
    return fail(cudaErrorInvalidValue, "a limit of %zu; at most %zu", value, largest_limit(limit));
  if (limit == cudaLimitStackSize) TRY(runtime_wait(WAIT_FOR_DEVICE, 0));
  set_limit(limit, limit == cudaLimitStackSize ? align_up(value, STACK_GRANULE) : value);
  return cudaSuccess;
}
