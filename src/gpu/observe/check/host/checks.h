// The host-side checks, and what they share.
#pragma once
#include "channel/channel.h"
#include "gpu/memory/side_table.h"
#include "gpu/observe/check/host/kept_touches.h"
#include "gpu/observe/check/host/protection.h"
#include "gpu/observe/check/wording.h"
#include "gpu/observe/imports.h"
#include "gpu/observe/shelf.h"
#include "gpu/observe/work.h"

// unset_memory.c, under the lock of `pending`.
typedef struct {
  SideTable regions;
  ByteRange hull; // of the addresses of all that it has followed
  bool all_code_has_hooks;
  uint64_t work_count;
  Observer of_launches, of_waiting_launches;
  VEC(uint64_t) reached; // the addresses of those that the launch in progress has come to
} UnsetMemory;

// unread_result.c: what becomes of the kernels' results.
typedef struct {
  uint64_t launch_count;
  bool has_outlet;      // some result may have reached the host
  bool writes_anywhere; // a kernel has stored through a pointer that it loaded
  bool has_other_numbers, streams_numbers, has_failed_call, is_told;
  // Of the last launch that stored:
  const KernelInfo *kernel;
  uint64_t result_id;
  const void *launched_by, *freed_by;
  const void *_Atomic printed_at; // the first number since the last launch
} ResultsFate;

// All that the checks remember. It is each one's `self`.
typedef struct {
  AddressSpace *memory;
  VEC(struct Unasked) unasked;  // api_error.c
  const Work *copy_in_progress; // host_buffer.c
  bool has_failed_kernel;       // leak.c
  bool has_replaced_imports;    // host_imports.c
  UnsetMemory unset;
  SideTable dossiers;           // dossier.c
  VEC(struct Dossier *) arrays; // of the launch that is beginning
  Map grid_looks;               // short_grid.c
  ResultsFate outcome;

  // stream_order.c keeps the rest, under the lock of `pending`.
  WorkOrder order;
  Pending pending;
  Protection protection;
  struct FollowedWork *followed; // the work in progress, or the last
  Shelf waiting;
  bool has_read_imports, has_non_blocking_streams, has_host_visible_memory;
  Touches touches; // of the work that has just ended
  KeptTouches kept;
  uint64_t call_count, wait_count;
  const void *last_waiter;
  VEC(Issue) last_in_stream; // missing_sync.c
  struct TimerWatch *timer;  // early_timer.c
} HostChecks;

#define CHECK(name) extern const WorkObserver name##_check;
#include "gpu/observe/check/host/checks.def"
#undef CHECK

// Before a crash: reports the failed calls that are still held back.
void api_errors_flush(HostChecks *checks);

// For imports_visit.
AnyFunction unread_result_note_import(const char *name, void *checks);

// Where this thread is in the user's own code. In a signal handler, `interrupted_at` is the
// address that it will return to, and `host_return` what stands for it; both are NULL elsewhere.
Location user_location(const void *interrupted_at, const void *host_return);

// Each region that a pointer among the launch's arguments leads to, if the kernel may write to it.
// `offset` is where in the region it points.
typedef void OutputVisitor(Region *region, uint64_t offset, void *context);
void for_each_output(const Launch *launch, OutputVisitor *visit, void *context);
