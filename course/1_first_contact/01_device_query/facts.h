// What query_device finds out about the GPU.
#pragma once

struct Facts {
  int sm_count;
  double clock_mhz; // of the SMs
  int warp_size;
  int threads_per_block;      // the most that one block may have
  int registers_per_block;    // likewise
  int shared_bytes_per_block; // likewise
  double peak_gb_per_s;       // of the memory
};
