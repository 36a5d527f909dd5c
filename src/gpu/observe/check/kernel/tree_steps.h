// A kernel's graph comes in, and the *steps* of any reduction tree in its shared memory go out. A
// step joins another element into a thread's own, in one of three forms:
//
//   a[i] = a[i] + a[j];        a[i] = sum = sum + a[j];        if (a[j] > a[i]) a[i] = a[j];
#pragma once
#include "gpu/ir/graph.h"

// What an access is to its step.
typedef struct {
  enum { TREE_UNRELATED, TREE_TAKES_OTHER, TREE_TAKES_OWN, TREE_STORES } role;
  uint32_t store;      // its step's site
  bool is_kept;        // the result is used in a register too
  bool is_in_register; // so is the own element, which the store then takes
} TreeAccess;

// By site; NULL if there are no steps.
const TreeAccess *find_tree_steps(Arena *arena, const Graph *graph);
