// The graph as text, and the test of its invariants.
#pragma once
#include <stdio.h>

#include "base/text.h"
#include "gpu/ir/graph.h"

// Which passes to print the graph after, and where. A zeroed one does nothing.
typedef struct {
  const char *passes; // names with commas between them, or "all"; if not NULL, all are verified
  FILE *to;
} Dump;

// Prints the heading of a pass's dump. False, with nothing printed, if the pass was not asked for.
bool dump_begin(Dump dump, const Graph *graph, const char *pass);
// Prints the graph if the pass was asked for. Ends the process if the pass has broken the graph.
void dump_graph(Dump dump, const Graph *graph, const char *pass);

void print_graph(Text *out, const Graph *graph);
// Without its line in the source, or an end of line.
void print_step(Text *out, const Graph *graph, const Step *step);
void print_value(Text *out, const Graph *graph, Value value);

// False if the graph breaks a rule, which `diag` then names.
bool verify_graph(const Graph *graph, Diag *diag);
