// A kernel and its arguments come in, and are checked as a card checks them.
#pragma once
#include "gpu/context/code.h"

typedef struct {
  const KernelFunction *function; // loaded
  Dim3 grid, block;
  size_t shared_bytes;
  bool is_cooperative;
  void **arguments; // a pointer to each
} LaunchRequest;

// The launch has a copy of the arguments, which lasts until the context prepares another.
bool launch_prepare(const LaunchRequest *request, Launch *launch, Failure *failure);
