// api-error: a copy is larger than its buffer in pageable host memory. No runtime knows the size of
// such a buffer, but it shows when the copy faults, or runs out of its function's stack frame.
#include <inttypes.h>
#include <unwind.h>

#include "gpu/observe/check/host/host_access.h"

// A smaller copy fits any variable that it is likely to be meant for.
enum { SMALLEST_CHECKED_BYTES = 17, STACK_REACH_BYTES = 8 << 20 };

static const Work *copy_in_progress;

static void report(const Work *copy, const Place *place, const char *buffer, const char *help) {
  Arena arena = {0};
  Finding finding = {
      .kind = FINDING_API_ERROR,
      .message = arena_format(&arena, "`%s` copies %" PRIu64 " bytes, but its %s is a smaller %s",
                              copy->call.name, extent_bytes(copy->extent),
                              place == &copy->to ? "destination" : "source", buffer),
      .help = help,
      .notes = {"a card's runtime cannot tell either, and runs over whatever lies behind it"},
      .note_count = 1};
  add_host_location(&finding, copy->call.caller, "copied here");
  channel_finding(&finding);
  arena_free(&arena);
}

bool host_buffer_check_fault(const HostAccess *access) {
  const Work *copy = copy_in_progress;
  if (!copy) return false;
  const Place *place = access->is_write ? &copy->to : &copy->from;
  if (place->region || access->address < place->address) return false;
  report(copy, place, "buffer on the host",
         "sizes are in bytes; check the one that allocated the host's buffer, and pass the pointer "
         "itself, without `&`");
  return true;
}

typedef struct {
  uint64_t address, frame_end;
} FrameSearch;

static _Unwind_Reason_Code find_frame(struct _Unwind_Context *context, void *argument) {
  FrameSearch *search = argument;
  uint64_t end = _Unwind_GetCFA(context);
  if (end <= search->address) return _URC_NO_REASON;
  search->frame_end = end;
  return _URC_END_OF_STACK;
}

static void check_stack(const Work *copy, const Place *place) {
  FrameSearch search = {.address = place->address};
  if (place->region || place->address - (uintptr_t)&search > STACK_REACH_BYTES) return;
  _Unwind_Backtrace(find_frame, &search);
  if (search.frame_end && copy->extent.row_bytes > search.frame_end - place->address)
    report(copy, place, "local variable",
           "if that variable is a pointer, pass the pointer itself, without `&`");
}

static void begin_work(const Work *work) {
  if (work->kind != WORK_COPY) return;
  copy_in_progress = work;
  if (work->extent.row_bytes < SMALLEST_CHECKED_BYTES) return;
  check_stack(work, &work->to);
  check_stack(work, &work->from);
}

static void end_work(const Work *work) {
  (void)work;
  copy_in_progress = NULL;
}

const WorkObserver host_buffer_check = {.begin_work = begin_work, .end_work = end_work};
