// What the race detector reads off a kernel's graph, once for all its launches.
#pragma once
#include "gpu/engine/launch.h"

typedef struct {
  // Of a load: the store, later in its run, that goes to the same address.
  SourceLoc written_back_at;
  // Between the barriers around it, no access to shared memory could conflict with it.
  bool alone_in_shared;
} SiteFacts;

typedef struct {
  SiteFacts *sites;
  uint64_t plain_roots;        // of the accesses that are not atomic for the whole device
  MemoryScope narrowest_scope; // of any fence or atomic
} RaceFacts;

const RaceFacts *race_facts_find(Arena *arena, const Kernel *kernel);
