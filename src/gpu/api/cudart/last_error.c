// The calls that ask for an error, its name or its message.
#include "gpu/api/cudart/runtime.h"

static cudaError_t asked(cudaError_t code, bool is_last_error) {
  if (code != cudaSuccess) NOTIFY(runtime.platform, error_asked, (int)code, is_last_error);
  return code;
}

cudaError_t cudaPeekAtLastError(void) {
  API_QUERY;
  return asked(runtime_thread.last_error, true);
}

cudaError_t cudaGetLastError(void) {
  API_QUERY;
  cudaError_t code = runtime_thread.last_error;
  runtime_thread.last_error = cudaSuccess;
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
