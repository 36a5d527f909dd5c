// The API calls that a program makes come in, and go to the channel as a TracedCall each, for labs
// that require a means.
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

// Adds the launch to the record of the call in progress, if it has one.
void trace_add_launch(Trace *trace, const LaunchRecord *launch);
