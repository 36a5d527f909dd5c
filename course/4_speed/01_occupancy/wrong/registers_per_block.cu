// WRONG: 40 registers is for one thread
#include "worksheet.h"

void fill_in(Answers *a) {
  a->by_threads = 2048 / 256;
  a->by_block_slots = 32 / 1;
  a->by_registers = 65536 / 40;
  a->by_shared_memory = 64 / 8;
  a->blocks = a->by_registers;
  a->warps = a->blocks * (256 / 32);
  a->percent = 100 * a->warps / 64;
  a->limit = REGISTERS;

  a->most_registers = 65536 / 2048;
  a->most_shared_kb = 64 / 8;

  a->waves_per_block = 256 / 64;
  a->waves = a->blocks * a->waves_per_block;
  a->wave_percent = 100 * a->waves / 32;
  a->wave_most_registers = a->most_registers;
}
