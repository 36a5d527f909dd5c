#include "gpu/api/cudart/device_notes.h"

#include <stdarg.h>
#include <stdio.h>

#include "channel/channel.h"

// All the calls at one site that failed with one code.
typedef struct DeviceFailure {
  uint32_t site;
  cudaError_t code;
  const char *name, *help;
  char reason[256];
  uint64_t count;
  bool was_asked; // as on the host, it is then only a warning
} DeviceFailure;

DeviceCaller device_caller(Family *family, const DeviceCall *call) {
  if (!family->notes) family->notes = alloc_zeroed(1, sizeof(GridNotes));
  GridNotes *grid = family->notes;
  const uint64_t key[] = {call->actor.block, call->actor.warp, call->actor.lanes};
  void **thread = map_slot(&grid->threads, key, sizeof key);
  if (!*thread) *thread = ARENA_NEW(&grid->arena, ThreadNotes, 1);
  return (DeviceCaller){family, call, grid, *thread, NULL};
}

cudaError_t device_fail(const DeviceCaller *caller, cudaError_t code, const char *help,
                        const char *format, ...) {
  DeviceFailure *failure = NULL;
  VEC_FOR_EACH (known, &caller->grid->failures)
    if ((*known)->site == caller->call->actor.site && (*known)->code == code) failure = *known;
  if (!failure) {
    failure = ARENA_NEW(&caller->grid->arena, DeviceFailure, 1);
    *failure = (DeviceFailure){caller->call->actor.site, code, caller->name, .help = help};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(failure->reason, sizeof failure->reason, format, arguments);
    va_end(arguments);
    VEC_PUSH(&caller->grid->failures, failure);
  }
  failure->count++;
  caller->thread->failure = failure;
  return caller->thread->last_error = code;
}

cudaError_t device_last_error(const DeviceCaller *caller, bool clears) {
  ThreadNotes *thread = caller->thread;
  cudaError_t code = thread->last_error;
  if (thread->failure) thread->failure->was_asked = true;
  if (clears) thread->last_error = cudaSuccess;
  return code;
}

static void report(const KernelInfo *kernel, const DeviceFailure *failure, Arena *arena) {
  const char *what = failure->name ? arena_format(arena, "`%s`", failure->name) : "a launch";
  channel_finding(&(Finding){
      .kind = FINDING_API_ERROR,
      .only_warns = failure->was_asked,
      .message = arena_format(arena, "%s in a kernel failed: %s", what, failure->reason),
      .help = failure->help,
      .kernel = kernel->name,
      .count = failure->count,
      .locations = {{.source = kernel->sites[failure->site].where,
                     .label =
                         arena_format(arena, "this gives %s", error_text(failure->code).name)}},
      .location_count = 1,
      .notes = {"only the kernel's own `cudaGetLastError()` tells of this; the host's does not"},
      .note_count = !failure->was_asked});
}

void device_notes_finish(Family *family) {
  GridNotes *grid = family->notes;
  if (!grid) return;
  VEC_FOR_EACH (failure, &grid->failures)
    if (family->launch->checked)
      report(kernel_info(family->launch->kernel), *failure, &grid->arena);
  VEC_FREE(&grid->failures);
  map_free(&grid->threads);
  map_free(&grid->block_streams);
  arena_free(&grid->arena);
  free(grid);
}
