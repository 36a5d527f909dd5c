// The questions of the occupancy worksheet. Every answer is a whole number above 0.
#pragma once

enum Limit { UNKNOWN, THREADS, BLOCK_SLOTS, REGISTERS, SHARED_MEMORY };

struct Answers {
  int by_threads, by_block_slots, by_registers, by_shared_memory;
  int blocks, warps, percent;
  Limit limit;
  int most_registers, most_shared_kb;
  int waves_per_block, waves, wave_percent, wave_most_registers;
};
