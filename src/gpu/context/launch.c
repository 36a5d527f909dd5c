#include "gpu/context/launch.h"

#include "gpu/context/launch_limits.h"

static const void *pack_parameters(Context *context, const KernelInfo *info, void **arguments) {
  uint8_t *packed = VEC_RESERVE(&context->parameters, info->parameter_bytes);
  memset(packed, 0, info->parameter_bytes);
  for (size_t i = 0; i < info->parameter_count; i++) {
    if (!arguments || !arguments[i]) return NULL;
    memcpy(packed + info->parameters[i].offset, arguments[i], info->parameters[i].bytes);
  }
  return packed;
}

bool launch_prepare(const LaunchRequest *request, Launch *launch, Failure *failure) {
  const KernelFunction *function = request->function;
  Context *context = function->file->context;
  const Platform *platform = context->platform;
  *launch = (Launch){
      .engine = platform->engine,
      .kernel = function->kernel,
      .memory = platform->memory,
      .grid = request->grid,
      .block = request->block,
      .dynamic_shared_bytes = (uint32_t)request->shared_bytes,
      .parameters = pack_parameters(context, kernel_info(function->kernel), request->arguments),
      .is_cooperative = request->is_cooperative,
      .card = context->card,
      .is_lockstep = context->device->sm->is_amd,
      .multiprocessors = context->device->multiprocessors,
      .clock_khz = context->device->clock_khz,
      .heap_bytes = context->limits.heap_bytes,
      .stack_bytes = context->limits.stack_bytes,
      .printf_bytes = context->limits.printf_bytes,
      .threads = platform->settings->threads,
      .checked = platform->settings->check};
  if (!launch->parameters)
    return failure_set(failure, FAILURE_INVALID_VALUE, NULL,
                       "the pointer for the kernel's arguments is null");
  return launch_fit(launch, function, request->shared_bytes, failure);
}
