// A list of the API calls that a program made, for labs that require a means. It goes to the
// channel as records of type "trace", one for each call:
//   "mark", "kind" ("call", "copy" or "launch") and "name" (CUDA's, or the kernel's);
//   where they apply, "stream", "bytes", "direction", "pinned", "grid", "block" and "counters";
//   the "event", from 1, that is recorded or waited for;
//   a copy's "from" and "to", each with an "address" and a "pitch";
//   "failed": true if it returned an error of its own.
#pragma once
#include "channel/record.h"
#include "gpu/observe/work.h"

typedef struct Trace Trace;

Trace *trace_create(void);
WorkObserver trace_observer(Trace *trace);

// Calls are recorded from now on under this label, or not at all if it is empty.
void trace_mark(Trace *trace, const char *label);

// What the threads of profiled launches stored under the last label that was not empty.
uint64_t trace_stored_bytes(Trace *trace);

// Adds the counters to the record of the call in progress, if it has one.
void trace_add_launch(Trace *trace, const LaunchRecord *launch);
