// Following undefined values is slow, and once many blocks of a large launch have used unwritten
// global memory, more of them tell nothing new. The memory that the kernel reads is then *written
// off*: its unwritten bytes become the poison that they read as, and count as written.
//
// Just when that happens depends on the schedule and the tier. But the lowest COUNTED_BLOCKS that
// make such a use are always followed to their end, so a report that keeps to those never varies.
#pragma once
#include "gpu/engine/launch.h"

enum { COUNTED_BLOCKS = 32 };

// The lowest blocks that have made such a use. A zeroed one has none.
typedef struct {
  uint64_t blocks[COUNTED_BLOCKS]; // in rising order
  unsigned count;
} UsingBlocks;

// Blocks that may wait for each other must run in one pass, and so allow no pause for it.
bool write_off_is_possible(const Launch *launch);
// Whether a use of a value from there is such a use.
bool write_off_concerns(const Launch *launch, const Origin *origin);
void using_blocks_add(UsingBlocks *all, uint64_t block);
// The last block whose uses count.
static inline uint64_t using_blocks_last(const UsingBlocks *all) {
  return all->count == COUNTED_BLOCKS ? all->blocks[COUNTED_BLOCKS - 1] : UINT64_MAX;
}
// No block may be running.
void write_off_memory(const Launch *launch);
