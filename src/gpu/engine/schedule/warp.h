// The state of a running launch: its grid, a worker per core, their blocks, and the blocks' warps.
#pragma once
#include <pthread.h>

#include "base/vec.h"
#include "gpu/engine/interpret/program.h"
#include "gpu/engine/kernel.h"
#include "gpu/engine/schedule/queue.h"
#include "gpu/engine/write_off.h"

typedef struct Grid Grid;

typedef enum {
  PATH_READY,
  PATH_PARKED, // it spins, so the warp's other paths go first
  PATH_AT_BARRIER,
  PATH_AT_COLLECTIVE,
} PathState;

// Lanes of a warp that are at one place.
typedef struct {
  LaneMask lanes;
  uint32_t pc;    // where they go on
  uint32_t depth; // of calls
  PathState state;
  uint32_t waits_at; // the pc
  uint32_t barrier;  // the number of the one they wait at
} Path;

// What lanes hand in at a collective or a barrier, and what they get back.
typedef struct {
  uint64_t value[WARP_SIZE];
  LaneMask mask[WARP_SIZE];
  uint32_t lane[WARP_SIZE], clamp[WARP_SIZE], result[WARP_SIZE];
  LaneMask wide_result[WARP_SIZE]; // of a ballot or match whose masks are wide
  uint32_t pc[WARP_SIZE];
  LaneMask waiting, predicate;
} Exchange;

// Where each segment of a warp goes at an access in which all are contiguous, or all uniform.
typedef struct {
  Region *region;
  uint8_t *start[WARP_SEGMENTS];
  unsigned watchers; // as in a Target
  bool is_uniform;
} Place;

// A thread's return addresses and saved registers, out of its own reach.
typedef VEC(uint64_t) CallStack;
typedef VEC(Waiter) Waiters;

// See engine/interpret/clock.c.
typedef struct {
  uint64_t block; // 1 + the index of the one that the rest is of
  uint64_t cycles, delay_began;
  bool is_delaying;
} WarpTimer;

struct Warp {
  char *files[SLOT_TAGS]; // by tag, which saves every handler some masking
  LaneMask active;        // the lanes that are executing
  LaneMask idle;          // the other live ones
  LaneMask live;
  uint32_t meet_pc; // the lowest pc at which other lanes are ready
  uint32_t depth;
  int32_t fuel;     // backward jumps until it must let others run
  uint32_t effects; // counts what could end another thread's wait
  uint32_t effects_at_poll, effects_at_count;

  bool is_tainted; // some register holds an undefined value
  Block *block;
  const Insn *code;
  uint32_t index;
  uint32_t path_count;
  const Insn *preempted_at;
  Path paths[WARP_SIZE]; // all lanes but the active ones
  uint32_t stack_top[WARP_SIZE];
  Exchange exchange;
  WarpTimer timer;
  Reg spare; // a result on its way to the active lanes of its register

  // Made when first needed:
  CallStack *call_stacks; // by lane
  struct Taint *taint;
  struct Copies *copies;
};

enum { FUEL = 2048 };

typedef struct {
  uint32_t threads;  // that have arrived
  uint32_t expected; // threads, or 0 for all that live
  uint32_t true_count;
  uint32_t site;
  bool diverged, reduces;
  LaneMask arrived[MAX_BLOCK_WARPS]; // if `expected` is set
} Barrier;

// The region that an access reached last, and which observers want to hear of it.
typedef struct {
  Region *region;
  unsigned watchers;
  Pattern pattern; // the one that is likely to fit next
  // The same for an access that takes the grid's lock on ordering, and so no fast handler:
  Region *ordered_region;
  unsigned ordered_watchers;
  bool had_to_wait; // for that lock, last time
} Target;

typedef struct {
  uint64_t block;
  uint32_t grid_phase, phase, warp; // barriers passed
  size_t start, length;             // in the grid's printed text
} Print;

typedef struct {
  _Alignas(64) Grid *grid; // workers share no cache line
  unsigned index;
  uint64_t random;
  uint32_t jitter;      // about how many stores lie between two preemptions
  uint32_t stores_left; // until the next
  VEC(Region *) touched;
  _Atomic uint64_t finished_blocks;
  struct Shift *parked; // its blocks, while the launch has stepped aside
  bool is_stuck;        // under the grid's lock
} Worker;

