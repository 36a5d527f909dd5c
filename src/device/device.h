// The GPUs that the virtual one can stand for: everything in which they differ.
#pragma once
#include "device/sm.h"

// Limits that all of them share.
enum {
  DEVICE_MAX_BLOCK_XY = 1024,
  DEVICE_MAX_GRID_X = INT32_MAX,
  DEVICE_CONSTANT_BYTES = 65536,  // on NVIDIA's; AMD's keep constants in global memory
  DEVICE_PARAMETER_BYTES = 32764, // of one kernel
  STACK_GRANULE = 16,
};

// The constants of the time model, with those of a typical host.
typedef struct {
  double dram_efficiency; // the share of the peak bandwidth that a kernel can reach
  double l2_gb_per_s;     // for reads of whole lines
  double pinned_gb_per_s, pageable_gb_per_s;
  // How long a warp waits, in cycles.
  double dependent_cycles, independent_cycles; // for an instruction that needs the last, or not
  double l1_cycles, l2_cycles, dram_cycles, barrier_cycles;
  double block_change_cycles; // from the end of one block to the start of the next in its place
  double start_ns;            // for the card to start and finish any piece of work
  double node_start_ns;       // the same for a node of a graph
  double block_ns;            // to hand one block to an SM
  // One slice of L2 does one sector's atomics at a time; sums of floats in one sector are slower.
  double atomic_ns, float_atomic_ns;
  // The host's own time:
  double issue_ns;                          // for a launch, copy or fill
  double graph_ns;                          // to launch a graph of any size
  double event_ns;                          // to record an event
  double wake_ns;                           // to notice that the card has finished
  double call_ns;                           // to find that it had finished already
  double allocate_ns, pin_ns, pin_gb_per_s; // to allocate memory, and again to free it
} DeviceSpeed;

typedef struct {
  const char *name;    // for --device, as "h100"
  const char *product; // cudaDeviceProp.name
  int major, minor;    // compute capability, or what HIP gives for it
  const SmLimits *sm;
  uint32_t multiprocessors;
  uint32_t clock_khz, memory_clock_khz, memory_bus_bits;
  uint64_t memory_bytes;
  uint32_t l2_bytes, persisting_l2_bytes, access_policy_window_bytes;
  uint32_t copy_engines;
  bool has_ecc;
  // Results per clock and SM.
  uint32_t fp32_lanes, fp64_lanes, integer_lanes, special_lanes;
  DeviceSpeed speed;
  bool checked_against_card; // otherwise its figures come from public specifications
} Device;

extern const Device device_table[];
extern const size_t device_count;

// By name in any case, or one of AMD's by its architecture. NULL if there is none.
const Device *device_find(const char *name);
// For CUDA programs, and for HIP programs, where nothing chooses one.
static inline const Device *device_default(void) { return &device_table[0]; }
static inline const Device *device_default_for_hip(void) { return device_find("mi300x"); }
// As in nvcc's sm_90. Code for AMD's devices is PTX too, with the instructions of sm_80.
static inline int device_capability(const Device *device) {
  return device->sm->is_amd ? 80 : 10 * device->major + device->minor;
}
static inline uint32_t device_constant_bytes(const Device *device) {
  return device->sm->is_amd ? INT32_MAX : DEVICE_CONSTANT_BYTES;
}
// What follows the architecture's name in HIP's gcnArchName.
static inline const char *device_target_features(const Device *device) {
  return device->sm->is_amd && device->has_ecc ? ":sramecc+:xnack-" : "";
}

double device_peak_bytes_per_second(const Device *device);
// A fused multiply-add counts as two operations.
double device_peak_flops(const Device *device, bool is_double);
