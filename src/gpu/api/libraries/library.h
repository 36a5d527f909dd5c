// What the entry points of cuBLAS and the other libraries share: how one fails, and how its task
// (gpu/context/task.h) gets into a stream.
//
//     cublasStatus_t cublasExample(cublasHandle_t handle, int n, float *x) {
//       API_QUERY;
//       if (n < 0) return library_fail(STATUS(CUBLAS_STATUS_INVALID_VALUE), NULL, "`n` is %d", n);
//       return library_submit(handle->stream, TASK(scale, &arguments)) ? ... : ...;
//
// They are part of libwarplab, so a program needs no flag to link them. Each loads the host's
// library that does its arithmetic when it first needs it.
#pragma once
#include <library_types.h>

#include "gpu/api/cudart/runtime.h"
#include "gpu/context/task.h"

typedef struct {
  int code;
  const char *name;
} LibraryStatus;

#define STATUS(constant) ((LibraryStatus){constant, #constant})
#define TASK(function, arguments) ((Task){function, arguments, sizeof *(arguments)})

// In place of API_QUERY, for an entry point that does its work by calling others. Findings name it
// rather than them, and the thread gets its current device back.
#define LIBRARY_LAYER                                                                              \
  API_QUERY;                                                                                       \
  __attribute__((cleanup(library_leave_layer), unused)) const LibraryCaller layer_caller =         \
      library_enter_layer()

typedef struct {
  ContextState *current;
  bool is_in_layer;
} LibraryCaller;

LibraryCaller library_enter_layer(void);
void library_leave_layer(const LibraryCaller *caller);

// Reports that the current call failed, and returns the code. `help` may be NULL.
__attribute__((format(printf, 3, 4))) unsigned library_fail(LibraryStatus status, const char *help,
                                                            const char *format, ...);
// Refuses a feature by name, as fail_feature does. A host such as Python gets `code`.
__attribute__((warn_unused_result)) unsigned library_refuse(unsigned code, const char *feature);
// The program asked for a status's name or message, and so knows of the failure.
void library_status_asked(int code);
// Whether `pointer` is a live object of the table. If not, the call has failed with `status`.
bool library_check_handle(const HandleTable *table, const void *pointer, LibraryStatus status);
// The same for whether an object, which `noun` names, was created on the current device.
bool library_check_card(const Context *owner, const char *noun, LibraryStatus status);

// Runs the task in the stream, or adds it to the graph that the stream is capturing. An error is
// CUDA's, and was reported if it is this call's own.
cudaError_t library_submit(cudaStream_t stream, Task task);
// The same for a task with a result for the host, which therefore waits for it.
cudaError_t library_submit_and_wait(cudaStream_t stream, Task task);

// Calls `job` for pieces of 0 to `count`, none but the last shorter than `grain`, on as many
// threads as a kernel gets. The pieces do not depend on the number of threads.
typedef void LibraryJob(void *context, uint64_t begin, uint64_t end);
// Within such a job, it uses the caller's thread alone.
void library_share_out(uint64_t count, uint64_t grain, LibraryJob *job, void *context);
unsigned library_threads(void);
