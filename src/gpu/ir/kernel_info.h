// What a kernel's launcher and its observers need to know of it. It outlives the kernel's graph.
#pragma once
#include <stddef.h>

#include "gpu/ir/site.h"

typedef struct {
  uint32_t offset, bytes;
} KernelParameter;

typedef struct {
  const char *name; // demangled, without parameters
  SourceLoc where;
  const KernelParameter *parameters;
  size_t parameter_count;
  uint32_t parameter_bytes;
  uint32_t static_shared_bytes, local_bytes;
  uint32_t max_threads; // from __launch_bounds__, or 0
  const Site *sites;
  uint32_t site_count;
  // It has a fence, an access that acquires or releases, or a barrier for part of a block.
  bool has_fine_ordering;
  bool polls; // its threads can observe each other's progress
  // A loop of it may go on until the host or another kernel changes memory; and one of those loads
  // the same address each time.
  bool may_wait, watches_address;
  bool times_itself; // it reads a clock, and not only to pace its polling
  bool launches;     // it calls the device's runtime
} KernelInfo;
