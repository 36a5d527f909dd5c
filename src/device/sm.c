#include "device/sm.h"

#include <strings.h>

#include "device/device.h"

#define NVIDIA(number, threads, blocks, shared_kib, granule, reserved)                             \
  {.name = "sm_" #number,                                                                          \
   .warp_size = 32,                                                                                \
   .max_threads = (threads),                                                                       \
   .max_blocks = (blocks),                                                                         \
   .max_one_warp_blocks = (blocks),                                                                \
   .registers = 65536,                                                                             \
   .partitions = 4,                                                                                \
   .register_granule = 8,                                                                          \
   .shared_bytes = (shared_kib)*1024,                                                              \
   .shared_granule = (granule),                                                                    \
   .block_shared_bytes = DEFAULT_BLOCK_SHARED_BYTES,                                               \
   .reserved_shared_bytes = (reserved),                                                            \
   .max_block_threads = 1024,                                                                      \
   .max_thread_registers = NVIDIA_THREAD_REGISTERS},

// Each has four SIMDs.
#define AMD(label, lanes, waves, vector_registers, vector_granule, shared_kib, granule, block_kib) \
  {.name = #label,                                                                                 \
   .is_amd = true,                                                                                 \
   .warp_size = (lanes),                                                                           \
   .max_threads = 4 * (waves) * (lanes),                                                           \
   .max_blocks = 2 * (waves),                                                                      \
   .max_one_warp_blocks = 4 * (waves),                                                             \
   .registers = 4 * (vector_registers) * (lanes),                                                  \
   .partitions = 4,                                                                                \
   .register_granule = (vector_granule),                                                           \
   .shared_bytes = (shared_kib)*1024,                                                              \
   .shared_granule = (granule),                                                                    \
   .block_shared_bytes = (block_kib)*1024,                                                         \
   .max_block_threads = 1024,                                                                      \
   .max_thread_registers = 8 * (lanes)},

const SmLimits sm_table[SM_ARCHITECTURE_COUNT] = {
#include "device/architectures.def"
};

const SmLimits *sm_find(const char *name) {
  for (size_t i = 0; i < SM_ARCHITECTURE_COUNT; i++)
    if (strcasecmp(name, sm_table[i].name) == 0) return &sm_table[i];
  const Device *device = device_find(name);
  return device ? device->sm : NULL;
}

SmLimits sm_textbook(uint32_t max_threads, uint32_t max_blocks, uint32_t registers,
                     uint32_t shared_bytes, uint32_t warp_size) {
  return (SmLimits){.name = "custom",
                    .warp_size = warp_size,
                    .max_threads = max_threads,
                    .max_blocks = max_blocks,
                    .max_one_warp_blocks = max_blocks,
                    .registers = registers,
                    .partitions = 1,
                    .register_granule = 1,
                    .shared_bytes = shared_bytes,
                    .shared_granule = 1,
                    .max_block_threads = max_threads,
                    .max_thread_registers = registers};
}
