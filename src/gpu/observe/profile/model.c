// Bytes per nanosecond are gigabytes per second, so the table's rates are used as they stand.
#include "gpu/observe/profile/model.h"

#include <math.h>

#include "gpu/observe/profile/request.h"

static double dram_ns(const Device *device, double bytes) {
  return bytes / (device_peak_bytes_per_second(device) / 1e9 * device->speed.dram_efficiency);
}

static double l2_ns(const Device *device, double units) {
  return units / l2_read_units(1, 4) * LINE_BYTES / device->speed.l2_gb_per_s;
}

// The time that each part would need if it never waited for another.
static Parts bounds_ns(const Device *device, const KernelWork *work) {
  const double *demand = work->demand.of;
  double blocks = demand[BOUND_BLOCKS];
  double cycle_ns = 1e6 / device->clock_khz;
  // The busiest SM gets this share of the blocks, and they take turns in so many waves.
  double share = ceil(blocks / device->multiprocessors) / blocks;
  double waves = ceil(blocks * share / fmax(work->occupancy.blocks_per_sm, 1));
  double sm_ns = share * cycle_ns;
  // One SM can draw about twice its fair share of L2's bandwidth.
  double l2_slowdown = fmax(1, share * device->multiprocessors / 2);
  double latency = fmax(demand[BOUND_LATENCY] / blocks * waves, work->longest_block_cycles);
  return (Parts){{
      [BOUND_LAUNCH] = demand[BOUND_LAUNCH] * device->speed.start_ns,
      [BOUND_BLOCKS] = blocks * device->speed.block_ns,
      [BOUND_DRAM] = dram_ns(device, demand[BOUND_DRAM]),
      [BOUND_L2] = l2_ns(device, demand[BOUND_L2]) * l2_slowdown,
      [BOUND_ATOMICS] = demand[BOUND_ATOMICS],
      [BOUND_BUS] = demand[BOUND_BUS] / device->speed.pinned_gb_per_s,
      [BOUND_L1] = demand[BOUND_L1] * sm_ns,
      [BOUND_ISSUE] = demand[BOUND_ISSUE] / device->sm->partitions * sm_ns,
      [BOUND_FP32] = demand[BOUND_FP32] * WARP_SIZE / device->fp32_lanes * sm_ns,
      [BOUND_FP64] = demand[BOUND_FP64] * WARP_SIZE / device->fp64_lanes * sm_ns,
      [BOUND_INTEGER] = demand[BOUND_INTEGER] * WARP_SIZE / device->integer_lanes * sm_ns,
      [BOUND_SPECIAL] = demand[BOUND_SPECIAL] * WARP_SIZE / device->special_lanes * sm_ns,
      [BOUND_LATENCY] = (latency + (waves - 1) * device->speed.block_change_cycles) * cycle_ns,
  }};
}

static Bound largest(const Parts *parts, Bound first, Bound last) {
  Bound best = first;
  for (Bound bound = first; bound <= last; bound++)
    if (parts->of[bound] > parts->of[best]) best = bound;
  return best;
}

// The memory system, the SMs and the waiting overlap, though never perfectly: the time is the root
// of the sum of their squares. That is near the largest when one stands out, and grows with each.
Estimate model_kernel(const Device *device, const KernelWork *work) {
  Estimate estimate = {.bounds_ns = bounds_ns(device, work)};
  const Parts *bounds = &estimate.bounds_ns;
  const Bound slowest[] = {largest(bounds, BOUND_DRAM, BOUND_BUS),
                           largest(bounds, BOUND_L1, BOUND_SPECIAL), BOUND_LATENCY};
  double squares = 0;
  for (size_t i = 0; i < COUNT_OF(slowest); i++) squares += pow(bounds->of[slowest[i]], 2);
  double running = sqrt(squares);
  for (size_t i = 0; i < COUNT_OF(slowest) && running > 0; i++)
    estimate.causes_ns.of[slowest[i]] = pow(bounds->of[slowest[i]], 2) / running;
  estimate.causes_ns.of[BOUND_BLOCKS] = fmax(0, bounds->of[BOUND_BLOCKS] - running);
  estimate.causes_ns.of[BOUND_LAUNCH] = bounds->of[BOUND_LAUNCH];
  running = fmax(running, bounds->of[BOUND_BLOCKS]);

  estimate.ns = bounds->of[BOUND_LAUNCH] + running;
  estimate.bound = largest(bounds, BOUND_LAUNCH, BOUND_LATENCY);
  double sms_used = fmin(1, work->demand.of[BOUND_BLOCKS] / device->multiprocessors);
  double slots = fmax(work->occupancy.blocks_per_sm, 1) * device->multiprocessors;
  estimate.exclusive_ns = fmax(fmax(bounds->of[slowest[0]], bounds->of[slowest[1]]) * sms_used,
                               running * fmin(1, work->demand.of[BOUND_BLOCKS] / slots));
  return estimate;
}

double model_miss_cycles(const Device *device, double miss_rate) {
  const DeviceSpeed *speed = &device->speed;
  return miss_rate * speed->dram_cycles + (1 - miss_rate) * speed->l2_cycles - speed->l1_cycles;
}

double model_device_copy_ns(const Device *device, uint64_t read_bytes, uint64_t written_bytes,
                            uint64_t dram_bytes) {
  double units = (double)(read_bytes * l2_read_units(1, 4) + written_bytes * l2_write_units(1, 4)) /
                 LINE_BYTES;
  return device->speed.start_ns + fmax(l2_ns(device, units), dram_ns(device, (double)dram_bytes));
}

double model_bus_copy_ns(const Device *device, uint64_t bytes, bool is_pinned) {
  const DeviceSpeed *speed = &device->speed;
  return speed->start_ns +
         (double)bytes / (is_pinned ? speed->pinned_gb_per_s : speed->pageable_gb_per_s);
}
