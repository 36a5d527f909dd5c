// Which values matter: those that some step other than arithmetic depends on.
#pragma once
#include "gpu/ir/graph.h"

// An entry for each value, which the caller frees. Without `with_checks`, what goes only into the
// toolchain's checks is left out, as a card never computes it.
uint64_t *find_needed_values(const Graph *graph, bool with_checks);
