#include "gpu/api/libraries/library.h"

#include <stdarg.h>
#include <stdio.h>

#include "gpu/api/cudart/capture.h"
#include "gpu/api/cudart/cards.h"
#include "gpu/api/cudart/resolve.h"

LibraryCaller library_enter_layer(void) {
  LibraryCaller caller = {runtime_thread.current, runtime_thread.is_in_layer};
  runtime_thread.is_in_layer = true;
  return caller;
}

void library_leave_layer(const LibraryCaller *caller) {
  runtime_thread.current = caller->current;
  runtime_thread.is_in_layer = caller->is_in_layer;
}

unsigned library_fail(LibraryStatus status, const char *help, const char *format, ...) {
  char reason[512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(reason, sizeof reason, format, arguments);
  va_end(arguments);
  NOTIFY(runtime.platform, call_failed,
         &(FailedCall){runtime.platform->call, -status.code, status.name, reason, .help = help});
  return (unsigned)status.code;
}

unsigned library_refuse(unsigned code, const char *feature) {
  return fail_feature(feature) ? code : 0;
}

void library_status_asked(int code) {
  if (code) NOTIFY(runtime.platform, error_asked, -code, false);
}

bool library_check_handle(const HandleTable *table, const void *pointer, LibraryStatus status) {
  const Handle *handle = handle_find(table, pointer);
  if (handle && handle->is_live) return true;
  library_fail(status, handle ? "destroy it after its last use" : "create it first",
               "the %s was %s", table->noun, handle ? "already destroyed" : "never created");
  return false;
}

bool library_check_card(const Context *owner, const char *noun, LibraryStatus status) {
  if (owner->card == runtime.context->card) return true;
  library_fail(status, "create one for each device, and call `cudaSetDevice` before using it",
               "the %s was created on device %u, but device %u is current", noun, owner->card,
               runtime.context->card);
  return false;
}

static cudaError_t find_stream(cudaStream_t handle, Stream **stream) {
  TRY(runtime_admit());
  TRY(stream_resolve_for_work(handle, stream));
  return check_same_context((*stream)->context, "stream", runtime.context, "this call");
}

cudaError_t library_submit(cudaStream_t stream, Task task) {
  Stream *found = NULL;
  TRY(find_stream(stream, &found));
  if (capture_includes(found))
    capture_add(found, (NodeOperation){.type = cudaGraphNodeTypeKernel, .task = task});
  else
    stream_task(found, &task);
  return cudaSuccess;
}

cudaError_t library_submit_and_wait(cudaStream_t stream, Task task) {
  Stream *found = NULL;
  TRY(find_stream(stream, &found));
  TRY(capture_forbid_in(found,
                        "this call waits for its result: have that stored in device memory"));
  stream_task(found, &task);
  return runtime_wait(WAIT_FOR_STREAM, stream_advance(found));
}
