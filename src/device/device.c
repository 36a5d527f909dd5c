#include "device/device.h"

#include <strings.h>

#include "base/alloc.h"

#define KIB 1024U
#define MIB (1024U * KIB)
#define GIB (1024ULL * 1024 * 1024)

#define CAPABILITY(high, low) .major = (high), .minor = (low), .sm = &sm_table[SM_##high##low]
#define GFX(label, high, low) .major = (high), .minor = (low), .sm = &sm_table[SM_gfx##label]

// The constants were set from an H100's timings, in tests/oracle/timing. All devices borrow them.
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
#include "device/devices.def"
};

const size_t device_count = COUNT_OF(device_table);

const Device *device_find(const char *name) {
  for (const Device *device = device_table; device < device_table + device_count; device++)
    if (!strcasecmp(name, device->name) ||
        (device->sm->is_amd && !strcasecmp(name, device->sm->name)))
      return device;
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
