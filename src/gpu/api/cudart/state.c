#include "gpu/api/cudart/state.h"

Runtime runtime = {.graphs = {.graphs.noun = "graph",
                              .nodes.noun = "node",
                              .user_objects.noun = "user object",
                              .execs.noun = "executable graph"},
                   .cards.contexts.noun = "context",
                   .driver = {.modules.noun = "module",
                              .functions.noun = "function",
                              .libraries.noun = "library",
                              .kernels.noun = "kernel",
                              .links.noun = "link",
                              .physical_memory.noun = "memory"},
                   .pools.all.noun = "pool"};
_Thread_local RuntimeThread runtime_thread;
