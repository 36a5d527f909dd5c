// The limits of one multiprocessor (an SM, or AMD's compute unit), for each architecture.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
  const char *name; // "sm_90", "gfx942"
  bool is_amd;
  uint32_t warp_size;
  uint32_t max_threads, max_blocks;
  uint32_t max_one_warp_blocks; // replaces `max_blocks` when a block is a single warp
  uint32_t registers;           // of 32 bits, split evenly between the partitions
  uint32_t partitions;          // a warp and all its registers live in one of them
  uint32_t register_granule;    // a thread's registers are rounded up to a multiple of this
  uint32_t shared_bytes;
  uint32_t shared_granule;        // a block's shared bytes are rounded up to a multiple of this
  uint32_t block_shared_bytes;    // what a block may have without opting in to more
  uint32_t reserved_shared_bytes; // what the driver takes beside each block's own
  uint32_t max_block_threads, max_thread_registers;
} SmLimits;

// A block gets more shared memory than this on an NVIDIA card only if its kernel opts in.
enum { DEFAULT_BLOCK_SHARED_BYTES = 48 * 1024 };
enum { NVIDIA_THREAD_REGISTERS = 255 };

static inline uint32_t sm_max_block_shared_bytes(const SmLimits *sm) {
  return sm->is_amd ? sm->block_shared_bytes : sm->shared_bytes - sm->reserved_shared_bytes;
}

// The limits in which the vendors differ.
static inline uint32_t sm_max_block_z(const SmLimits *sm) { return sm->is_amd ? 1024 : 64; }
static inline uint32_t sm_max_grid_yz(const SmLimits *sm) { return sm->is_amd ? 65536 : 65535; }
static inline uint32_t sm_block_registers(const SmLimits *sm) {
  return sm->is_amd ? 65536 : sm->registers;
}

enum {
#define NVIDIA(number, ...) SM_##number,
#define AMD(name, ...) SM_##name,
#include "device/architectures.def"
#undef AMD
#undef NVIDIA
  SM_ARCHITECTURE_COUNT,
};

extern const SmLimits sm_table[SM_ARCHITECTURE_COUNT];

// By the name of an architecture or a device, in any case. NULL if there is none.
const SmLimits *sm_find(const char *name);

// An SM as textbooks describe one: nothing is rounded, reserved or partitioned.
SmLimits sm_textbook(uint32_t max_threads, uint32_t max_blocks, uint32_t registers,
                     uint32_t shared_bytes, uint32_t warp_size);
