// What is counted for a launch and for a source line. docs/reports.md defines each.
#pragma once
#include <stdint.h>

#define COUNTERS(X)                                                                                \
  X(global_load_requests)                                                                          \
  X(global_load_sectors)                                                                           \
  X(global_load_ideal_sectors)                                                                     \
  X(global_load_bytes)                                                                             \
  X(global_store_requests)                                                                         \
  X(global_store_sectors)                                                                          \
  X(global_store_ideal_sectors)                                                                    \
  X(global_store_bytes)                                                                            \
  X(shared_load_requests)                                                                          \
  X(shared_load_wavefronts)                                                                        \
  X(shared_load_conflicts)                                                                         \
  X(shared_store_requests)                                                                         \
  X(shared_store_wavefronts)                                                                       \
  X(shared_store_conflicts)                                                                        \
  X(local_requests)                                                                                \
  X(constant_requests)                                                                             \
  X(global_atomic_requests)                                                                        \
  X(global_atomics)                                                                                \
  X(global_atomic_conflicts)                                                                       \
  X(shared_atomic_requests)                                                                        \
  X(shared_atomics)                                                                                \
  X(shared_atomic_conflicts)                                                                       \
  X(warp_instructions)                                                                             \
  X(thread_instructions)                                                                           \
  X(branches)                                                                                      \
  X(divergent_branches)                                                                            \
  X(barriers)                                                                                      \
  X(shuffles)                                                                                      \
  X(fp32_flops)                                                                                    \
  X(fp64_flops)                                                                                    \
  X(tensor_flops)                                                                                  \
  X(footprint_bytes)                                                                               \
  X(dram_bytes)

typedef struct {
#define FIELD(name) uint64_t name;
  COUNTERS(FIELD)
#undef FIELD
} Counters;

static inline void counters_add(Counters *sum, const Counters *more) {
#define ADD(name) sum->name += more->name;
  COUNTERS(ADD)
#undef ADD
}
