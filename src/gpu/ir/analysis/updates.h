// Which stores update what their thread has just loaded?
#pragma once
#include "gpu/ir/graph.h"

// A load of the same bytes that a thread has made whenever it comes to the store, which is in
// `run`; or NULL. Unless `found_in` is NULL, it gets the load's run.
const Step *load_before_store(const Graph *graph, const Run *run, const Step *store,
                              uint32_t *found_in);
