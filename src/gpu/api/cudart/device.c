#include "gpu/api/cudart/device.h"

#include "base/alloc.h"
#include "gpu/api/cudart/allocation.h"
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/event.h"
#include "gpu/api/cudart/graph_exec.h"
#include "gpu/api/cudart/registry.h"
#include "gpu/api/cudart/several_gpus.h"
#include "gpu/api/cudart/stream.h"

enum { LIMIT_KINDS = cudaLimitPersistingL2CacheSize + 1 };
enum { MAX_STACK_BYTES = 512 * 1024, STACK_GRANULE = 16, MAX_FETCH_BYTES = 128 };

// What a reset forgets. Zeroed, it holds the defaults.
static struct Preferences {
  unsigned flags;
  cudaFuncCache cache;
  bool has_limit[LIMIT_KINDS];
  size_t limits[LIMIT_KINDS];
} preferences;

cudaError_t check_device(int device) {
  if (device == 0) return cudaSuccess;
  if (device == 1) several_gpus_note_second(runtime.call);
  return fail(cudaErrorInvalidDevice, "there is no device %d; the virtual GPU is device 0", device);
}

size_t device_limit(cudaLimit limit) {
  if (preferences.has_limit[limit]) return preferences.limits[limit];
  switch (limit) {
  case cudaLimitStackSize: return 1024;
  case cudaLimitPrintfFifoSize: return (size_t)runtime.device->multiprocessors << 16;
  case cudaLimitMallocHeapSize: return 8 << 20;
  case cudaLimitDevRuntimePendingLaunchCount: return 2048;
  case cudaLimitMaxL2FetchGranularity: return 64;
  default: return (size_t)runtime.device->persisting_l2_bytes * 3 / 10;
  }
}

static size_t largest_limit(cudaLimit limit) {
  switch (limit) {
  case cudaLimitStackSize: return MAX_STACK_BYTES;
  case cudaLimitMaxL2FetchGranularity: return MAX_FETCH_BYTES;
  case cudaLimitPersistingL2CacheSize: return runtime.device->persisting_l2_bytes;
  default: return runtime.device->memory_bytes;
  }
}

static cudaError_t check_limit(cudaLimit limit) {
  if (limit == cudaLimitDevRuntimeSyncDepth)
    return fail(cudaErrorUnsupportedLimit, "kernels cannot wait for other kernels");
  if ((unsigned)limit < LIMIT_KINDS) return cudaSuccess;
  fail(cudaErrorInvalidValue, "there is no limit %d", (int)limit);
  return cudaErrorInvalidValue;
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  API_CALL;
  if (!value) return fail_null("result");
  TRY(check_limit(limit));
  *value = device_limit(limit);
  return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  API_CALL;
  TRY(check_limit(limit));
  TRY(capture_forbid_unsafe());
  if (value > largest_limit(limit))
    return fail(cudaErrorInvalidValue, "a limit of %zu; at most %zu", value, largest_limit(limit));
  if (limit == cudaLimitStackSize) TRY(runtime_wait(WAIT_FOR_DEVICE, 0));
  preferences.has_limit[limit] = true;
  preferences.limits[limit] = limit == cudaLimitStackSize ? align_up(value, STACK_GRANULE) : value;
  return cudaSuccess;
}

static cudaError_t give(int *out, int value) {
  if (!out) return fail_null("result");
  *out = value;
  return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version) {
  API_QUERY;
  return give(version, CUDART_VERSION);
}

cudaError_t cudaRuntimeGetVersion(int *version) {
  API_QUERY;
  return give(version, CUDART_VERSION);
}

cudaError_t cudaGetDeviceCount(int *count) {
  API_QUERY;
  return give(count, 1);
}

cudaError_t cudaGetDevice(int *device) {
  API_QUERY;
  return give(device, 0);
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *prop) {
  API_QUERY;
  return prop ? give(device, 0) : fail_null("properties");
}

cudaError_t cudaSetDevice(int device) {
  API_QUERY;
  return check_device(device);
}

cudaError_t cudaSetValidDevices(int *devices, int count) {
  API_QUERY;
  if (count < 0 || (count && !devices))
    return fail(cudaErrorInvalidValue, "there is no list of %d devices", count);
  for (int i = 0; i < count; i++) TRY(check_device(devices[i]));
  return cudaSuccess;
}

static cudaError_t set_flags(unsigned flags) {
  TRY(check_flags(flags, cudaDeviceMask));
  if (__builtin_popcount(flags & cudaDeviceScheduleMask) > 1)
    return fail(cudaErrorInvalidValue, "the flags name more than one way of scheduling");
  preferences.flags = flags;
  return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  API_QUERY;
  TRY(check_device(device));
  TRY(check_flags(flags, cudaInitDeviceFlagsAreValid));
  return flags ? set_flags(deviceFlags) : cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  API_QUERY;
  return set_flags(flags);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  API_QUERY;
  return give((int *)flags, (int)(preferences.flags | cudaDeviceMapHost));
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  API_CALL;
  if ((unsigned)config > cudaFuncCachePreferEqual)
    return fail(cudaErrorInvalidValue, "there is no configuration %d", (int)config);
  preferences.cache = config;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config) {
  API_CALL;
  return give((int *)config, (int)preferences.cache);
}

// Banks have been four bytes wide, whatever is asked for, on every card in the table.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  API_CALL;
  if ((unsigned)config <= cudaSharedMemBankSizeEightByte) return cudaSuccess;
  return fail(cudaErrorInvalidValue, "there is no configuration %d", (int)config);
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  API_CALL;
  return give((int *)config, cudaSharedMemBankSizeFourByte);
}

cudaError_t cudaDeviceCanAccessPeer(int *canAccess, int device, int peer) {
  API_QUERY;
  TRY(check_device(device ? device : peer));
  return give(canAccess, 0);
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  API_CALL;
  TRY(check_device(peer));
  TRY(check_flags(flags, 0));
  return fail(cudaErrorPeerAccessUnsupported, "a device is not its own peer");
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  API_CALL;
  TRY(check_device(peer));
  return fail(cudaErrorPeerAccessNotEnabled, "a device is not its own peer");
}

cudaError_t cudaCtxResetPersistingL2Cache(void) {
  API_CALL;
  return cudaSuccess;
}

cudaError_t cudaProfilerStart(void) { return cudaSuccess; }

cudaError_t cudaProfilerStop(void) { return cudaSuccess; }

cudaError_t cudaDeviceSynchronize(void) {
  API_CALL;
  TRY(capture_forbid_anywhere());
  return runtime_wait(WAIT_FOR_DEVICE, 0);
}

cudaError_t cudaDeviceReset(void) {
  API_QUERY;
  runtime.sticky_error = cudaSuccess;
  runtime.sticky_error_surfaced = false;
  TRY(runtime_admit());
  TRY(runtime_wait(WAIT_FOR_DEVICE, 0));
  captures_reset();
  graph_execs_reset();
  graphs_reset();
  allocations_reset();
  streams_reset();
  events_reset();
  registry_reset();
  preferences = (struct Preferences){0};
  return cudaSuccess;
}
