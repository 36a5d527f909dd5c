#include "gpu/context/launch.h"

#include <stdio.h>

#include "channel/channel.h"
#include "gpu/context/launch_limits.h"
#include "gpu/context/progress.h"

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

static void explain_fault(const Launch *launch, const LaunchResult *result) {
  static const char *const faults[] = {
      [LAUNCH_ILLEGAL_ADDRESS] = "an illegal address",
      [LAUNCH_MISALIGNED] = "a misaligned address",
      [LAUNCH_ASSERTED] = "a failed assertion",
      [LAUNCH_TRAPPED] = "a trap",
      [LAUNCH_STACK_OVERFLOW] = "a stack overflow",
      [LAUNCH_PARTIAL_WARP] = "a matrix operation without all 32 lanes of its warp",
      [LAUNCH_DEADLOCKED] = "a deadlock",
      [LAUNCH_NOT_COOPERATIVE] = "a grid-wide sync outside a cooperative launch",
  };
  bool checks_explain = result->status != LAUNCH_ASSERTED && result->status != LAUNCH_TRAPPED;
  if (checks_explain && launch->checked) return;
  Text text = {0};
  text_format(&text, "warplab: kernel `%s` ended on %s", kernel_info(launch->kernel)->name,
              faults[result->status]);
  if (result->where.file) text_format(&text, " at %s:%u", result->where.file, result->where.line);
  text_format(&text, ", in thread (%u,%u,%u) of block (%u,%u,%u)%s\n", result->thread.x,
              result->thread.y, result->thread.z, result->block.x, result->block.y, result->block.z,
              checks_explain ? "; a run without --no-check says more" : "");
  fputs(text.bytes, stderr);
  text_free(&text);
}

static void list_launch(Platform *platform, const Work *work) {
  const Launch *launch = work->launch;
  Dim3 grid = launch->grid, block = launch->block;
  const KernelInfo *info = kernel_info(launch->kernel);
  LaunchRecord record = {.kernel = info->name,
                         .grid = {grid.x, grid.y, grid.z},
                         .block = {block.x, block.y, block.z},
                         .shared_bytes = info->static_shared_bytes + launch->dynamic_shared_bytes,
                         .stream = work->is_in_default_stream ? 0 : work->stream,
                         .card = work->card,
                         .is_replayed = work->is_replayed};
  profiler_describe_launch(platform->profiler, &record);
  trace_add_launch(platform->trace, &record);
  channel_launch(&record);
}

// Instructions, unlike time, are the same on every machine and under any load.
static uint64_t work_left(const Platform *platform) {
  uint64_t limit = platform->settings->work_limit;
  return !limit ? 0 : platform->spent_work < limit ? limit - platform->spent_work : 1;
}

static LaunchResult run(Platform *platform, Launch *launch) {
  if (launch->checked) kernel_checks_attach(platform->kernel_checks, launch, platform->call.caller);
  launch->printed_bytes = platform->output.printed_bytes;
  launch->work_limit = work_left(platform);
  LaunchResult result = progress_run(launch, platform->settings->progress);
  if (audit_drops_text(platform->audit)) text_free(&result.printed);
  output_collect(&platform->output, &result);
  platform->spent_work += result.work;
  return result;
}

static LaunchResult run_or_replay(Platform *platform, Work *work) {
  if (platform->repeats) launches_begin(&platform->repeats->launches, work);
  if (work->is_replayed) return (LaunchResult){.status = LAUNCH_DONE};
  LaunchResult result = run(platform, work->launch);
  work->failed = result.status != LAUNCH_DONE;
  if (platform->repeats) launches_end(&platform->repeats->launches, work);
  return result;
}

LaunchStop launch_submit(Stream *stream, Launch *launch) {
  Platform *platform = stream->context->platform;
  launch->seed = platform->settings->seed + platform->launch_count++;
  Work work = {.kind = WORK_KERNEL, .launch = launch};
  if (!stream_begin_work(stream, &work)) return (LaunchStop){0};
  output_flush_overdue(&platform->output);
  LaunchResult result = run_or_replay(platform, &work);
  if (result.status == LAUNCH_INTERRUPTED || result.status == LAUNCH_OUT_OF_WORK)
    return (LaunchStop){result.status, result.where};
  stream->context->fault = result.status;
  if (work.failed) explain_fault(launch, &result);
  stream_end_work(stream, &work);
  list_launch(platform, &work);
  return (LaunchStop){0};
}
