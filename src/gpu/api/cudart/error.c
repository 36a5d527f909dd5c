#include "gpu/api/cudart/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/status.h"
#include "channel/channel.h"

static const ErrorText error_texts[] = {
#define WARPLAB_ERROR(name, code, message) {name, #name, message},
#include "warplab/errors.def"
#undef WARPLAB_ERROR
};

ErrorText error_text(cudaError_t code) {
  for (size_t i = 0; i < COUNT_OF(error_texts); i++)
    if (error_texts[i].code == code) return error_texts[i];
  return (ErrorText){code, "unrecognized error code", "unrecognized error code"};
}

cudaError_t fail_quietly(cudaError_t code) { return runtime_thread.last_error = code; }

static cudaError_t announce(FailedCall failure, const char *format, va_list arguments) {
  char reason[512];
  vsnprintf(reason, sizeof reason, format, arguments);
  failure.call = runtime.platform->call;
  failure.code_name = error_text((cudaError_t)failure.code).name;
  failure.reason = reason;
  NOTIFY(runtime.platform, call_failed, &failure);
  return fail_quietly((cudaError_t)failure.code);
}

cudaError_t fail(cudaError_t code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  announce((FailedCall){.code = (int)code}, format, arguments);
  va_end(arguments);
  return code;
}

cudaError_t fail_with(FailedCall failure, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  cudaError_t code = announce(failure, format, arguments);
  va_end(arguments);
  return code;
}

cudaError_t fail_for(const Failure *failure) {
  static const cudaError_t codes[] = {
      [FAILURE_UNLOADED] = cudaErrorCudartUnloading,
      [FAILURE_INVALID_VALUE] = cudaErrorInvalidValue,
      [FAILURE_BAD_SHAPE] = cudaErrorInvalidValue,
      [FAILURE_NOT_RESIDENT] = cudaErrorCooperativeLaunchTooLarge,
      [FAILURE_CARD_FULL] = cudaErrorMemoryAllocation,
      [FAILURE_COMPUTER_FULL] = cudaErrorMemoryAllocation,
  };
  FailureKind kind = failure->kind;
  if (kind == FAILURE_UNSUPPORTED)
    runtime_refuse(failure->reason.message, failure->kernel, failure->reason.where);
  bool has_own_code = runtime.hip_names && kind == FAILURE_BAD_SHAPE;
  return fail_with(
      (FailedCall){.code = (int)(has_own_code ? cudaErrorInvalidConfiguration : codes[kind]),
                   .help = failure->help,
                   .launch = failure->launch,
                   .is_machines_fault = kind == FAILURE_COMPUTER_FULL},
      "%s", failure->reason.message);
}

cudaError_t check_handle(const HandleTable *table, const void *pointer, cudaError_t code) {
  const Handle *handle = handle_find(table, pointer);
  if (handle && handle->is_live) return cudaSuccess;
  return fail(code, "the %s was %s", table->noun, handle ? "already destroyed" : "never created");
}

void runtime_refuse(const char *message, const char *kernel, SourceLoc where) {
  output_flush(&runtime.platform->output);
  fflush(NULL);
  channel_refused(message, kernel,
                  (Location){.source = where, .host_return = runtime.platform->call.caller});
  _exit(STATUS_UNSUPPORTED);
}

void runtime_refuse_feature(const char *feature) {
  char message[256];
  snprintf(message, sizeof message, "the virtual GPU does not support %s", feature);
  runtime_refuse(message, NULL, (SourceLoc){0});
}
