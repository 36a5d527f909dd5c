// Where an observer keeps what it knows of work that has stepped aside, while it follows other work
// with another such state.
#pragma once
#include "gpu/observe/work.h"

typedef struct {
  const Work *work;
  void *state;
} Shelved;

// A zeroed one is empty.
typedef struct {
  VEC(Shelved) waiting;
  VEC(void *) spares;
} Shelf;

// Returns a state that is not in use, or NULL if the caller must make one.
void *shelf_put(Shelf *shelf, const Work *work, void *state);
// Returns the work's own state. `current` becomes a spare, unless it is NULL.
void *shelf_take(Shelf *shelf, const Work *work, void *current);
