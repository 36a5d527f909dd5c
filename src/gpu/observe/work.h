// The seam between the runtime and those who watch the host's side of a program: the work that it
// issues to streams, what orders that work, and its allocations and failed calls.
//
// Work runs when it is issued, so order is only bookkeeping. A piece of work comes after the
// earlier work of its stream, after whatever that stream was told to wait for, and after everything
// that the host has waited for. The runtime spells the default stream's rules out as
// `stream_follows` events.
//
// Events come one at a time, under the runtime's lock. Pointers in one last only for the call.
#pragma once
#include "gpu/engine/launch.h"

// Small numbers, which are used again after a destroy. Stream 0 is the legacy default stream.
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
  WORK_KERNEL,
  WORK_COPY,
  WORK_FILL,
  WORK_CALLBACK,
  WORK_ALLOCATE, // cudaMallocAsync, of `to.region`
  WORK_FREE,     // cudaFreeAsync, of `to.region`
  WORK_PREFETCH, // of managed memory: `to` if it goes to the device, else `from`
} WorkKind;

// The size of a copy or fill. A plain one has a single row.
typedef struct {
  uint64_t row_bytes, rows, slices;
} Extent;

// One end of a copy or fill.
typedef struct {
  uint64_t address;
  uint64_t row_pitch, slice_pitch;
  Region *region; // NULL for pageable host memory
} Place;

typedef struct {
  WorkKind kind;
  StreamId stream;
  Call call; // in a graph, the one that described the node
  GraphLaunch graph;
  Launch *launch; // WORK_KERNEL: `begin_work` may add an Observer to it
  Place to, from;
  Extent extent;
  bool failed; // at `end_work`: the kernel ended abnormally
} Work;

static inline uint64_t extent_bytes(Extent extent) {
  return extent.row_bytes * extent.rows * extent.slices;
}
static inline bool place_is_on_host(const Place *place) {
  return !place->region || region_is_pinned(place->region);
}
// Where a row starts. Rows are counted through all slices.
static inline uint64_t place_row_address(const Place *place, Extent extent, uint64_t row) {
  return place->address + row / extent.rows * place->slice_pitch +
         row % extent.rows * place->row_pitch;
}
// Whether a copy or fill involves no pageable memory.
static inline bool work_is_pinned(const Work *work) {
  return work->to.region && (work->kind != WORK_COPY || work->from.region);
}
// As "host to device". Managed memory counts as the device's.
static inline const char *work_direction(const Work *copy) {
  if (place_is_on_host(&copy->from))
    return place_is_on_host(&copy->to) ? "host to host" : "host to device";
  return place_is_on_host(&copy->to) ? "device to host" : "device to device";
}

typedef enum { WAIT_FOR_DEVICE, WAIT_FOR_STREAM, WAIT_FOR_EVENT } HostWaitKind;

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
  int code;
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
  // Around each entry into the runtime, and so around all other events.
  void (*begin_call)(Call call);
  void (*end_call)(Call call);

  // Around the work's execution.
  void (*begin_work)(const Work *work);
  void (*end_work)(const Work *work);

  // Around all the events of a graph's launch.
  void (*begin_graph)(const GraphLaunch *graph);
  void (*end_graph)(const GraphLaunch *graph);

  void (*stream_created)(StreamId stream, bool non_blocking, Call call);
  // Further work of `later` comes after all work so far of `earlier`.
  void (*stream_follows)(StreamId later, StreamId earlier);
  // From now on the event stands for the stream's work so far.
  void (*event_recorded)(EventId event, StreamId stream, Call call);
  void (*stream_waits)(StreamId stream, EventId event, Call call); // only for a recorded event
  void (*event_timed)(EventId event, Call call); // cudaEventElapsedTime reads its time
  void (*host_waits)(const HostWait *wait);

  // Of every region that the program allocates or registers, in stream order or not, and of each
  // __managed__ variable.
  void (*allocated)(Region *region, Call call);
  void (*freeing)(Region *region, Call call);

  void (*call_failed)(const FailedCall *failure);
  // The program asked for its thread's last error, or for the name or message of `code`.
  void (*error_asked)(int code, bool is_last_error);

  // Once. `unprinted_bytes` of the kernels' printf text were never flushed.
  void (*process_exits)(int status, uint64_t unprinted_bytes);
} WorkObserver;
