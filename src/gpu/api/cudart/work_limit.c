#include "gpu/api/cudart/work_limit.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/status.h"
#include "channel/channel.h"
#include "gpu/api/cudart/output.h"
#include "gpu/api/cudart/runtime.h"

static uint64_t spent;

uint64_t work_limit_left(void) {
  uint64_t limit = runtime.settings->work_limit;
  return !limit ? 0 : spent < limit ? limit - spent : 1;
}

void work_limit_charge(const Launch *launch, const LaunchResult *result) {
  spent += result->work;
  if (result->status != LAUNCH_OUT_OF_WORK) return;
  const KernelInfo *info = kernel_info(launch->kernel);
  char message[128];
  snprintf(message, sizeof message,
           "the program reached its limit of %" PRIu64 " warp instructions",
           runtime.settings->work_limit);
  output_flush();
  fflush(NULL);
  // Where a thread stood depends on the schedule, and the finding must not.
  channel_finding(&(Finding){
      .kind = FINDING_WORK_LIMIT,
      .message = message,
      .help = "look for a loop that never ends, or for threads that repeat each other's work",
      .kernel = info->name,
      .locations = {{.source = info->where, .label = "this kernel was running"}},
      .location_count = info->where.file != NULL});
  _exit(STATUS_FINDING);
}
