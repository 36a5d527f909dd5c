// Checks that follow what becomes of each value in shared memory. That takes the interpreter, so
// they *glance* at the first block of a few launches, and only of kernels that look the part.
#pragma once
#include "gpu/engine/kernel.h"
#include "gpu/observe/check/kernel/words.h"

// What each keeps is in the inspection's arena.
typedef struct {
  void *(*begin)(Inspection *inspection); // NULL if the kernel cannot have the bug
  void (*access)(void *state, const Access *access);
  void (*end)(void *state);
} GlanceCheck;

extern const GlanceCheck tree_check, alias_check;

// Adds an observer to the launch, if it is worth one.
void glance_attach(Inspection *inspection, Launch *launch);