typedef struct {
  const Insn *at;
  WarpMask warps;
} WaitingWarps;

// See engine/schedule/gang.h.
typedef struct {
  WarpMask members;                  // the warps that are executing
  WarpMask with_idle_lanes, partial; // of all that are ready; partial: not all lanes are active
  int32_t fuel;
  bool is_in_step;
  uint32_t waiting_count;
  PackedLanes active[MAX_BLOCK_WARPS];   // as in each warp that is ready
  size_t strides[SLOT_TAGS];             // from one warp's file to the next's
  WaitingWarps waiting[MAX_BLOCK_WARPS]; // the other warps that are ready, the lowest last
} Gang;

struct Block {
  Gang gang;
  WarpMask live_warps, unstarted_warps;
  bool is_shuffled; // its warps run one at a time, in a random order, and may be preempted

  uint64_t work; // instructions since its worker last counted them
  size_t register_bytes;
  Target *targets;
  Place *memos; // for each entry, one per warp; its region is NULL until it is known
  Worker *worker;
  Grid *grid;
  const Kernel *kernel;
  const KernelInfo *info; // these two are the kernel's
  const Program *program;
  unsigned audience;     // a bit for each observer that wants the block
  unsigned run_watchers; // those of them that want `ran`
  uint64_t index;
  Dim3 coordinates;
  uint32_t warp_count, live_threads;
  uint32_t phase;
  uint32_t grid_phase;
  bool waits_for_grid;
  uint64_t pending_barriers; // a bit for each that someone has reached
  bool out_of_fuel, polled;  // in this turn
  uint64_t backoff_ns;       // that a polling thread asked to sleep in this turn
  uint64_t wakes_at_ns;      // or 0
  Warp *warps;
  Region *shared;
  Region local; // the stacks of all its threads
  uint32_t stack_bytes;
  void *observed[MAX_OBSERVERS];
  Barrier barriers[BARRIER_COUNT];
};

// Under the grid's lock.
typedef struct {
  _Atomic uint32_t phase; // how often it has opened
  uint64_t arrived_blocks;
  unsigned sleeping_workers;
  Waiters example; // those of the lowest block that has arrived
  pthread_cond_t opened;
} GridBarrier;

// How far a loop's test is from changing its mind. See engine/schedule/forecast.h.
typedef struct {
  const Insn *test;
  uint64_t first_gap, gap;
  double first_seconds, seconds_left;
  unsigned steps;
} LoopCounter;

typedef VEC(LoopCounter) LoopCounters;

struct Grid {
  Launch *launch;
  LaunchConstants constants;
  uint64_t block_count;
  Region parameters;
  Region nowhere; // every access starts out aimed here, where no address fits
  _Atomic bool stops;
  _Atomic bool steps_aside; // workers park their blocks, and end the pass
  bool is_restless;         // some of those still moved, when the launch's patience ran out
  uint64_t patience_ns;
  uint64_t aside_ns, parked_at_ns; // how long it has been aside, and since when
  unsigned first_worker;           // the launching thread's
  struct CompiledPass *compiled;   // NULL in a pass that interprets
  BlockQueue queue;
  _Atomic uint64_t resident_blocks;
  _Atomic uint64_t work;
  // Makes an access that orders others, and its event, one step.
  _Alignas(64) pthread_mutex_t ordering;
  pthread_mutex_t mishaps; // of their events
  pthread_mutex_t lock;    // of the rest
  LaunchResult result;
  UsingBlocks using_blocks;
  bool has_written_off;
  VEC(Print) prints;
  GridBarrier barrier;
  Worker *workers;
  unsigned worker_count, busy_workers;
  // Of the launching thread:
  uint64_t started_ns, progress_due_ns;
  Progress progress;
  LoopCounters counters; // of the watched block
  uint64_t watched_block;
  unsigned pauses;
  bool has_help;
};

static inline Reg *reg(const Warp *w, Slot slot) {
  return (Reg *)(w->files[slot_tag(slot)] + slot_offset(slot));
}

static inline uint64_t reg_lane(const Reg *r, Width width, unsigned lane) {
  return width == WIDTH_64 ? r->u64[lane] : width == WIDTH_32 ? r->u32[lane] : r->mask >> lane & 1;
}

