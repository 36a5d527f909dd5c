// Kernel launches: a stub and its arguments come in, and go to a stream as work, or to the graph
// that it is being captured into.
#include "gpu/api/cudart/launch.h"

#include <stdio.h>
#include <string.h>

#include "base/vec.h"
#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/device.h"
#include "gpu/api/cudart/launch_limits.h"
#include "gpu/api/cudart/output.h"
#include "gpu/api/cudart/progress.h"
#include "gpu/api/cudart/signals.h"
#include "gpu/api/cudart/stream.h"
#include "gpu/api/cudart/work_limit.h"
#include "gpu/observe/check/kernel_check.h"
#include "gpu/observe/lab/audit.h"
#include "gpu/observe/profile/profile.h"
#include "gpu/observe/trace.h"

typedef struct {
  dim3 grid, block;
  size_t shared_bytes;
  cudaStream_t stream;
  bool is_cooperative;
  const void *caller; // of the <<<...>>>
} Configuration;

// A kernel's arguments are evaluated after its <<<...>>>, and may launch kernels themselves.
enum { MAX_NESTED_LAUNCHES = 16 };
static _Thread_local struct {
  Configuration items[MAX_NESTED_LAUNCHES];
  unsigned count;
  const void *popped_caller;
} pushed;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedMem, cudaStream_t stream) {
  pushed.items[pushed.count++ % MAX_NESTED_LAUNCHES] =
      (Configuration){grid, block, sharedMem, stream, false, __builtin_return_address(0)};
  return 0;
}

// A stub that is called through a pointer, with no <<<...>>>, gets an empty grid.
EXPORTED cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes,
                                                cudaStream_t *stream) {
  Configuration top = {0};
  if (pushed.count) top = pushed.items[--pushed.count % MAX_NESTED_LAUNCHES];
  *grid = top.grid;
  *block = top.block;
  *shared_bytes = top.shared_bytes;
  *stream = top.stream;
  pushed.popped_caller = top.caller;
  return cudaSuccess;
}

// The result lasts until the next launch.
static const void *pack_parameters(const KernelInfo *info, void **arguments) {
  static VEC(uint8_t) packed;
  VEC_RESERVE(&packed, info->parameter_bytes);
  memset(packed.items, 0, info->parameter_bytes);
  for (size_t i = 0; i < info->parameter_count; i++) {
    if (!arguments || !arguments[i]) return NULL;
    memcpy(packed.items + info->parameters[i].offset, arguments[i], info->parameters[i].bytes);
  }
  return packed.items;
}

typedef struct {
  cudaError_t error;
  const char *what;
  bool checkers_explain;
} Ending;

static const Ending endings[] = {
    [LAUNCH_ILLEGAL_ADDRESS] = {cudaErrorIllegalAddress, "an illegal address", true},
    [LAUNCH_MISALIGNED] = {cudaErrorMisalignedAddress, "a misaligned address", true},
    [LAUNCH_ASSERTED] = {cudaErrorAssert, "a failed assertion", false},
    [LAUNCH_TRAPPED] = {cudaErrorLaunchFailure, "a trap", false},
    [LAUNCH_STACK_OVERFLOW] = {cudaErrorIllegalAddress, "a stack overflow", true},
    [LAUNCH_PARTIAL_WARP] = {cudaErrorIllegalInstruction,
                             "a matrix operation without all 32 lanes of its warp", true},
    [LAUNCH_DEADLOCKED] = {cudaErrorLaunchTimeout, "a deadlock", true},
    [LAUNCH_NOT_COOPERATIVE] = {cudaErrorLaunchFailure,
                                "a grid-wide sync outside a cooperative launch", true},
};

static void end_abnormally(const Launch *launch, const LaunchResult *result) {
  Ending ending = endings[result->status];
  // HIP has no code for a misaligned address.
  bool has_no_name = runtime.hip_names && ending.error == cudaErrorMisalignedAddress;
  runtime.sticky_error = has_no_name ? cudaErrorIllegalAddress : ending.error;
  if (ending.checkers_explain && launch->checked) return;
  Text text = {0};
  text_format(&text, "warplab: kernel `%s` ended on %s", kernel_info(launch->kernel)->name,
              ending.what);
  if (result->where.file) text_format(&text, " at %s:%u", result->where.file, result->where.line);
  text_format(&text, ", in thread (%u,%u,%u) of block (%u,%u,%u)%s\n", result->thread.x,
              result->thread.y, result->thread.z, result->block.x, result->block.y, result->block.z,
              ending.checkers_explain ? "; a run without --no-check says more" : "");
  fputs(text.bytes, stderr);
  text_free(&text);
}

static void list_launch(const Work *work) {
  const Launch *launch = work->launch;
  Dim3 grid = launch->grid, block = launch->block;
  const KernelInfo *info = kernel_info(launch->kernel);
  LaunchRecord record = {.kernel = info->name,
                         .grid = {grid.x, grid.y, grid.z},
                         .block = {block.x, block.y, block.z},
                         .shared_bytes = info->static_shared_bytes + launch->dynamic_shared_bytes,
                         .stream = work->stream};
  profile_describe_launch(&record);
  trace_add_launch(&record);
  channel_launch(&record);
}

