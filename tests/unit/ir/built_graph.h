// The graph of a test's kernel (ptx_kernel.h), verified after every pass. Only one exists at a
// time.
#pragma once
#include "gpu/ir/build.h"

// After the pass called `last`, or with NULL after all.
Graph *graph_after(const char *last, const char *body);
// NULL if the kernel is refused.
Graph *try_graph(GraphOptions options, const char *body, Diag *diag);
// For cmocka, after the last test.
int forget_graph(void **unused);

size_t count_steps(const Graph *graph, Op op);
size_t count_phis(const Graph *graph);
// The step with that operation after `skipped` others.
Step *nth_step(const Graph *graph, Op op, size_t skipped);
// What that store writes.
Value stored_value(const Graph *graph, size_t skipped);
uint32_t run_of(const Graph *graph, const Step *step);
