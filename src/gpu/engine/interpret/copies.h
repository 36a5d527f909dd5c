// Asynchronous copies to shared memory. The bytes arrive at once, but with checks on they are
// marked as in flight until the thread that copies them has waited, or some thread has seen the end
// of the mbarrier's phase that they were tied to.
#pragma once
#include "gpu/engine/schedule/warp.h"

// Those of WARP_SIZE threads, in either tier. It is NULL until they make their first.
typedef struct Copies Copies;

// `shared` are the block's variables.
void copies_start(Copies **copies, const Graph *graph, Region *shared, unsigned lane,
                  uint32_t address, uint32_t bytes);
void copies_commit(Copies *copies, LaneMask lanes);
void copies_wait(Copies *copies, LaneMask lanes, uint32_t least_age);
// For a new block.
void copies_forget(Copies *copies);
void copies_free(Copies *copies);
