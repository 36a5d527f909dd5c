// The seam between the runtime and those who watch the host's side of a program: the work that it
// issues to streams, what orders that work, and its allocations and failed calls.
//
// Observers hear of work when it runs: when it is issued, unless it queues behind work that waits.
// A piece of work comes after the earlier work of its stream, after whatever that stream was told
// to wait for, and after everything that the host has waited for. The runtime spells the default
// stream's rules out as `stream_follows` events.
//
// Events come one at a time, under the runtime's lock. Pointers in one last only for the call.
#pragma once
#include "channel/record.h"
#include "gpu/engine/launch.h"

// Small numbers, which are used again after a destroy. Stream 0 is the legacy default stream;
// with several cards, stream i is card i's.
typedef uint32_t StreamId;
typedef uint32_t EventId;

// A call of the API.
typedef struct {
  const char *name;   // as "cudaMemcpy"; a <<<...>>> is "cudaLaunchKernel"
  const void *caller; // the return address in the user's host code
} Call;

// One launch of a graph. Its branches run in streams of their own, ordered by events.
typedef struct {
  uint64_t serial; // 0 for work that is in no graph
  StreamId stream; // that it was launched into
  const void *caller;
} GraphLaunch;

typedef enum {
  WORK_KERNEL,   // it has no ranges: the events of its launch show what it touches
  WORK_COPY,     // reads one range, and writes one of the same extent
  WORK_FILL,     // writes one
  WORK_CALLBACK, // host code, which has none
  WORK_ALLOCATE, // cudaMallocAsync, which writes its whole region
  WORK_FREE,     // cudaFreeAsync, likewise
  WORK_PREFETCH, // reads one of managed memory, but in no way that can race
  WORK_LIBRARY,  // a call of cuBLAS or the like, with any ranges; none if it has `failed`
} WorkKind;

// The size of a range. A plain one has a single row.
typedef struct {
  uint64_t row_bytes, rows, slices;
} Extent;

// Bytes that a piece of work reads or writes: rows at even distances, in slices at even distances.
typedef struct {
  uint64_t address;
  uint64_t row_pitch, slice_pitch;
  Extent extent;
  Region *region; // NULL for pageable host memory
} WorkRange;

typedef struct {
  const WorkRange *items;
  size_t count;
} WorkRanges;

typedef struct {
  WorkKind kind;
  StreamId stream;
  unsigned card;
  bool is_in_default_stream; // the legacy one of its context
  Call call;                 // in a graph, the one that described the node
  GraphLaunch graph;
  Launch *launch;                    // WORK_KERNEL: `begin_work` may add an Observer to it
  const struct LibraryWork *library; // WORK_LIBRARY: see library_work.h
  WorkRanges reads, writes;
  bool failed; // at `end_work`: the kernel ended abnormally
  // These two are decided after `begin_work`. Work that is replayed has all its effect on memory,
  // but does not run, so a launch's observers hear nothing. They keep what they learn of a launch
  // under its `recording`, a small number or 0, and use that when a launch with the number is
  // replayed.
  bool is_replayed;
  uint32_t recording;
  bool is_late;                  // it had to queue, so the program has gone on since it issued this
  bool has_waited;               // at `end_work`: it stepped aside
  const struct Lineage *lineage; // observe/lineage.h, if a kernel issued it; or NULL
} Work;

static inline uint64_t extent_bytes(Extent extent) {
  return extent.row_bytes * extent.rows * extent.slices;
}
static inline bool range_is_on_host(const WorkRange *range) {
  return !range->region || region_is_pinned(range->region);
}
static inline bool range_is_host_visible(const WorkRange *range) {
  return !range->region || region_is_host_visible(range->region);
}
// Rows are counted through all slices.
static inline uint64_t range_row_count(const WorkRange *range) {
  return range->extent.rows * range->extent.slices;
}
static inline uint64_t range_row_address(const WorkRange *range, uint64_t row) {
  return range->address + row / range->extent.rows * range->slice_pitch +
         row % range->extent.rows * range->row_pitch;
}

