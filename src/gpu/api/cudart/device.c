// Choosing a device, its flags, waiting for it, and resetting it.
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/graph_exec.h"
#include "gpu/api/cudart/peers.h"
#include "gpu/api/cudart/registry.h"
#include "gpu/api/driver/modules.h"
#include "gpu/context/reset.h"

static Preferences *preferences(void) {
  return &context_state(runtime.context->number)->preferences;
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
  TRY(give(count, (int)cards_visible()));
  runtime.needs.has_counted = true;
  return check_any_device();
}

cudaError_t cudaGetDevice(int *device) {
  API_QUERY;
  TRY(check_any_device());
  return give(device, (int)runtime.context->card);
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *prop) {
  API_QUERY;
  return prop ? give(device, 0) : fail_null("properties");
}

cudaError_t cudaSetDevice(int device) {
  API_QUERY;
  TRY(check_device(device));
  (runtime_thread.current = context_state((unsigned)device))->is_runtimes = true;
  return cudaSuccess;
}

cudaError_t cudaSetValidDevices(int *devices, int count) {
  API_QUERY;
  if (count < 0 || (count && !devices))
    return fail(cudaErrorInvalidValue, "there is no list of %d devices", count);
  for (int i = 0; i < count; i++) TRY(check_device(devices[i]));
  if (count && !runtime_thread.current) runtime_thread.current = context_state((unsigned)*devices);
  return cudaSuccess;
}

static cudaError_t set_flags(unsigned flags) {
  TRY(check_flags(flags, cudaDeviceMask));
  if (__builtin_popcount(flags & cudaDeviceScheduleMask) > 1)
    return fail(cudaErrorInvalidValue, "the flags name more than one way of scheduling");
  preferences()->flags = flags;
  return cudaSuccess;
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  API_QUERY;
  TRY(check_device(device));
  TRY(check_flags(flags, cudaInitDeviceFlagsAreValid));
  runtime.context = context_state((unsigned)device)->context;
  return flags ? set_flags(deviceFlags) : cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  API_QUERY;
  return set_flags(flags);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  API_QUERY;
  return give((int *)flags, (int)(preferences()->flags | cudaDeviceMapHost));
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  API_CALL;
  if ((unsigned)config > cudaFuncCachePreferEqual)
    return fail(cudaErrorInvalidValue, "there is no configuration %d", (int)config);
  preferences()->cache = config;
  return cudaSuccess;
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config) {
  API_CALL;
  return give((int *)config, (int)preferences()->cache);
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
  runtime.context->fault = LAUNCH_DONE;
  runtime.context->host_knows_fault = false;
  TRY(runtime_admit());
  TRY(runtime_wait(WAIT_FOR_DEVICE, 0));
  // A graph may hold the work of any context, so it lasts while there are others.
  if (runtime.platform->context_count == 1) {
    captures_reset();
    graph_execs_reset();
    graphs_reset();
  }
  peers_reset(runtime.context->card);
  modules_reset(runtime.context);
  context_reset(runtime.context);
  registry_reset();
  *preferences() = (Preferences){0};
  return cudaSuccess;
}
