// A factor such as `alpha`. The handle's pointer mode says whether it lies on the host, where it is
// read at the call, or on the device, where it is read when the task runs.
#pragma once
#include "gpu/api/libraries/library.h"
#include "gpu/api/libraries/numbers.h"

typedef struct {
  const void *pointer; // NULL once `bytes` has the value
  cudaDataType type;
  _Alignas(AnyNumber) uint8_t bytes[sizeof(AnyNumber)];
} LibraryScalar;

#define SCALAR_MODE_HELP                                                                           \
  "the handle's pointer mode says that factors and results are in device memory: put this one "    \
  "there too, or set the mode back to that of the host"

// At the call. If it returns false, that has failed with `invalid`.
bool scalar_take(LibraryScalar *scalar, const char *name, bool is_on_device, LibraryStatus invalid);
// In the task, before its value is used.
void scalar_fetch(TaskRun *run, LibraryScalar *scalar, const char *name);

static inline AnyNumber scalar_value(const LibraryScalar *scalar) {
  return number_get(scalar->bytes, scalar->type);
}