static inline void reg_set_lane(Reg *r, Width width, unsigned lane, uint64_t value) {
  if (width == WIDTH_64)
    r->u64[lane] = value;
  else if (width == WIDTH_32)
    r->u32[lane] = (uint32_t)value;
  else
    r->mask = (PackedLanes)((r->mask & ~lane_bit(lane)) | (LaneMask)(value != 0) << lane);
}

// Gives those lanes of a predicate their bits in `holds`.
static inline void reg_set_lanes(Reg *r, LaneMask lanes, LaneMask holds) {
  r->mask = (PackedLanes)((r->mask & ~lanes) | (holds & lanes));
}

static inline uint64_t lane_get(const Warp *w, Slot slot, unsigned lane) {
  return reg_lane(reg(w, slot), slot_width(slot), lane);
}

static inline void lane_set(const Warp *w, Slot slot, unsigned lane, uint64_t value) {
  reg_set_lane(reg(w, slot), slot_width(slot), lane, value);
}

static inline Place *memo_of(const Warp *w, const Insn *in) {
  return &w->block->memos[in->shortcuts.memo * w->block->warp_count + w->index];
}

static inline const Site *site_of(const Warp *w, const Insn *in) {
  return &w->block->info->sites[in->site];
}

static inline Dim3 thread_of(const Warp *w, unsigned lane) {
  return dim3_unflatten(w->block->grid->launch->block, w->index * WARP_SIZE + lane);
}

static inline Actor actor_of(const Warp *w, uint32_t site, LaneMask lanes) {
  return (Actor){w->block->index, w->index, lanes, site};
}

// Calls `event` of each of the block's observers that has it, with its state for the block first.
#define NOTIFY(block, event, ...)                                                                  \
  do {                                                                                             \
    const Observer *const *notified = (block)->grid->launch->observers;                            \
    for (unsigned unheard = (block)->audience; unheard; unheard &= unheard - 1) {                  \
      int watcher = __builtin_ctz(unheard);                                                        \
      if (notified[watcher]->event)                                                                \
        notified[watcher]->event((block)->observed[watcher], ##__VA_ARGS__);                       \
    }                                                                                              \
  } while (0)

// The same for a mishap.
#define NOTIFY_MISHAP(block, ...)                                                                  \
  do {                                                                                             \
    pthread_mutex_lock(&(block)->grid->mishaps);                                                   \
    NOTIFY(block, __VA_ARGS__);                                                                    \
    pthread_mutex_unlock(&(block)->grid->mishaps);                                                 \
  } while (0)

#define SPECIAL(enumerator, name) Handler exec_##name;
SPECIAL_OPS(SPECIAL)
#undef SPECIAL

// control.c
// Sets the active lanes aside, to go on at `pc`.
Path *warp_push(Warp *w, uint32_t pc, PathState state);
// Makes the path that should run first the active one. NULL if none is ready.
const Insn *warp_pick(Warp *w);
// Spends fuel, and yields if there is none. Otherwise like warp_pick.
const Insn *warp_pick_after_loop(Warp *w);
void warp_announce_run(const Warp *w, const Insn *last, LaneMask taken);

static inline void warp_end_run(const Warp *w, const Insn *last, LaneMask taken) {
  w->block->work += last->route.work;
  if (w->block->run_watchers) warp_announce_run(w, last, taken);
}

// collective.c and barrier.c: complete whatever no longer waits for anyone.
void collective_settle(Warp *w);
void barrier_settle(Block *block);
void barrier_release(Block *block, uint32_t number);
// All live threads have reached a barrier.
void barrier_begin_phase(Block *block);

// launch.c: ends the launch, unless something else already has. Returns NULL.
const Insn *launch_fail(const Warp *w, uint32_t site, unsigned lane, LaunchStatus status);

void grid_fail(Grid *grid, LaunchStatus status, SourceLoc where, Dim3 block, Dim3 thread);

static inline void worker_count_block(Worker *worker) {
  atomic_store_explicit(&worker->finished_blocks, worker->finished_blocks + 1,
                        memory_order_relaxed);
}

static inline uint32_t worker_random(Worker *worker, uint32_t bound) {
  worker->random = worker->random * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)((worker->random >> 32) * bound >> 32);
}

// A launch starts with few stores between preemptions, so that a race in a small one shows.
enum { FIRST_JITTER = 4, LAST_JITTER = 8192 };
