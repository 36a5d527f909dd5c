// What the labs' harness calls, beside CUDA's API.
#include "channel/channel.h"
#include "gpu/api/cudart/runtime.h"
#include "gpu/observe/profile/host_clock.h"

// See trace_mark. It returns whether there has been an error finding, so that the harness can stop
// at the smallest case that has one.
EXPORTED int warplabTraceMark(const char *label) {
  API_QUERY;
  trace_mark(runtime.platform->trace, label);
  if (*label) spread_restart(runtime.platform->spread);
  return channel_has_errors();
}

// To stop before the sizes at which repeated work would take minutes.
EXPORTED uint64_t warplabStoredBytes(void) {
  API_QUERY;
  return trace_stored_bytes(runtime.platform->trace);
}

// A busy host must not show in the estimate of a kernel's time.
EXPORTED void warplabSkipHostTime(int skips) {
  API_QUERY;
  host_clock_skip_unmeasured(skips);
}

// Of the launches under the last label: why their work was not spread over threads, or NULL.
EXPORTED const char *warplabSpreadFault(const char **help) {
  API_QUERY;
  SpreadFault fault = spread_fault(runtime.platform->spread);
  *help = fault.help;
  return fault.reason;
}

// Returns whether the host has taken part since the audit last went on.
EXPORTED int warplabAuditPause(int is_paused, size_t output_bytes) {
  API_QUERY;
  bool took_part = audit_saw_host_take_part(runtime.platform->audit);
  audit_pause(runtime.platform->audit, is_paused);
  audit_spare_inputs(runtime.platform->audit, output_bytes);
  return took_part;
}

EXPORTED void warplabAuditInput(const void *bytes, size_t count) {
  API_QUERY;
  audit_add_input(runtime.platform->audit, bytes, count);
}
