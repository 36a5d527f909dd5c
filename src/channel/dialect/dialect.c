#include "channel/dialect/dialect.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/alloc.h"

typedef struct {
  const char *twin, *cuda;
} NamePair;

static const NamePair hip_names[] = {
    {"hip/hip_runtime", "cuda_runtime"},
    {"hip/hip_runtime_api", "cuda_runtime_api"},
#include "name_pairs.inc"
};

// Those that findings advise.
static const NamePair driver_names[] = {
    {"cuMemAlloc", "cudaMalloc"},
    {"cuMemFree", "cudaFree"},
    {"cuMemAllocHost", "cudaMallocHost"},
    {"cuMemFreeHost", "cudaFreeHost"},
    {"cuMemAllocManaged", "cudaMallocManaged"},
    {"cuMemHostRegister", "cudaHostRegister"},
    {"cuMemHostUnregister", "cudaHostUnregister"},
    {"cuMemcpy", "cudaMemcpy"},
    {"cuMemcpyAsync", "cudaMemcpyAsync"},
    {"cuMemcpyHtoD", "cudaMemcpyHostToDevice"},
    {"cuMemcpyDtoH", "cudaMemcpyDeviceToHost"},
    {"cuMemcpyDtoD", "cudaMemcpyDeviceToDevice"},
    {"cuMemsetD8", "cudaMemset"},
    {"cuCtxSynchronize", "cudaDeviceSynchronize"},
    {"cuCtxSetCurrent", "cudaSetDevice"},
    {"cuCtxEnablePeerAccess", "cudaDeviceEnablePeerAccess"},
    {"cuMemPoolSetAccess", "cudaMemPoolSetAccess"},
    {"cuStreamSynchronize", "cudaStreamSynchronize"},
    {"cuStreamWaitEvent", "cudaStreamWaitEvent"},
    {"CU_STREAM_NON_BLOCKING", "cudaStreamNonBlocking"},
    {"cuEventRecord", "cudaEventRecord"},
    {"cuEventSynchronize", "cudaEventSynchronize"},
    {"cuEventElapsedTime", "cudaEventElapsedTime"},
    {"cuFuncSetAttribute", "cudaFuncSetAttribute"},
    {"cuGetErrorString", "cudaGetErrorString"},
};

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

static const char *find_twin(const NamePair *pairs, size_t count, const char *word, size_t length) {
  if (!memmem(word, length, "cu", 2) && strncmp(word, "CU", 2) != 0 &&
      strncasecmp(word, "nvrtc", 5) != 0)
    return NULL;
  for (size_t i = 0; i < count; i++)
    if (strncmp(pairs[i].cuda, word, length) == 0 && !pairs[i].cuda[length]) return pairs[i].twin;
  return NULL;
}

static void translate(Text *out, const char *text, const NamePair *pairs, size_t count) {
  while (*text) {
    size_t length = 1;
    while (text[length] && is_word_character(text[length]) == is_word_character(*text)) length++;
    const char *twin = find_twin(pairs, count, text, length);
    text_append(out, twin ? twin : text, twin ? strlen(twin) : length);
    text += length;
  }
}

void dialect_to_hip(Text *out, const char *text) {
  translate(out, text, hip_names, COUNT_OF(hip_names));
}

void dialect_to_hip_prose(Text *out, const char *text) {
  static const NamePair prefixes[] = {
      {"`hipblas", "`cublas"},     {"HIPBLAS_", "CUBLAS_"}, {"hipBLAS ", "cuBLAS "},
      {"`hipfft", "`cufft"},       {"HIPFFT_", "CUFFT_"},   {"`hipsparse", "`cusparse"},
      {"HIPSPARSE_", "CUSPARSE_"}, {"`hiprand", "`curand"}, {"HIPRAND_", "CURAND_"}};
  Arena arena = {0};
  for (size_t i = 0; i < COUNT_OF(prefixes); i++)
    text = text_replace(&arena, text, prefixes[i].cuda, prefixes[i].twin);
  dialect_to_hip(out, text);
  arena_free(&arena);
}

// Words in backticks are code.
void dialect_to_amd_prose(Text *out, const char *text) {
  Text worded = {0};
  bool is_code = false;
  while (*text) {
    size_t length = 1;
    while (is_word_character(*text) && is_word_character(text[length])) length++;
    is_code ^= *text == '`';
    bool is_plural = length == strlen("warps") && text[length - 1] == 's';
    if (!is_code && length - is_plural == strlen("warp") && text_starts_with(text, "warp"))
      text_format(&worded, "wavefront%s", is_plural ? "s" : "");
    else
      text_append(&worded, text, length);
    text += length;
  }
  dialect_to_hip_prose(out, text_string(&worded));
  text_free(&worded);
}

void dialect_to_driver(Text *out, const char *text) {
  Arena arena = {0};
  text = text_replace(&arena, text, "`cudaGetLastError()` after a launch", "`cuLaunchKernel`");
  translate(out, text, driver_names, COUNT_OF(driver_names));
  arena_free(&arena);
}