static void run_kernel(Work *work) {
  output_flush_overdue();
  if (work->launch->checked) kernel_check_attach(work->launch, work->call.caller);
  work->launch->printed_bytes = output_printed_bytes();
  work->launch->work_limit = work_limit_left();
  LaunchResult result = launch_run(work->launch);
  progress_clear();
  if (audit_drops_text()) text_free(&result.printed);
  output_collect(&result);
  signals_check(work->launch, &result);
  work_limit_charge(work->launch, &result);
  work->failed = result.status != LAUNCH_DONE;
  if (work->failed) end_abnormally(work->launch, &result);
}

static cudaError_t prepare(const void *stub, Configuration configuration, void **arguments,
                           Launch *out) {
  Function *function = NULL;
  TRY(registry_function(stub, &function));
  dim3 grid = configuration.grid, block = configuration.block;
  Launch launch = {.kernel = function->kernel,
                   .memory = runtime.memory,
                   .grid = {grid.x, grid.y, grid.z},
                   .block = {block.x, block.y, block.z},
                   .dynamic_shared_bytes = (uint32_t)configuration.shared_bytes,
                   .parameters = pack_parameters(kernel_info(function->kernel), arguments),
                   .is_cooperative = configuration.is_cooperative,
                   .multiprocessors = runtime.device->multiprocessors,
                   .heap_bytes = device_limit(cudaLimitMallocHeapSize),
                   .stack_bytes = device_limit(cudaLimitStackSize),
                   .printf_bytes = device_limit(cudaLimitPrintfFifoSize),
                   .threads = runtime.settings->threads,
                   .checked = runtime.settings->check,
                   .progress = progress_show};
  if (!launch.parameters) return fail_null("kernel's arguments");
  TRY(launch_fit(&launch, function, configuration.shared_bytes));
  *out = launch;
  return cudaSuccess;
}

static cudaError_t capture_kernel(const void *stub, Configuration shape, void **arguments) {
  cudaKernelNodeParams kernel = {
      (void *)stub, shape.grid, shape.block, (unsigned)shape.shared_bytes, arguments, NULL};
  capture_add(shape.stream, (Operation){.type = cudaGraphNodeTypeKernel,
                                        .kernel = kernel,
                                        .attributes.is_cooperative = shape.is_cooperative});
  return cudaSuccess;
}

static cudaError_t launch_kernel(const void *stub, Configuration configuration, void **arguments) {
  static uint64_t launch_count;
  TRY(stream_resolve_for_work(configuration.stream, &configuration.stream));
  Stream *stream = configuration.stream;
  Launch launch;
  cudaError_t error = prepare(stub, configuration, arguments, &launch);
  if (error) return capture_spoil(stream, error);
  if (capture_includes(stream)) return capture_kernel(stub, configuration, arguments);
  launch.seed = runtime.settings->seed + launch_count++;
  Work work = {.kind = WORK_KERNEL, .launch = &launch};
  if (stream_submit(stream, &work, run_kernel)) list_launch(&work);
  return cudaSuccess;
}

static Configuration configuration_of(const Operation *node, Stream *stream) {
  const cudaKernelNodeParams *kernel = &node->kernel;
  return (Configuration){kernel->gridDim,
                         kernel->blockDim,
                         kernel->sharedMemBytes,
                         stream,
                         node->attributes.is_cooperative,
                         NULL};
}

cudaError_t launch_check_node(const Operation *node) {
  if (node->kernel.extra && !node->kernel.kernelParams)
    runtime_refuse_feature("a kernel's arguments in `extra`; pass them in "
                           "`kernelParams`");
  return prepare(node->kernel.func, configuration_of(node, NULL), node->kernel.kernelParams,
                 &(Launch){0});
}

cudaError_t launch_node(const Operation *node, Stream *stream) {
  return launch_kernel(node->kernel.func, configuration_of(node, stream),
                       node->kernel.kernelParams);
}

void **launch_copy_arguments(const cudaKernelNodeParams *kernel) {
  Function *function = NULL;
  if (registry_function(kernel->func, &function) != cudaSuccess) return NULL;
  const KernelInfo *info = kernel_info(function->kernel);
  size_t array_bytes = align_up((info->parameter_count + 1) * sizeof(void *), 64);
  void **arguments = alloc_aligned(array_bytes + info->parameter_bytes);
  for (size_t i = 0; i < info->parameter_count; i++)
    arguments[i] = memcpy((char *)arguments + array_bytes + info->parameters[i].offset,
                          kernel->kernelParams[i], info->parameters[i].bytes);
  return arguments;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 grid, dim3 block, void **args, size_t sharedMem,
                             cudaStream_t stream) {
  API_QUERY;
  // After a <<<...>>> the caller is the kernel's stub, which has no line of the user's.
  if (pushed.popped_caller) runtime.call.caller = pushed.popped_caller;
  pushed.popped_caller = NULL;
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
      runtime_refuse_feature("clusters of blocks");
  }
  return launch_kernel(func, configuration, args);
}
