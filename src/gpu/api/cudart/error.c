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

static const ErrorText driver_names[] = {
#define WARPLAB_DRIVER_ERROR(name, code) {(cudaError_t)(code), #name, NULL},
#include "warplab/driver/errors.def"
#undef WARPLAB_DRIVER_ERROR
};

ErrorText error_text(cudaError_t code) {
  if (code == cudaErrorNotSupported && runtime.refusal)
    return (ErrorText){code, "cudaErrorNotSupported", runtime.refusal};
  for (size_t i = 0; i < COUNT_OF(error_texts); i++)
    if (error_texts[i].code == code) return error_texts[i];
  return (ErrorText){code, "unrecognized error code", "unrecognized error code"};
}

static const char *driver_message(int code) {
  enum { CONTEXT_ALREADY_CURRENT = 202, KEY_ROTATION = 916 }; // which the runtime lacks
  if (code == CONTEXT_ALREADY_CURRENT) return "context already current";
  if (code == KEY_ROTATION) return "an error happened during the key rotation sequence";
  return error_text((cudaError_t)code).message;
}

ErrorText driver_error_text(int code) {
  for (size_t i = 0; i < COUNT_OF(driver_names); i++)
    if ((int)driver_names[i].code == code)
      return (ErrorText){driver_names[i].code, driver_names[i].name, driver_message(code)};
  return (ErrorText){0};
}

int driver_error_code(cudaError_t code) {
  if (code == cudaErrorInvalidDeviceFunction) return cudaErrorInvalidResourceHandle;
  return !code || driver_error_text((int)code).name ? (int)code : cudaErrorInvalidValue;
}

cudaError_t fail_quietly(cudaError_t code) { return runtime_thread.last_error = code; }

static cudaError_t announce(FailedCall failure, const char *format, va_list arguments) {
  vsnprintf(runtime.last_reason, sizeof runtime.last_reason, format, arguments);
  failure.call = runtime.platform->call;
  failure.code_name = error_text((cudaError_t)failure.code).name;
  if (runtime_thread.is_in_driver && !runtime.hip_names) {
    failure.code = driver_error_code((cudaError_t)failure.code);
    failure.code_name = driver_error_text(failure.code).name;
  }
  failure.reason = runtime.last_reason;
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
      [FAILURE_NO_REGISTERS] = cudaErrorLaunchOutOfResources,
      [FAILURE_NOT_RESIDENT] = cudaErrorCooperativeLaunchTooLarge,
      [FAILURE_CARD_FULL] = cudaErrorMemoryAllocation,
      [FAILURE_COMPUTER_FULL] = cudaErrorMemoryAllocation,
  };
  FailureKind kind = failure->kind;
  if (kind == FAILURE_UNSUPPORTED)
    return fail_unsupported(failure->reason.message, NULL, failure->kernel, failure->reason.where);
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

static void say_refused(const char *message, const char *help, const char *kernel,
                        SourceLoc where) {
  output_flush(&runtime.platform->output);
  fflush(NULL);
  channel_refused(message, help, kernel,
                  (Location){.source = where, .host_return = runtime.platform->call.caller});
}

static Diag about_feature(const char *feature) {
  Diag diag = {0};
  diag_error(&diag, "the virtual GPU does not support %s", feature);
  return diag;
}

cudaError_t fail_unsupported(const char *message, const char *help, const char *kernel,
                             SourceLoc where) {
  say_refused(message, help, kernel, where);
  if (!runtime.is_guest) _exit(STATUS_UNSUPPORTED);
  if (!runtime.refusal || strcmp(runtime.refusal, message) != 0)
    runtime.refusal = arena_format(&runtime.platform->lasting, "%s", message);
  return fail_quietly(cudaErrorNotSupported);
}

cudaError_t fail_feature(const char *feature) {
  Diag about = about_feature(feature);
  return fail_unsupported(about.message, NULL, NULL, (SourceLoc){0});
}

void runtime_refuse(const char *message, const char *kernel, SourceLoc where) {
  say_refused(message, NULL, kernel, where);
  _exit(STATUS_UNSUPPORTED);
}

void runtime_refuse_feature(const char *feature) {
  Diag about = about_feature(feature);
  runtime_refuse(about.message, NULL, (SourceLoc){0});
}
