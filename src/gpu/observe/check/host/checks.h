// The host-side checks, and what they share.
#pragma once
#include "channel/channel.h"
#include "gpu/observe/check/host/kept_touches.h"
#include "gpu/observe/check/host/protection.h"
#include "gpu/observe/check/wording.h"
#include "gpu/observe/shelf.h"
#include "gpu/observe/work.h"

// All that the checks remember. It is each one's `self`.
typedef struct {
  AddressSpace *memory;
  VEC(struct Unasked) unasked;  // api_error.c
  const Work *copy_in_progress; // host_buffer.c
  bool has_failed_kernel;       // leak.c
  Arena writers_arena;          // unwritten_output.c
  Map writers;                  // by the address of the Region, which a later one may reuse

  // stream_order.c keeps the rest, under the lock of `pending`.
  WorkOrder order;
  Pending pending;
  Protection protection;
  struct FollowedWork *followed; // the work in progress, or the last
  Shelf waiting;
  bool has_read_imports, has_non_blocking_streams, has_host_visible_memory;
  Touches touches; // of the work that has just ended
  KeptTouches kept;
  uint64_t wait_count;
  const void *last_waiter;
  VEC(Issue) last_in_stream; // missing_sync.c
  struct TimerWatch *timer;  // early_timer.c
} HostChecks;

#define CHECK(name) extern const WorkObserver name##_check;
#include "gpu/observe/check/host/checks.def"
#undef CHECK

// Before a crash: reports the failed calls that are still held back.
void api_errors_flush(HostChecks *checks);

// Where this thread is in the user's own code. In a signal handler, `interrupted_at` is the
// address that it will return to, and `host_return` what stands for it; both are NULL elsewhere.
Location user_location(const void *interrupted_at, const void *host_return);

// Each region that a pointer among the launch's arguments leads to, if the kernel may write to it.
// `offset` is where in the region it points.
typedef void OutputVisitor(Region *region, uint64_t offset, void *context);
void for_each_output(const Launch *launch, OutputVisitor *visit, void *context);
