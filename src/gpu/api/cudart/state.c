#include "gpu/api/cudart/state.h"

Runtime runtime = {
    .lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP,
    .graphs = {.graphs.noun = "graph", .nodes.noun = "node", .execs.noun = "executable graph"},
    .cards.contexts.noun = "context",
    .pools.all.noun = "pool"};
_Thread_local RuntimeThread runtime_thread;