// Managed memory counts as the device's.
TransferKind copy_direction(const WorkRange *to, const WorkRange *from);
// Of a copy or fill.
TransferKind work_transfer_kind(const Work *work);
// Whether none of its ranges is pageable memory.
bool work_is_pinned(const Work *work);
// What it writes or, if it writes nothing, what it reads.
uint64_t work_bytes(const Work *work);

// WAIT_FOR_DEVICE is for all work so far. With several contexts, a wait for one is told by streams.
typedef enum {
  WAIT_FOR_DEVICE,
  WAIT_FOR_STREAM,
  WAIT_FOR_EVENT,
  WAIT_FOR_STAGING, // for a stream, whose last copy may still be on its way from the driver's
                    // buffer
} HostWaitKind;

// The host goes on only after this work. It comes from a synchronize, a query that succeeded, a
// free, or a copy or fill that blocks; for those two it follows their `end_work`.
typedef struct {
  HostWaitKind kind;
  uint32_t id; // of the stream or event; an event was recorded
  Call call;
} HostWait;

// A call returned an error of its own: not cudaErrorNotReady, nor a kernel's sticky error.
typedef struct {
  Call call;
  int code; // of a library, the negative of its status
  const char *code_name;
  const char *reason, *help; // as "2048 threads in a block; at most 1024"; `help` may be NULL
  const Launch *launch;      // a launch that was refused, or NULL
  const Region *region;      // the allocation concerned, live or freed, or NULL
  Region *unwritten;         // what a copy or fill would have written to, or NULL
  const void *related;       // another call that has a part in it, or NULL
  const char *related_label; // a literal
  bool is_machines_fault;    // as a Finding's
} FailedCall;

// Every function may be NULL.
typedef struct {
  void *self;
  // Around each entry into the runtime, and so around all other events.
  void (*begin_call)(void *self, Call call);
  void (*end_call)(void *self, Call call);

  // Before a copy is issued, on the thread that asked for it. It may shorten both ranges alike.
  void (*vet_copy)(void *self, WorkRange *to, WorkRange *from, Call call);
  // After the program has asked for a fill of bytes, with the whole `int` that it passed.
  void (*fill_asked)(void *self, const WorkRange *to, int value, Call call);

  // Around the work's execution.
  void (*begin_work)(void *self, const Work *work);
  void (*end_work)(void *self, const Work *work);
  // Between the two, of a kernel or callback that can go no further by itself. Other work may then
  // begin and end before this does. `work` keeps its address.
  void (*steps_aside)(void *self, const Work *work);
  // Between the two, of a launch that is about to be replayed. If false, it runs.
  bool (*can_replay)(void *self, const Work *work);

  // Around all the events of a graph's launch.
  void (*begin_graph)(void *self, const GraphLaunch *graph);
  void (*end_graph)(void *self, const GraphLaunch *graph);

  void (*stream_created)(void *self, StreamId stream, bool non_blocking, Call call);
  // Further work of `later` comes after all work so far of `earlier`.
  void (*stream_follows)(void *self, StreamId later, StreamId earlier);
  // From now on the event stands for the stream's work so far.
  void (*event_recorded)(void *self, EventId event, StreamId stream, Call call);
  void (*stream_waits)(void *self, StreamId stream, EventId event,
                       Call call);                           // only for a recorded event
  void (*event_timed)(void *self, EventId event, Call call); // cudaEventElapsedTime reads its time
  void (*host_waits)(void *self, const HostWait *wait);

  // Of every region that the program allocates or registers, in stream order or not, and of each
  // __managed__ variable.
  void (*allocated)(void *self, Region *region, Call call);
  void (*freeing)(void *self, Region *region, Call call);

  void (*call_failed)(void *self, const FailedCall *failure);
  // The program asked for its thread's last error, or for the name or message of `code`.
  void (*error_asked)(void *self, int code, bool is_last_error);

  // Once. `unprinted_bytes` of the kernels' printf text were never flushed.
  void (*process_exits)(void *self, int status, uint64_t unprinted_bytes);
} WorkObserver;

typedef VEC(WorkObserver) WorkObservers;
