#include "gpu/context/reset.h"

#include "gpu/context/allocation.h"
#include "gpu/context/code.h"
#include "gpu/context/event.h"

void context_reset(Context *context) {
  Platform *platform = context->platform;
  uint64_t address = 0;
  for (Region *region; (region = memory_next(platform->memory, address));) {
    address = region->address + 1;
    Allocation *allocation = allocation_of(platform, region);
    if (allocation && allocation->context == context) allocation_release(allocation);
  }
  FOR_EACH_LIVE (Stream, stream, &platform->streams)
    if (stream->context == context && !stream->is_implicit) stream_destroy(stream);
  FOR_EACH_LIVE (Event, event, &platform->events)
    if (event->context == context && !event->is_private) event_destroy(event);
  if (platform->repeats) launches_forget(&platform->repeats->launches);
  code_reset(context);
  context->limits = context_default_limits(context);
}
