// Kernel launches: a stub and its arguments come in, and go to a stream as work, or to the graph
// that it is being captured into.
#include "gpu/api/cudart/launch.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/status.h"
#include "channel/channel.h"
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/device_calls.h"
#include "gpu/api/cudart/registry.h"
#include "gpu/api/cudart/resolve.h"
#include "gpu/api/cudart/signals.h"
#include "gpu/context/flight.h"
#include "gpu/context/launch.h"

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedMem, cudaStream_t stream) {
  runtime_thread.pushed[runtime_thread.pushed_count++ % MAX_NESTED_LAUNCHES] =
      (Configuration){grid, block, sharedMem, stream, false, __builtin_return_address(0)};
  return 0;
}

// A stub that is called through a pointer, with no <<<...>>>, gets an empty grid.
EXPORTED cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                                cudaStream_t *stream) {
  Configuration top = {0};
  if (runtime_thread.pushed_count)
    top = runtime_thread.pushed[--runtime_thread.pushed_count % MAX_NESTED_LAUNCHES];
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  runtime_thread.popped_caller = top.caller;
  return cudaSuccess;
}

static cudaError_t prepare(const void *stub, Configuration shape, void **arguments,
                           Launch *launch) {
  KernelFunction *function = NULL;
  TRY(registry_function(stub, &function));
  LaunchRequest request = {.function = function,
                           .grid = {shape.grid.x, shape.grid.y, shape.grid.z},
                           .block = {shape.block.x, shape.block.y, shape.block.z},
                           .shared_bytes = shape.shared_bytes,
                           .is_cooperative = shape.is_cooperative,
                           .arguments = arguments};
  Failure failure;
  return launch_prepare(&request, launch, &failure) ? cudaSuccess : fail_for(&failure);
}

static cudaError_t capture_kernel(const Stream *stream, const void *stub, Configuration shape,
                                  void **arguments) {
  cudaKernelNodeParams kernel = {
      (void *)stub, shape.grid, shape.block, (unsigned)shape.shared_bytes, arguments, NULL};
  capture_add(stream, (NodeOperation){.type = cudaGraphNodeTypeKernel,
                                      .kernel = kernel,
                                      .attributes.is_cooperative = shape.is_cooperative});
  return cudaSuccess;
}

_Noreturn static void end_at_work_limit(const KernelInfo *kernel, SourceLoc loop) {
  char message[128];
  snprintf(message, sizeof message,
           "the program reached its limit of %" PRIu64 " warp instructions",
           runtime.platform->settings->work_limit);
  output_flush(&runtime.platform->output);
  fflush(NULL);
  bool is_loop = loop.line != kernel->where.line || loop.column != kernel->where.column;
  channel_finding(&(Finding){
      .kind = FINDING_WORK_LIMIT,
      .message = message,
      .help = "look for a loop that never ends, or for threads that repeat each other's work",
      .kernel = kernel->name,
      .locations = {{.source = loop,
                     .label =
                         is_loop ? "this loop was still going round" : "this kernel was running"}},
      .location_count = loop.file != NULL});
  _exit(STATUS_FINDING);
}

static void stop(const Launch *launch, LaunchStatus status, SourceLoc where) {
  if (status == LAUNCH_INTERRUPTED) signals_end(kernel_info(launch->kernel)->name, where);
  end_at_work_limit(kernel_info(launch->kernel), where);
}

static const LaunchApi LAUNCH_API = {stop, device_call_answer, device_notes_finish};

static cudaError_t launch_kernel(const void *stub, Configuration configuration, void **arguments) {
  Stream *stream = NULL;
  TRY(stream_resolve_for_work(configuration.stream, &stream));
  if (!runtime.platform->graph.serial)
    TRY(check_same_context(stream->context, "stream", runtime.context, "the launch"));
  Launch launch;
  cudaError_t error = prepare(stub, configuration, arguments, &launch);
  if (error) return capture_spoil(stream, error);
  if (capture_includes(stream)) return capture_kernel(stream, stub, configuration, arguments);
  launch_submit(stream, &launch, &LAUNCH_API);
  return cudaSuccess;
}

static Configuration configuration_of(const NodeOperation *node, Stream *stream) {
  const cudaKernelNodeParams *kernel = &node->kernel;
  return (Configuration){kernel->gridDim,
                         kernel->blockDim,
                         kernel->sharedMemBytes,
                         (cudaStream_t)stream,
                         node->attributes.is_cooperative,
                         NULL};
}

cudaError_t launch_check_node(const NodeOperation *node) {
  if (node->kernel.extra && !node->kernel.kernelParams)
    return fail_feature("a kernel's arguments in `extra`; pass them in "
                        "`kernelParams`");
  return prepare(node->kernel.func, configuration_of(node, NULL), node->kernel.kernelParams,
                 &(Launch){0});
}

cudaError_t launch_node(const NodeOperation *node, Stream *stream) {
  return launch_kernel(node->kernel.func, configuration_of(node, stream),
                       node->kernel.kernelParams);
}

cudaError_t cudaLaunchKernel(const void *func, dim3 grid, dim3 block, void **args, size_t sharedMem,
                             cudaStream_t stream) {
  API_QUERY;
  // After a <<<...>>> the caller is the kernel's stub, which has no line of the user's.
  if (runtime_thread.popped_caller) runtime.platform->call.caller = runtime_thread.popped_caller;
  runtime_thread.popped_caller = NULL;
  TRY(runtime_admit());
  return launch_kernel(func, (Configuration){grid, block, sharedMem, stream, false, NULL}, args);
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 grid, dim3 block, void **args,
                                        size_t sharedMem, cudaStream_t stream) {
  API_CALL;
  return launch_kernel(func, (Configuration){grid, block, sharedMem, stream, true, NULL}, args);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args) {
  API_CALL;
  if (!config || (config->numAttrs && !config->attrs)) return fail_null("configuration");
  Configuration configuration = {.grid = config->gridDim,
                                 .block = config->blockDim,
                                 .shared_bytes = config->dynamicSmemBytes,
                                 .stream = config->stream};
  // The attributes not named here are hints that change no result.
  for (unsigned i = 0; i < config->numAttrs; i++) {
    const cudaLaunchAttributeValue *value = &config->attrs[i].val;
    if (config->attrs[i].id == cudaLaunchAttributeCooperative)
      configuration.is_cooperative = value->cooperative;
    if (config->attrs[i].id == cudaLaunchAttributeClusterDimension &&
        (value->clusterDim.x | value->clusterDim.y | value->clusterDim.z) > 1)
      return fail_feature("clusters of blocks");
  }
  return launch_kernel(func, configuration, args);
}
