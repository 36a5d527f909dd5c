// Which changes an executable graph takes, as an H100 does.
#pragma once
#include "gpu/api/cudart/graph.h"

// Why a node cannot get these parameters, or NULL. Both are of one type.
const char *update_objection(const NodeOperation *was, const NodeOperation *is);
// Pairs the nodes in the order of their creation. `reason` is set if parameters are in the way.
cudaGraphExecUpdateResultInfo update_compare(const CudaGraph *old, const CudaGraph *new,
                                             const char **reason);
// The nodes stay, since a plan points to them and each keeps whether it is disabled.
void update_take(CudaGraph *into, const CudaGraph *from);
