// Cooperative groups: the block, the grid, tiles, coalesced groups, and the ways to part them.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

// Programs count on these, which come with nvcc's header.
#include <assert.h>
#include <float.h>
#include <stdint.h>
#include <stdio.h>

#include "cuda_runtime.h"

#if defined(__clang__) && defined(__CUDA__)
#include "warplab/groups/partition.h"
#endif

#endif
