#include "gpu/api/cudart/state.h"

Runtime runtime = {
    .graphs = {.graphs.noun = "graph", .nodes.noun = "node", .execs.noun = "executable graph"},
    .cards.contexts.noun = "context",
    .pools.all.noun = "pool"};
_Thread_local RuntimeThread runtime_thread;
