// The time model. What a launch asked of each part of the card comes in; the time that each part
// would need, and the time of the whole, go out. docs/profiling.md walks through it.
#pragma once
#include "device/occupancy.h"
#include "device/parts.h"
#include "gpu/observe/profile/footprint.h"

// The L2 cache spends time on each line as well as on each sector, and more on writes.
static inline unsigned l2_read_units(unsigned lines, unsigned sectors) {
  return 2 * lines + sectors;
}
static inline unsigned l2_write_units(unsigned lines, unsigned sectors) {
  return 3 * lines + 3 * sectors;
}

typedef struct {
  Parts demand;
  double longest_block_cycles;
  Occupancy occupancy;
  uint32_t registers;
} KernelWork;

typedef struct {
  double ns;
  double exclusive_ns; // the part of it in which no kernel of another stream could run
  Parts bounds_ns;
  Parts causes_ns; // `ns`, shared out among the parts
  Bound bound;     // the largest
} Estimate;

Estimate model_kernel(const Device *device, const KernelWork *work);

// Cycles that a load waits if L1 misses, when `miss_rate` of such loads miss in L2 as well.
double model_miss_cycles(const Device *device, double miss_rate);
// Of a copy or fill within the device.
double model_device_copy_ns(const Device *device, uint64_t read_bytes, uint64_t written_bytes,
                            uint64_t dram_bytes);
// Of a copy between host and device, or within the host.
double model_bus_copy_ns(const Device *device, uint64_t bytes, bool is_pinned);
