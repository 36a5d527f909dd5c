// A kernel's PTX, with the functions that it calls, to its graph.
#pragma once
#include "gpu/ir/dump.h"

typedef struct {
  unsigned warp_size;
  Arena *lasting;   // for the KernelInfo and the names
  const char *last; // the name of a pass to stop after, or NULL for all
  Dump dump;
} GraphOptions;

// False if the kernel needs something unsupported, which `diag` then names. Either way the caller
// frees the graph.
bool graph_build(Graph *graph, LinkedFunction kernel, const GraphOptions *options, Diag *diag);
