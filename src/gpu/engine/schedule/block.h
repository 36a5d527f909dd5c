// A place for one block at a time to run: its registers, shared memory and stacks.
#pragma once
#include "gpu/engine/schedule/warp.h"

// What compiled blocks need too.
// Of a preset that is the same for all the threads of the block.
uint64_t block_preset(const Grid *grid, Preset preset, uint64_t index, Dim3 coordinates);
// A region for each of the graph's.
Region *shared_variables_create(const Launch *launch);
void shared_variables_destroy(Region *shared, const Launch *launch);
// A thread's stack has no marks, so it starts like an unset register. Large ones stay untouched.
void spoil_stacks(uint8_t *stacks, size_t bytes, uint32_t thread_bytes);

Block *block_create(Worker *worker);
void block_destroy(Block *block);
void block_start(Block *block, uint64_t index);
void block_finish(Block *block);
// Its accesses look up their regions and their observers anew.
void block_forget_targets(Block *block);

typedef enum {
  TURN_FINISHED,
  TURN_YIELDED,
  TURN_WAITS_FOR_GRID, // as it did before the turn
  TURN_DEADLOCKED,     // its threads wait for each other
} Turn;

// Runs the block's warps until one of them has used up its fuel, or the launch stops.
Turn block_take_turn(Block *block);
// Changes whenever a thread does anything but repeat itself.
uint64_t block_fingerprint(const Block *block);
uint32_t block_effects(const Block *block);

// Adds the paths that wait at the barrier with that number; with ANY_WAIT, all paths.
#define ANY_WAIT UINT32_MAX
void block_list_waiters(const Block *block, Waiters *waiters, uint32_t barrier);
