// One worker's state in a compiled pass, and the errands that it runs for the code.
#pragma once
#include "gpu/engine/compile/run/pass.h"
#include "gpu/engine/interpret/access.h"
#include "gpu/engine/interpret/tensor.h"
#include "gpu/ir/windows.h"
#include "gpu/memory/address.h"
#include "gpu/memory/marks.h"

// The region that an errand reached last, and what its accesses there call for.
typedef struct {
  Region *region;
  uint64_t found_at;         // an address in it
  uint64_t prefix;           // its written prefix when the aim was taken
  unsigned screens;          // a bit for each observer
  ByteRange known;           // what the screens need not hear of
  uint64_t sweeps, patience; // since they were asked for that, and until they are again
  Snapshot *snapshot;        // NULL if it needs none, or all is saved
  uint64_t saved_bytes;      // counting those that it asked for again
  bool is_logged;
  bool is_deferred; // nothing in the launch can tell when its atomics happen
  bool has_trails;
  // These are made when first needed, and outlast the region.
  Trail *trails;    // by step
  uint8_t *scratch; // a span for each chunk
} Reach;

typedef struct {
  uint8_t *at;
  uint64_t operand;
  const AccessDetail *how;
} DeferredAtomic;

typedef struct {
  CompiledPass *pass;
  Worker *worker;
  Pause *pause;
  const CompiledCode *code;
  Reach *reaches; // by errand
  uint64_t region_changes;
  Region *shared;
  struct Copies *copies[2 * MAX_BLOCK_WARPS]; // by thread / WARP_SIZE
  void *screens[MAX_OBSERVERS];               // their states
  uint64_t *presets;
  uint8_t *storage;
  MatrixProduct *multiply;
  VEC(DeferredAtomic) deferred;
  bool is_verifying; // shared memory has marks and is screened
  uint64_t verified_blocks, all_blocks;
  uint64_t logged_bytes, log_budget; // of earlier blocks, and what snapshots would cost
  // Of the block:
  uint64_t block_index;
  Dim3 block;
  UndoLog log;
  size_t earlier_deferred;
  bool is_exact;     // its hash will not be learned
  bool is_repeating; // the screens have heard what it does in global memory
  bool is_revocable; // by its log
  uint32_t effects, effects_at_pause;
  bool is_stuck;
  MachineFrame frame; // last, for its aims
} Runner;

static inline Runner *runner_of(MachineFrame *frame) {
  return (Runner *)((char *)frame - offsetof(Runner, frame));
}
static inline unsigned runner_group_lanes(const Runner *runner) {
  return runner->code->chunks * runner->code->chunk_lanes;
}
static inline uint64_t group_value(const GroupValues *values, unsigned bytes, unsigned lane) {
  return bytes == sizeof(uint64_t) ? values->u64[lane] : values->u32[lane];
}
static inline void group_set_value(GroupValues *values, unsigned bytes, unsigned lane,
                                   uint64_t value) {
  if (bytes == sizeof(uint64_t))
    values->u64[lane] = value;
  else
    values->u32[lane] = (uint32_t)value;
}
// 4 or 8.
static inline unsigned runner_value_bytes(const Runner *runner, Value value) {
  return graph_value(&runner->pass->version->kernel->graph, value)->width == WIDTH_64 ? 8 : 4;
}

// Calls `event` of each screen that has it.
#define TELL_SCREENS(runner, event, ...)                                                           \
  do {                                                                                             \
    const Launch *told = (runner)->pass->grid->launch;                                             \
    for (size_t i = 0; i < told->observer_count; i++)                                              \
      if ((runner)->screens[i] && told->observers[i]->screen->event)                               \
        told->observers[i]->screen->event((runner)->screens[i], ##__VA_ARGS__);                    \
  } while (0)

// ---- reach.c ----
static inline Haunt *haunt_place(const Runner *runner, uint32_t errand, uint64_t address) {
  enum { SPACING_BITS = 22 };
  bool is_on_heap = address - HEAP_BEGIN < DEVICE_END - HEAP_BEGIN;
  uint64_t key = address >> (is_on_heap ? HAUNT_HEAP_BITS : SPACING_BITS);
  return &runner->frame.haunts[(key ^ haunt_salt(errand)) * HAUNT_FACTOR >> (64 - HAUNT_BITS)];
}
// The errand's haunt in which a span may begin at the address, or NULL.
static inline const Haunt *haunt_find(const Runner *runner, uint32_t errand, uint64_t address) {
  const Haunt *haunt = runner->frame.haunts ? haunt_place(runner, errand, address) : NULL;
  return haunt && haunt->errand == errand && address - haunt->start < haunt->limit ? haunt : NULL;
}
// Aims the errand at the region that holds `address`. False if it may not go there.
bool reach_address(Runner *runner, uint32_t errand, uint64_t address);
// Makes the errand's aim fit its region's written prefix again.
void reach_aim(Runner *runner, uint32_t errand);
// Notes the errand's region as a haunt, if it is one.
void reach_remember(Runner *runner, uint32_t errand, uint64_t address);
// Makes every errand that reached shared memory ask again.
void reach_forget_shared(Runner *runner);
// Starts a sweep for one of the errand's steps. The caller says where its lanes are.
static inline void reach_sweep(const Runner *runner, const Reach *reach, const Step *step,
                               Sweep *sweep) {
  sweep->region = reach->region;
  sweep->site = step->number;
  sweep->bytes = step->site.bytes;
  sweep->kind = step->site.access;
  sweep->first_thread = runner->frame.first_thread;
  sweep->lanes = runner->frame.lanes;
  sweep->offsets = NULL;
  sweep->stored =
      step->op == OP_STORE && step->detail.access.elements == 1 ? runner->frame.values : NULL;
}
// Checks the marks, prepares to undo, and screens. False abandons the block.
bool reach_admit(Runner *runner, Reach *reach, const Sweep *sweep);
static inline bool reach_is_watched(const Reach *reach) {
  return reach->screens || reach->snapshot || reach->is_logged;
}
// Whether the logs so far have cost more than snapshots would. If so, the version needs those.
bool reach_overspends(Runner *runner);

// ---- fit.c, lanes.c, stack.c, atomics.c, warps.c, copies.c ----
ErrandRunner run_fit, run_access, run_watch, run_atomic;
ErrandRunner run_math, run_collective, run_matrix, run_warp_barrier, run_copy;
// Where each lane's span begins, for an errand that got an index for each.
void lanes_find_addresses(const Runner *runner, const Errand *errand, uint64_t *addresses);
// Admits the first of `left` and all others in its region, and finds their offsets. Returns
// those lanes, or 0 to abandon the block.
GroupMask lanes_admit(Runner *runner, uint32_t errand, const uint64_t *addresses, uint64_t *offsets,
                      GroupMask left);
// Moves the values of the lanes of `left` that reach their stacks, and returns those lanes.
GroupMask stack_move(Runner *runner, const Errand *errand, const uint64_t *addresses,
                     GroupMask left);
// The same if all active lanes have this address. False leaves it to the other.
bool stack_move_alike(Runner *runner, const Errand *errand, uint64_t address);
// Does the deferred atomics if there are enough, or if the caller `insists`.
void atomics_flush(Runner *runner, bool insists);
