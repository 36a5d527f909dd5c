// What a program hands the driver as code comes in, and PTX goes out, with its sources on disk. An
// image is the text of one file of PTX, or of several that were linked.
#pragma once
#include "base/strings.h"
#include "gpu/api/driver/entry.h"

// Adds the image's files to `files`. `name` is for PTX that names no source, and may be NULL.
cudaError_t image_unpack(Arena *arena, const char *image, const char *name, Strings *files);
cudaError_t image_read(Arena *arena, const char *path, const char **image);
const char *image_pack(Arena *arena, const Strings *files);

// Where the options of a load or a link want their logs. A zeroed one wants none.
typedef struct {
  char *errors;
  size_t error_bytes;
  void **error_length; // the value of the option that gave the size
} JitLogs;

// Answers the options that ask for something, and empties the logs. The rest only tune machine
// code.
cudaError_t jit_read_options(unsigned count, const CUjit_option *options, void **values,
                             JitLogs *logs);
// Writes the reason for the call's `error` to the log, if there is one. Returns `error`.
cudaError_t jit_log(const JitLogs *logs, cudaError_t error);
