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
