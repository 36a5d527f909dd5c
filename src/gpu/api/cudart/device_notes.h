// What the device's runtime keeps of one grid's threads, and of their calls that failed.
#pragma once
#include <warplab/device_calls.h>

#include "gpu/api/cudart/runtime.h"
#include "gpu/context/code.h"
#include "gpu/context/family.h"

typedef struct {
  struct __warplab_configuration configuration;
  cudaError_t last_error;
  struct DeviceFailure *failure; // behind that error, or NULL
  uint32_t issued;
  uint32_t own_stream; // 1 + its number, or 0
} ThreadNotes;

typedef struct {
  Arena arena;
  Map threads, block_streams;
  VEC(struct DeviceFailure *) failures;
  uint64_t launching_threads;
  uint64_t known_address; // of the kernel that was named last
  KernelFunction *known_function;
} GridNotes;

// One call in progress.
typedef struct {
  Family *family;
  const DeviceCall *call;
  GridNotes *grid;
  ThreadNotes *thread;
  const char *name; // as "cudaMemcpyAsync"
} DeviceCaller;

DeviceCaller device_caller(Family *family, const DeviceCall *call);
// Makes `code` the thread's last error, and returns it.
__attribute__((format(printf, 4, 5))) cudaError_t device_fail(const DeviceCaller *caller,
                                                              cudaError_t code, const char *help,
                                                              const char *format, ...);
cudaError_t device_last_error(const DeviceCaller *caller, bool clears);
// A LaunchApi's `finish`: the failures become findings.
void device_notes_finish(Family *family);
