#include "gpu/context/context.h"

DeviceLimits context_default_limits(const Context *context) {
  return (DeviceLimits){.heap_bytes = 8 << 20,
                        .stack_bytes = 1024,
                        .printf_bytes = (uint64_t)context->device->multiprocessors << 16};
}

Context *context_create(Platform *platform) {
  Context *context = alloc_zeroed(1, sizeof *context);
  context->platform = platform;
  context->device = platform->device;
  context->limits = context_default_limits(context);
  return context;
}

void context_wait(Context *context, HostWaitKind kind, uint32_t id) {
  NOTIFY(context->platform, host_waits, &(HostWait){kind, id, context->platform->call});
  context->host_knows_fault = context->fault != LAUNCH_DONE;
}
