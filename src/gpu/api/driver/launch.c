// The driver's forms of a launch, each turned into one of the runtime's.
#include "gpu/api/driver/launch.h"

#include "channel/channel.h"
#include "gpu/api/driver/modules.h"

#define MISFIT_HELP                                                                                \
  "give one argument for each parameter, of exactly its type: an `int` or a `float` has 4 bytes"

static cudaError_t read_extra(void **extra, char **buffer, const size_t **bytes) {
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (*extra == CU_LAUNCH_PARAM_BUFFER_POINTER)
      *buffer = extra[1];
    else if (*extra == CU_LAUNCH_PARAM_BUFFER_SIZE)
      *bytes = extra[1];
    else
      return fail(cudaErrorInvalidValue, "`extra` has the unknown key %p", *extra);
  }
  return cudaSuccess;
}

// A card launches the kernel all the same.
static void report_too_few(const KernelInfo *kernel, const char *misfit) {
  if (!runtime.platform->settings->check) return;
  channel_finding(&(Finding){
      .kind = FINDING_API_ERROR,
      .message = misfit,
      .help = MISFIT_HELP,
      .kernel = kernel->name,
      .locations = {{.source = kernel->where, .label = "the rest of its parameters have no value"}},
      .location_count = kernel->where.file != NULL});
}

cudaError_t launch_unpack(Arena *arena, const void *function, void ***arguments, void **extra) {
  KernelFunction *found = NULL;
  TRY(modules_function(function, &found));
  if (!extra) return cudaSuccess;
  if (*arguments)
    return fail(cudaErrorInvalidValue, "the arguments are given both as a list and in `extra`");
  char *buffer = NULL;
  const size_t *bytes = NULL;
  TRY(read_extra(extra, &buffer, &bytes));
  const KernelInfo *info = kernel_info(found->kernel);
  if (!info->parameter_count) return cudaSuccess;
  if (!buffer || !bytes || !*bytes)
    return fail(cudaErrorInvalidValue, "`extra` holds no arguments");
  const KernelParameter *last = &info->parameters[info->parameter_count - 1];
  size_t needed = last->offset + last->bytes;
  // HIP's programs pass a struct, with its padding.
  if (*bytes < needed || (*bytes > needed && !runtime.hip_names)) {
    const char *misfit = arena_format(
        arena, "the arguments have %zu bytes, but the %zu parameter%s of `%s` take%s %zu", *bytes,
        info->parameter_count, info->parameter_count == 1 ? "" : "s", info->name,
        info->parameter_count == 1 ? "s" : "", needed);
    if (*bytes > needed)
      return fail_with((FailedCall){.code = cudaErrorLaunchOutOfResources, .help = MISFIT_HELP},
                       "%s", misfit);
    report_too_few(info, misfit);
    buffer = memcpy(memset(arena_alloc(arena, needed), 0, needed), buffer, *bytes);
  }
  *arguments = ARENA_NEW(arena, void *, info->parameter_count);
  for (size_t i = 0; i < info->parameter_count; i++)
    (*arguments)[i] = buffer + info->parameters[i].offset;
  return cudaSuccess;
}

