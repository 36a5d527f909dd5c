// Guards: a branch comes in, and what its outcome says about integers goes out. Part of affine.c.
#pragma once
#include "gpu/ir/graph.h"

// `low` < `high` + `slack`, as numbers of one sign.
typedef struct {
  Value low, high;
  bool is_signed;
  int slack;
} Inequality;

typedef VEC(Inequality) Inequalities;

// Adds what is known of a thread that goes from one run to another.
void add_edge_inequalities(const Graph *graph, uint32_t from, uint32_t to, Inequalities *known);
// The same for the only way into a run, not counting the way back from a loop's latch.
void add_entry_inequalities(const Graph *graph, uint32_t r, Inequalities *known);
