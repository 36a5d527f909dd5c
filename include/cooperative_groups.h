// Cooperative groups: the block, the grid, tiles, coalesced groups, and the ways to part them.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#include <stdint.h>

#include "cuda_runtime.h"

#if defined(__clang__) && defined(__CUDA__)
#include "warplab/groups/partition.h"
#endif

#endif
