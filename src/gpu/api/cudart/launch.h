// Kernel launches as the nodes of graphs need them.
#pragma once
#include "gpu/api/cudart/graph.h"

cudaError_t launch_check_node(const Operation *node);
cudaError_t launch_node(const Operation *node, Stream *stream);
