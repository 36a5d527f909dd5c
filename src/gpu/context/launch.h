// A kernel and its arguments come in, are checked as a card checks them, and run as work in a
// stream.
#pragma once
#include "gpu/context/code.h"
#include "gpu/context/stream.h"

typedef struct {
  const KernelFunction *function; // loaded
  Dim3 grid, block;
  size_t shared_bytes;
  bool is_cooperative;
  void **arguments; // a pointer to each
} LaunchRequest;

// The launch has a copy of the arguments, which lasts until the context prepares another.
bool launch_prepare(const LaunchRequest *request, Launch *launch, Failure *failure);

// A kernel's own failure becomes its context's fault. Only LAUNCH_INTERRUPTED and
// LAUNCH_OUT_OF_WORK are told to such a function, on any thread: the work is left unfinished, and
// no more may be issued. `where` is the place of a thread that was running then.
typedef void StopHandler(const Launch *launch, LaunchStatus status, SourceLoc where);

void launch_submit(Stream *stream, const Launch *launch, StopHandler *on_stop);
