#include "gpu/context/context.h"

DeviceLimits context_default_limits(const Context *context) {
  return (DeviceLimits){.heap_bytes = 8 << 20,
                        .stack_bytes = 1024,
                        .printf_bytes = (uint64_t)context->device->multiprocessors << 16};
}

Context *context_create(Platform *platform, unsigned card) {
  Context *context = alloc_zeroed(1, sizeof *context);
  context->platform = platform;
  context->device = platform->device;
  context->card = card;
  context->number = platform->context_count++;
  context->limits = context_default_limits(context);
  return context;
}

void context_wait(Context *context, HostWaitKind kind, uint32_t id) {
  // The other contexts work on, so the legacy stream stands for all of this one's.
  if (kind == WAIT_FOR_DEVICE && context->platform->context_count > 1) {
    if (!context->stream_ids.count) return;
    kind = WAIT_FOR_STREAM;
    id = context->stream_ids.items[0];
    VEC_FOR_EACH (other, &context->stream_ids)
      if (*other != id) NOTIFY(context->platform, stream_follows, id, *other);
  }
  NOTIFY(context->platform, host_waits, &(HostWait){kind, id, context->platform->call});
  context->host_knows_fault = context->fault != LAUNCH_DONE;
}
