// Each resource allows some number of whole blocks, and the smallest of the four is what fits.
//
// Division of integers rounds down, which is what whole blocks need.
#include "worksheet.h"

void fill_in(Answers *a) {
  a->by_threads = 2048 / 256;           // 8
  a->by_block_slots = 32 / 1;           // 32
  a->by_registers = 65536 / (40 * 256); // 6.4, so 6
  a->by_shared_memory = 64 / 8;         // 8
  a->blocks = a->by_registers;          // the smallest
  a->warps = a->blocks * (256 / 32);    // 48
  a->percent = 100 * a->warps / 64;     // 75, since the SM holds 2048 / 32 warps
  a->limit = REGISTERS;

  // A full SM has 2048 threads, in 8 blocks, to share everything among.
  a->most_registers = 65536 / 2048; // 32
  a->most_shared_kb = 64 / 8;       // 8

  // The same blocks fit. The resident waves halve, and so does the most that the SM holds.
  a->waves_per_block = 256 / 64;              // 4
  a->waves = a->blocks * a->waves_per_block;  // 24
  a->wave_percent = 100 * a->waves / 32;      // 75
  a->wave_most_registers = a->most_registers; // 32
}
