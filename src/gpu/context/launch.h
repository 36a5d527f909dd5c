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

typedef struct {
  // A kernel's own failure becomes its context's fault. Only LAUNCH_INTERRUPTED and
  // LAUNCH_OUT_OF_WORK are told here: the work is then left unfinished, and no more may be issued.
  LaunchStatus stopped;
  SourceLoc where; // of a thread that was running then
} LaunchStop;

LaunchStop launch_submit(Stream *stream, Launch *launch);