static CUresult launch(const cudaLaunchConfig_t *config, CUfunction handle, void **arguments,
                       void **extra) {
  ModuleFunction *function = NULL;
  DRIVER_TRY(modules_resolve(handle, &function));
  DRIVER_TRY(
      check_same_context(function->module->context, "function", runtime.context, "the launch"));
  Arena arena = {0};
  cudaError_t error = launch_unpack(&arena, function, &arguments, extra);
  if (!error) error = cudaLaunchKernelExC(config, function, arguments);
  arena_free(&arena);
  return driver_result(error);
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                        CUstream stream, void **arguments, void **extra) {
  DRIVER_CALL(CONTEXT);
  cudaLaunchConfig_t config = {
      {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, stream, NULL, 0};
  return launch(&config, function, arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridX, unsigned gridY,
                                   unsigned gridZ, unsigned blockX, unsigned blockY,
                                   unsigned blockZ, unsigned sharedBytes, CUstream stream,
                                   void **arguments) {
  DRIVER_CALL(CONTEXT);
  cudaLaunchAttribute together = {cudaLaunchAttributeCooperative, .val.cooperative = 1};
  cudaLaunchConfig_t config = {
      {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes, stream, &together, 1};
  return launch(&config, function, arguments, NULL);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *config, CUfunction function, void **arguments,
                          void **extra) {
  DRIVER_CALL(CONTEXT);
  _Static_assert(sizeof(CUlaunchAttribute) == sizeof(cudaLaunchAttribute),
                 "they are laid out alike");
  DRIVER_TRY(check_given(config, "configuration"));
  cudaLaunchConfig_t twin = {{config->gridDimX, config->gridDimY, config->gridDimZ},
                             {config->blockDimX, config->blockDimY, config->blockDimZ},
                             config->sharedMemBytes,
                             config->hStream,
                             (cudaLaunchAttribute *)config->attrs,
                             config->numAttrs};
  return launch(&twin, function, arguments, extra);
}

// Launches in several steps

CUresult cuFuncSetBlockShape(CUfunction function, int x, int y, int z) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(modules_resolve(function, &function));
  function->block = (dim3){(unsigned)x, (unsigned)y, (unsigned)z};
  return CUDA_SUCCESS;
}

CUresult cuFuncSetSharedSize(CUfunction function, unsigned bytes) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(modules_resolve(function, &function));
  function->shared_bytes = bytes;
  return CUDA_SUCCESS;
}

// Makes room for the parameters up to `end`.
static cudaError_t reach(CUfunction *function, uint64_t end) {
  TRY(modules_resolve(*function, function));
  if (end > DEVICE_PARAMETER_BYTES)
    return fail(cudaErrorInvalidValue, "a kernel's parameters have at most %d bytes",
                DEVICE_PARAMETER_BYTES);
  while ((*function)->parameters.count < end) VEC_PUSH(&(*function)->parameters, 0);
  return cudaSuccess;
}

CUresult cuParamSetSize(CUfunction function, unsigned bytes) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(reach(&function, bytes));
  function->parameters.count = bytes;
  return CUDA_SUCCESS;
}

CUresult cuParamSetv(CUfunction function, int offset, void *value, unsigned bytes) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_given(value, "value"));
  DRIVER_TRY(reach(&function, (uint64_t)(unsigned)offset + bytes));
  if (bytes) memcpy(function->parameters.items + offset, value, bytes);
  return CUDA_SUCCESS;
}

CUresult cuParamSeti(CUfunction function, int offset, unsigned value) {
  DRIVER_CALL(INIT);
  return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuParamSetf(CUfunction function, int offset, float value) {
  DRIVER_CALL(INIT);
  return cuParamSetv(function, offset, &value, sizeof value);
}

CUresult cuLaunchGridAsync(CUfunction function, int width, int height, CUstream stream) {
  DRIVER_CALL(CONTEXT);
  DRIVER_TRY(modules_resolve(function, &function));
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, function->parameters.items,
                   CU_LAUNCH_PARAM_BUFFER_SIZE, &function->parameters.count, CU_LAUNCH_PARAM_END};
  cudaLaunchConfig_t config = {{(unsigned)width, (unsigned)height, 1},
                               function->block,
                               function->shared_bytes,
                               stream,
                               NULL,
                               0};
  return launch(&config, function, NULL, extra);
}

CUresult cuLaunchGrid(CUfunction function, int width, int height) {
  DRIVER_CALL(CONTEXT);
  return cuLaunchGridAsync(function, width, height, NULL);
}

CUresult cuLaunch(CUfunction function) {
  DRIVER_CALL(CONTEXT);
  return cuLaunchGridAsync(function, 1, 1, NULL);
}
