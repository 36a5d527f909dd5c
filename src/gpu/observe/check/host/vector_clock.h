// For each stream, how much of its work came before. Clocks are trees that share what they have in
// common, so thousands of streams that follow the same work do not each hold a copy of its clock.
#pragma once
#include "gpu/observe/work.h"

// A piece of work, by its place in its stream.
typedef struct {
  StreamId stream;
  uint64_t tick;
} Epoch;

// A zeroed one has 0 for every stream.
typedef struct {
  struct ClockNode *root;
  unsigned height; // above the leaves
} VectorClock;

uint64_t vector_clock_get(VectorClock clock, StreamId stream);
// These two keep the larger tick for each stream.
void vector_clock_raise(VectorClock *clock, Epoch to);
void vector_clock_join(VectorClock *into, VectorClock other);
void vector_clock_set(VectorClock *clock, Epoch to);
// Whether no tick of `other` is larger.
bool vector_clock_includes(VectorClock clock, VectorClock other);
// Leaves it zeroed.
void vector_clock_free(VectorClock *clock);
