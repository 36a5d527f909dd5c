// What the race detector reads off a kernel's graph, once for all its launches.
#pragma once
#include "gpu/engine/launch.h"

typedef struct {
  // Of a load: the store, later in its run, that goes to the same address.
  SourceLoc written_back_at;
  bool finds_extreme; // that store comes only if its value beats the loaded one
  // Between the barriers around it, no access to shared memory could conflict with it.
  bool alone_in_shared;
  bool is_swap, takes_lock;
  bool spins;         // it is a load in a loop of one short run
  bool is_under_lock; // it lies between the taking of one and a release
  bool draws_count;   // it is an atomic that adds, increments or decrements, for its result
  // It does so once, as to find the last block. Each thread has fenced its own accesses by then,
  // which also empties its cache, so no fence need follow.
  bool is_ticket;
} SiteFacts;

typedef struct {
  SiteFacts *sites;
  uint64_t plain_roots; // of the accesses that are not atomic for the whole device
  // Of any fence or atomic. With SCOPE_DEVICE, what is sent to global memory needs no second copy
  // for the block.
  MemoryScope narrowest_scope;
  bool has_signals; // that fences give a meaning to, so that only the interpreter can check it
  bool draws_counts;
  bool is_librarys_own; // so none of its races would be reported
  // For advice:
  unsigned fences[2]; // by MemoryScope
  bool listens;       // to a flag, or to the result of an atomic, that may be in global memory
  bool raises_flag;   // with a volatile store
  bool splits_barrier;
} RaceFacts;

// The two halves of a barrier of cooperative groups come as fences that stand for no instruction.
static inline bool site_splits_barrier(const Site *site) {
  return site->unit == UNIT_NONE && site->order >= ORDER_ACQUIRE && !site->access;
}

static inline bool site_is_signal(const Site *site) {
  return site->access ? site->order != ORDER_WEAK : site_splits_barrier(site);
}

// CUB's kernels hand data on through plain memory, in ways that rest on how a card behaves. But one
// that takes each element by itself can race in global memory only on the ranges that it was given.
bool is_in_library(SourceLoc where);
bool takes_each_element_alone(const KernelInfo *kernel);

const RaceFacts *race_facts_find(Arena *arena, const Kernel *kernel);
