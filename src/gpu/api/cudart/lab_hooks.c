// What the labs' harness calls, beside CUDA's API.
#include "channel/channel.h"
#include "gpu/api/cudart/runtime.h"
#include "gpu/observe/profile/host_clock.h"
#include "gpu/observe/trace.h"

// See trace_mark. It returns whether there has been an error finding, so that the harness can stop
// at the smallest case that has one.
EXPORTED int warplabTraceMark(const char *label) {
  API_QUERY;
  trace_mark(label);
  return channel_has_errors();
}

// To stop before the sizes at which repeated work would take minutes.
EXPORTED uint64_t warplabStoredBytes(void) {
  API_QUERY;
  return trace_stored_bytes();
}

// A busy host must not show in the estimate of a kernel's time.
EXPORTED void warplabSkipHostTime(int skips) {
  API_QUERY;
  host_clock_skip_unmeasured(skips);
}
