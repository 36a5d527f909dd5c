// Kernel launches as the nodes of graphs need them.
#pragma once
#include "gpu/api/cudart/graph.h"

cudaError_t launch_check_node(const NodeOperation *node);
cudaError_t launch_node(const NodeOperation *node, Stream *stream);
