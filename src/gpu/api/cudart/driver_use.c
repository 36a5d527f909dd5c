// What a program does with src/gpu/api/driver comes in, and a refusal goes out if it needs the
// driver API. It may only look for a driver, and go on with the runtime.
#include <stdio.h>

#include "channel/channel.h"
#include "gpu/api/cudart/runtime.h"

static void end_call(void *self, Call call) {
  (void)self;
  runtime.needs.went_on_after_driver |=
      text_starts_with(call.name, "cuda") && !strstr(call.name, "Error");
}

static void process_exits(void *self, int status, uint64_t unprinted_bytes) {
  (void)self;
  (void)unprinted_bytes;
  if (status && !runtime.needs.went_on_after_driver)
    channel_refused("the virtual GPU does not support the driver API, and this program failed "
                    "after loading libcuda",
                    NULL, (Location){0});
}

static const WorkObserver observer = {.end_call = end_call, .process_exits = process_exits};

EXPORTED void warplabDriverLoaded(void) {
  API_QUERY;
  VEC_PUSH(&runtime.platform->observers, observer);
}

EXPORTED void warplabDriverCalled(const char *name, const void *caller) {
  API_QUERY;
  char feature[128];
  snprintf(feature, sizeof feature, "the driver API (%s)", name);
  runtime.platform->call.caller = caller;
  runtime_refuse_feature(feature);
}
