// Guards: a branch comes in, and what its outcome says about integers goes out.
#pragma once
#include "gpu/ir/graph.h"

typedef enum { RELATION_BELOW, RELATION_EQUAL, RELATION_UNEQUAL } Relation;

// RELATION_BELOW says `low` < `high` + `slack`, as numbers of one sign.
typedef struct {
  Value low, high;
  Relation relation;
  bool is_signed;
  bool is_short; // only 16 bits are compared
  int slack;
} Inequality;

typedef VEC(Inequality) Inequalities;

// Adds what follows from a predicate's being true, or false.
void add_inequalities(const Graph *graph, Value predicate, bool holds, Inequalities *known);
// Adds what is known of a thread that goes from one run to another.
void add_edge_inequalities(const Graph *graph, uint32_t from, uint32_t to, Inequalities *known);
// The same for the only way into a run, not counting the way back from a loop's latch.
void add_entry_inequalities(const Graph *graph, uint32_t r, Inequalities *known);
