// api-error: a copy is larger than its buffer in pageable host memory. No runtime knows the size of
// such a buffer, but it shows when the copy faults, or runs out of its function's stack frame.
#include <inttypes.h>
#include <unwind.h>

#include "gpu/observe/check/host/host_access.h"

// A smaller copy fits any variable that it is likely to be meant for.
enum { SMALLEST_CHECKED_BYTES = 17, STACK_REACH_BYTES = 8 << 20 };

static void report(const Work *copy, const WorkRange *range, const char *buffer, const char *help) {
  Arena arena = {0};
  Finding finding = {
      .kind = FINDING_API_ERROR,
      .message = arena_format(&arena, "`%s` copies %" PRIu64 " bytes, but its %s is a smaller %s",
                              copy->call.name, extent_bytes(range->extent),
                              range == copy->writes.items ? "destination" : "source", buffer),
      .help = help,
      .notes = {"a card's runtime cannot tell either, and runs over whatever lies behind it"},
      .note_count = 1};
  add_host_location(&finding, copy->call.caller, "copied here");
  channel_finding(&finding);
  arena_free(&arena);
}

bool host_buffer_check_fault(HostChecks *checks, const HostAccess *access) {
  const Work *copy = checks->copy_in_progress;
  if (!copy) return false;
  const WorkRange *range = access->is_write ? copy->writes.items : copy->reads.items;
  if (range->region || access->address < range->address) return false;
  report(copy, range, "buffer on the host",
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

static void check_stack(const Work *copy, const WorkRange *range) {
  FrameSearch search = {.address = range->address};
  if (range->region || range->address - (uintptr_t)&search > STACK_REACH_BYTES) return;
  _Unwind_Backtrace(find_frame, &search);
  if (search.frame_end && range->extent.row_bytes > search.frame_end - range->address)
    report(copy, range, "local variable",
           "if that variable is a pointer, pass the pointer itself, without `&`");
}

static void begin_work(void *self, const Work *work) {
  HostChecks *checks = self;
  if (work->kind != WORK_COPY) return;
  checks->copy_in_progress = work;
  if (work->writes.items->extent.row_bytes < SMALLEST_CHECKED_BYTES) return;
  check_stack(work, work->writes.items);
  check_stack(work, work->reads.items);
}

static void end_work(void *self, const Work *work) {
  HostChecks *checks = self;
  (void)work;
  checks->copy_in_progress = NULL;
}

const WorkObserver host_buffer_check = {.begin_work = begin_work, .end_work = end_work};
