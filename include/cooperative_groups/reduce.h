// Reductions over a cooperative group.
#pragma once

#include "../cooperative_groups.h"

#if defined(__clang__) && defined(__CUDA__)
#include "../warplab/groups/collectives.h"
#endif
