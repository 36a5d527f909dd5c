// The h100's row was read from a card. The others are from NVIDIA's data sheets and whitepapers,
// with the nominal memory size.
#include "device/device.h"

#include <strings.h>

#include "base/alloc.h"

#define KIB 1024U
#define MIB (1024U * KIB)
#define GIB (1024ULL * 1024 * 1024)

// These were set from the timings in tests/oracle/timing. The other devices borrow them, but for
// the arguments, which are rough figures for their generation and bus.
#define SPEED(l2_rate, bus_rate, l2_wait, dram_wait, block, atomic)                                \
  {                                                                                                \
    .dram_efficiency = 0.9, .l2_gb_per_s = (l2_rate), .pinned_gb_per_s = (bus_rate),               \
    .pageable_gb_per_s = (bus_rate) > 20 ? 8.5 : 6, .dependent_cycles = 4,                         \
    .independent_cycles = 1.5, .l1_cycles = 28, .l2_cycles = (l2_wait),                            \
    .dram_cycles = (dram_wait), .barrier_cycles = 10, .block_change_cycles = 400,                  \
    .start_ns = 2000, .node_start_ns = 800, .graph_ns = 2000, .block_ns = (block),                 \
    .atomic_ns = (atomic), .float_atomic_ns = 2.4 * (atomic), .issue_ns = 4300, .event_ns = 1300,  \
    .wake_ns = 2500, .call_ns = 450, .allocate_ns = 37000, .pin_ns = 450000, .pin_gb_per_s = 3.5   \
  }

const Device device_table[] = {
    {
        .name = "h100",
        .product = "NVIDIA H100 80GB HBM3",
        .major = 9,
        .minor = 0,
        .sm = &sm_table[SM_90],
        .multiprocessors = 132,
        .clock_khz = 1980000,
        .memory_clock_khz = 2619000,
        .memory_bus_bits = 5120,
        .memory_bytes = 85017493504,
        .l1_bytes = 256 * KIB,
        .l2_bytes = 50 * MIB,
        .persisting_l2_bytes = 32768000,
        .access_policy_window_bytes = 128 * MIB,
        .copy_engines = 3,
        .has_ecc = true,
        .fp32_lanes = 128,
        .fp64_lanes = 64,
        .integer_lanes = 64,
        .special_lanes = 16,
        .speed = SPEED(8000, 50, 270, 750, 0.6, 0.73),
        .checked_against_card = true,
    },
    {
        .name = "a100",
        .product = "NVIDIA A100-SXM4-40GB",
        .major = 8,
        .minor = 0,
        .sm = &sm_table[SM_80],
        .multiprocessors = 108,
        .clock_khz = 1410000,
        .memory_clock_khz = 1215000,
        .memory_bus_bits = 5120,
        .memory_bytes = 40 * GIB,
        .l1_bytes = 192 * KIB,
        .l2_bytes = 40 * MIB,
        .persisting_l2_bytes = 30 * MIB,
        .access_policy_window_bytes = 128 * MIB,
        .copy_engines = 3,
        .has_ecc = true,
        .fp32_lanes = 64,
        .fp64_lanes = 32,
        .integer_lanes = 64,
        .special_lanes = 16,
        .speed = SPEED(4500, 25, 220, 600, 0.85, 0.9),
    },
    {
        .name = "v100",
        .product = "Tesla V100-SXM2-16GB",
        .major = 7,
        .minor = 0,
        .sm = &sm_table[SM_70],
        .multiprocessors = 80,
        .clock_khz = 1530000,
        .memory_clock_khz = 877000,
        .memory_bus_bits = 4096,
        .memory_bytes = 16 * GIB,
        .l1_bytes = 128 * KIB,
        .l2_bytes = 6 * MIB,
        .copy_engines = 6,
        .has_ecc = true,
        .fp32_lanes = 64,
        .fp64_lanes = 32,
        .integer_lanes = 64,
        .special_lanes = 16,
        .speed = SPEED(2200, 12, 200, 450, 1.3, 1.0),
    },
    {
        .name = "t4",
        .product = "Tesla T4",
        .major = 7,
        .minor = 5,
        .sm = &sm_table[SM_75],
        .multiprocessors = 40,
        .clock_khz = 1590000,
        .memory_clock_khz = 5001000,
        .memory_bus_bits = 256,
        .memory_bytes = 16 * GIB,
        .l1_bytes = 96 * KIB,
        .l2_bytes = 4 * MIB,
        .copy_engines = 3,
        .has_ecc = true,
        .fp32_lanes = 64,
        .fp64_lanes = 2,
        .integer_lanes = 64,
        .special_lanes = 16,
        .speed = SPEED(1300, 12, 190, 500, 1.3, 1.0),
    },
    {
        .name = "rtx2080ti",
        .product = "NVIDIA GeForce RTX 2080 Ti",
        .major = 7,
        .minor = 5,
        .sm = &sm_table[SM_75],
        .multiprocessors = 68,
        .clock_khz = 1545000,
        .memory_clock_khz = 7000000,
        .memory_bus_bits = 352,
        .memory_bytes = 11 * GIB,
        .l1_bytes = 96 * KIB,
        .l2_bytes = 5632 * KIB,
        .copy_engines = 3,
        .fp32_lanes = 64,
        .fp64_lanes = 2,
        .integer_lanes = 64,
        .special_lanes = 16,
        .speed = SPEED(2000, 12, 190, 500, 1.3, 1.0),
    },
    {
        .name = "rtx4090",
        .product = "NVIDIA GeForce RTX 4090",
        .major = 8,
        .minor = 9,
        .sm = &sm_table[SM_89],
        .multiprocessors = 128,
        .clock_khz = 2520000,
        .memory_clock_khz = 10501000,
        .memory_bus_bits = 384,
        .memory_bytes = 24 * GIB,
        .l1_bytes = 128 * KIB,
        .l2_bytes = 72 * MIB,
        .persisting_l2_bytes = 50688 * KIB,
        .access_policy_window_bytes = 128 * MIB,
        .copy_engines = 2,
        .fp32_lanes = 128,
        .fp64_lanes = 2,
        .integer_lanes = 64,
        .special_lanes = 16,
        .speed = SPEED(5000, 25, 270, 620, 0.5, 0.55),
    },
};

const size_t device_count = COUNT_OF(device_table);

const Device *device_find(const char *name) {
  for (size_t i = 0; i < device_count; i++)
    if (strcasecmp(name, device_table[i].name) == 0) return &device_table[i];
  return NULL;
}

// The bus carries data on both edges of the clock.
double device_peak_bytes_per_second(const Device *device) {
  return 2e3 * device->memory_clock_khz * device->memory_bus_bits / 8;
}

double device_peak_flops(const Device *device, bool is_double) {
  uint32_t lanes = is_double ? device->fp64_lanes : device->fp32_lanes;
  return 2e3 * device->clock_khz * device->multiprocessors * lanes;
}
