// Each thread's last error, and the names and messages of errors.
#include <stdarg.h>
#include <stdio.h>

#include "base/alloc.h"
#include "gpu/api/cudart/runtime.h"

typedef struct {
  cudaError_t code;
  const char *name, *message;
} ErrorText;

static const ErrorText error_texts[] = {
#define WARPLAB_ERROR(name, code, message) {name, #name, message},
#include "warplab/errors.def"
#undef WARPLAB_ERROR
};

static _Thread_local cudaError_t last_error;

static ErrorText error_text(cudaError_t code) {
  for (size_t i = 0; i < COUNT_OF(error_texts); i++)
    if (error_texts[i].code == code) return error_texts[i];
  return (ErrorText){code, "unrecognized error code", "unrecognized error code"};
}

cudaError_t fail_quietly(cudaError_t code) { return last_error = code; }

static cudaError_t announce(FailedCall failure, const char *format, va_list arguments) {
  char reason[512];
  vsnprintf(reason, sizeof reason, format, arguments);
  failure.call = runtime.call;
  failure.code_name = error_text((cudaError_t)failure.code).name;
  failure.reason = reason;
  NOTIFY(call_failed, &failure);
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

static cudaError_t asked(cudaError_t code, bool is_last_error) {
  if (code != cudaSuccess) NOTIFY(error_asked, (int)code, is_last_error);
  return code;
}

cudaError_t cudaPeekAtLastError(void) {
  API_QUERY;
  return asked(last_error, true);
}

cudaError_t cudaGetLastError(void) {
  API_QUERY;
  cudaError_t code = last_error;
  last_error = cudaSuccess;
  return asked(code, true);
}

const char *cudaGetErrorName(cudaError_t error) {
  API_QUERY;
  return error_text(asked(error, false)).name;
}

const char *cudaGetErrorString(cudaError_t error) {
  API_QUERY;
  return error_text(asked(error, false)).message;
}
