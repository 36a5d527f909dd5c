// The real GPUs of this machine, and their vendors' compilers.
#pragma once
#include "base/arena.h"
#include "base/diag.h"
#include "device/device.h"

// What `warplab devices` shows of a GPU. A figure that its driver does not give is 0.
typedef struct {
  const char *name;         // "NVIDIA H100 80GB HBM3"
  const char *architecture; // "sm_90", "gfx90a"
  bool is_amd;
  uint64_t major, minor, multiprocessors, warp_size;
  uint64_t clock_khz, memory_clock_khz, memory_bus_bits;
  uint64_t memory_bytes, l2_bytes, constant_bytes;
  uint64_t shared_bytes_per_block, shared_bytes_per_block_opt_in, shared_bytes_per_multiprocessor;
  uint64_t registers_per_block, threads_per_block, threads_per_multiprocessor;
  uint64_t blocks_per_multiprocessor, copy_engines;
  uint64_t block_size[3], grid_size[3];
} Card;

// NVIDIA's cards, or else AMD's, in their driver's order. With none, `diag` says why.
size_t card_find_all(Arena *arena, Card **cards, Diag *diag);
Card card_of_device(const Device *device);
// What to build for: WARPLAB_GPU_ARCH if it is set, else the card's architecture.
const char *card_target(const Card *card);

// The path of hipcc or of nvcc. With NULL, `diag` says how to get it.
const char *card_find_compiler(Arena *arena, bool is_amd, Diag *diag);
