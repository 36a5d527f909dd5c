// Runs one kernel on all cores, until it ends or waits. Callers serialize an engine's launches.
#pragma once
#include "base/text.h"
#include "gpu/engine/engine.h"
#include "gpu/engine/events.h"

typedef struct {
  double seconds;
  uint64_t finished_blocks;
  unsigned workers;
  // An estimate for one running block, and the loop that it comes from; 0 if there is none.
  double loop_seconds_left;
  SourceLoc loop;
} Progress;

struct Launch {
  Engine *engine;
  const Kernel *kernel;
  AddressSpace *memory; // the one that holds its image's variables
  Dim3 grid, block;     // already checked against the device's limits
  uint32_t dynamic_shared_bytes;
  const void *parameters; // laid out as KernelInfo says
  bool is_cooperative;    // all its blocks are resident, so they may wait for each other
  // Of the device:
  unsigned card;
  bool is_lockstep; // the lanes of a warp run in step, as on AMD's cards
  uint32_t multiprocessors;
  uint32_t resident_blocks; // how many blocks of this kernel can run at once
  uint32_t clock_khz;
  uint64_t heap_bytes;                // cudaLimitMallocHeapSize
  uint64_t stack_bytes, printf_bytes; // the other two limits, which can only raise warplab's own

  uint64_t start_ns;                    // on the device's clocks
  struct DeviceRuntime *device_runtime; // engine/device_runtime.h; for a kernel that calls it
  // For the finding, if the host gives the launch up as deadlocked:
  const void *awaited_by; // the return address of a call that waits for it, or NULL
  bool polls_host_memory;

  uint64_t printed_bytes; // by earlier launches, which count towards the limit
  unsigned threads;       // at most so many workers; 0 for one per core
  uint64_t seed;          // of the schedule
  // If it is not 0, the launch ends at so many warp instructions. Waiting is not counted, so the
  // count does not depend on the machine's load.
  uint64_t work_limit;
  bool checked; // follow undefined values through registers
  const Observer *observers[MAX_OBSERVERS];
  size_t observer_count;
  // Called on the launching thread a few times a second, once the launch has lasted a second.
  void (*progress)(const Launch *launch, const Progress *progress);
};

typedef enum {
  LAUNCH_DONE,
  LAUNCH_ILLEGAL_ADDRESS,
  LAUNCH_MISALIGNED,
  LAUNCH_ASSERTED,
  LAUNCH_TRAPPED,
  LAUNCH_STACK_OVERFLOW,
  LAUNCH_PARTIAL_WARP, // at an instruction that needs a whole warp
  LAUNCH_DEADLOCKED,
  LAUNCH_NOT_COOPERATIVE, // at the grid's barrier
  LAUNCH_INTERRUPTED,
  LAUNCH_OUT_OF_WORK,
  LAUNCH_WAITS, // it has stepped aside
} LaunchStatus;

typedef struct {
  LaunchStatus status;
  // Unless it is LAUNCH_DONE, a thread that ended the launch or was running then:
  SourceLoc where;
  Dim3 block, thread;
  Text printed;            // by printf, for standard output
  Text assertions;         // the messages of failed assertions, for standard error
  uint64_t dropped_prints; // calls of printf that found the buffer full
  uint64_t work;           // warp instructions, if there was a limit
  // With LAUNCH_WAITS, only these two and the text so far are set:
  struct Grid *rest;
  bool has_moved; // its threads did more than repeat themselves
} LaunchResult;

void launch_add_observer(Launch *launch, const Observer *observer);

// Whatever runs blocks must ask this of each region that an address leads to.
static inline bool launch_is_barred_from(const Launch *launch, const Region *region) {
  return region->barred_cards & card_bit(launch->card);
}

// For whatever runs blocks: see `reaches` in events.h.
static inline void launch_announce_reach(const Launch *launch, uint32_t site, Region *region) {
  for (size_t i = 0; i < launch->observer_count; i++)
    if (launch->observers[i]->reaches)
      launch->observers[i]->reaches(launch->observers[i]->self, site, region);
}

// Whether some of its blocks may run as machine code.
bool launch_may_be_compiled(const Launch *launch);

// The caller frees the result's two texts. A launch whose threads all wait for memory to change
// steps aside, and must then keep its address until one of the next two has ended it.
LaunchResult launch_run(Launch *launch);
// Runs it until it ends or waits again.
LaunchResult launch_resume(struct Grid *rest);
// Ends it where it stands: as LAUNCH_DEADLOCKED, or else as if it were done.
LaunchResult launch_give_up(struct Grid *rest, bool is_deadlock);
