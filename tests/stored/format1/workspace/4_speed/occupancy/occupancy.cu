// occupancy: a worksheet. There is no kernel to write: replace each 0 with your answer.
//
// Without warplab: nvcc -I../../harness occupancy.cu check.cpp -o occupancy
#include "worksheet.h"

// The SM holds 2048 threads, 32 blocks, 65,536 registers and 64 KB of shared memory.
// The kernel has 256 threads in a block, 40 registers a thread, and 8 KB of shared memory a block.
void fill_in(Answers *a) {
  // TODO 1: how many blocks would fit, if only this resource counted?
  a->by_threads = 8;
  a->by_block_slots = 32;
  a->by_registers = 6;
  a->by_shared_memory = 8;
  // And with all four, and warps of 32 threads?
  a->blocks = 6;      // resident blocks
  a->warps = 48;       // resident warps
  a->percent = 75;     // the occupancy, from 0 to 100
  a->limit = REGISTERS; // THREADS, BLOCK_SLOTS, REGISTERS or SHARED_MEMORY

  // TODO 2: what is the most that the kernel may use, and still reach 100 %?
  a->most_registers = 32; // for each thread
  a->most_shared_kb = 8; // for each block

  // TODO 3: the same SM and kernel, with waves of 64 threads.
  a->waves_per_block = 4;
  a->waves = 24;               // resident waves
  a->wave_percent = 75;        // the occupancy
  a->wave_most_registers = 32; // for each thread, to reach 100 %
}
