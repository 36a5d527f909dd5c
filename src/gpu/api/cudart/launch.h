// Kernel launches as the nodes of graphs need them.
#pragma once
#include "gpu/api/cudart/operation.h"

cudaError_t launch_check_node(const Operation *node);
cudaError_t launch_node(const Operation *node, Stream *stream);
// Of a launch that was checked: the array and the values in one block, which the caller frees.
void **launch_copy_arguments(const cudaKernelNodeParams *kernel);
