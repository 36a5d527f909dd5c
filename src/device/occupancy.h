// How many blocks of a kernel fit on one multiprocessor at once, and which limit decides it.
#pragma once
#include "device/sm.h"

typedef struct {
  uint32_t threads;          // per block, at least 1
  uint32_t registers;        // per thread
  uint32_t shared_bytes;     // per block, static and dynamic
  uint32_t scalar_registers; // per wave; they count on AMD only
} BlockNeeds;

typedef enum { LIMIT_THREADS, LIMIT_REGISTERS, LIMIT_SHARED, LIMIT_BLOCKS, LIMIT_COUNT } Limit;

#define OCCUPANCY_UNLIMITED UINT32_MAX
// A wave with more scalar registers than this leaves a SIMD room for one wave fewer.
enum { AMD_FREE_SCALAR_REGISTERS = 100 };

typedef struct {
  uint32_t blocks_per_sm; // 0 if the kernel cannot launch
  uint32_t warps_per_sm;
  double fraction;               // of the warps that the SM can hold
  uint32_t allowed[LIMIT_COUNT]; // the blocks that each limit admits, or OCCUPANCY_UNLIMITED
  // The steps on the way:
  uint32_t warps_per_block;
  uint64_t registers_per_warp;
  uint32_t warps_per_partition; // that the registers admit
  uint64_t shared_bytes_per_block;
} Occupancy;

Occupancy occupancy_compute(const SmLimits *sm, BlockNeeds needs);

static inline bool occupancy_limited_by(const Occupancy *occupancy, Limit limit) {
  return occupancy->allowed[limit] == occupancy->blocks_per_sm;
}
// "threads", "registers", "shared" or "blocks".
const char *occupancy_limit_name(Limit limit);

// The most registers that a thread may have for so many blocks to fit on an SM of NVIDIA's, all of
// whose register files are alike.
uint32_t occupancy_most_registers(uint32_t threads, uint32_t blocks);

// The largest block whose threads can each have so many registers.
uint32_t occupancy_most_threads(const SmLimits *sm, uint32_t registers);

// The block size with the least change from `needs` that raises occupancy; 0 if none does.
uint32_t occupancy_better_threads(const SmLimits *sm, BlockNeeds needs);
// The most registers and shared memory, no more than `needs` has, with which `blocks` blocks fit.
// False if they do not fit however little they use.
bool occupancy_fit_blocks(const SmLimits *sm, BlockNeeds needs, uint32_t blocks, BlockNeeds *out);
