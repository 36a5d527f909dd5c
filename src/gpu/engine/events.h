// The seam between the interpreter and those who watch it. Events come once per warp, from worker
// threads: those of one block always from the same thread, those of different blocks concurrently.
// Pointers in an event last only for the call. An observer cannot change a result.
#pragma once
#include "gpu/engine/image.h"
#include "gpu/engine/lanes.h"
#include "gpu/engine/screen.h"
#include "gpu/ir/check.h"

typedef struct Launch Launch;

// The lanes of one warp that executed one site together.
typedef struct {
  uint64_t block; // linear index in the grid
  uint32_t warp;  // in its block
  LaneMask lanes;
  uint32_t site;
} Actor;

// How the offsets of each segment of a warp relate.
typedef enum {
  PATTERN_CONTIGUOUS, // each lane is at its segment's start + bytes * (lane % SEGMENT_LANES)
  PATTERN_UNIFORM,    // each lane is at its segment's start
  PATTERN_SCATTERED,  // see `offsets`
} Pattern;

// A valid access, announced before it happens. If the lanes of one instruction reach several
// regions there is an event for each, and all but the first have `same_request` set.
typedef struct {
  Actor actor;
  Region *region;
  uint32_t bytes; // per lane
  Pattern pattern;
  bool same_request;
  // Modulo 2^64: an idle first lane may lie before the region.
  uint64_t segment_start[MAX_SEGMENTS];
  const uint64_t *offsets;
  const void *stored[4]; // for access_stored_bytes
  uint32_t element_bytes;
} Access;

// Where an active lane's bytes start in the region. Adding the region's address gives an address
// whose sector and bank are those on a card.
static inline uint64_t access_offset(const Access *access, unsigned lane) {
  if (access->pattern == PATTERN_SCATTERED) return access->offsets[lane];
  uint64_t step = access->pattern == PATTERN_CONTIGUOUS ? access->bytes : 0;
  return access->segment_start[lane / SEGMENT_LANES] + step * (lane % SEGMENT_LANES);
}

// The bytes that a whole segment of a regular access covers.
static inline uint64_t access_segment_bytes(const Access *access) {
  return (uint64_t)access->bytes * (access->pattern == PATTERN_UNIFORM ? 1 : SEGMENT_LANES);
}

// Whether a regular access, whose lanes are `step` bytes apart, goes on so from segment to segment.
static inline bool access_is_seamless(const Access *access, uint64_t step) {
  for (unsigned s = 1; s < WARP_SEGMENTS; s++)
    if (access->segment_start[s] != access->segment_start[s - 1] + step * SEGMENT_LANES)
      return false;
  return true;
}

// What `count` lanes from `lane` on are about to store, one after the other.
void access_stored_bytes(const Access *access, unsigned lane, unsigned count, uint8_t *out);

typedef enum {
  FAULT_OUT_OF_BOUNDS,
  FAULT_FREED,
  FAULT_MISALIGNED,
  FAULT_READ_ONLY,
  FAULT_OTHER_CARD,
  FAULT_UNMAPPED,       // no region is anywhere near: a null, host or garbage pointer
  FAULT_BAD_FREE,       // free() of something that malloc() did not return, or twice
  FAULT_STACK_OVERFLOW, // for a card, by a call of `bytes`; or with 0, for this computer
  FAULT_BAD_CALL,       // through a pointer to no function
} FaultKind;

// One lane's invalid access, which does not happen.
typedef struct {
  Actor actor;
  FaultKind kind;
  uint64_t address;
  uint32_t bytes;
  const Region *region; // the one that the address seems meant for, or NULL
  bool ends_kernel;
} Fault;

// One of the toolchain's tests failed for the actor's lanes.
typedef struct {
  Actor actor;
  const Check *check;
  int64_t a, b; // the first lane's operands
} FailedCheck;

// Where an undefined value came from: the earliest thread at that place in the source.
typedef struct {
  SourceLoc where;
  const char *kernel;
  Dim3 grid_size, block_size, block, thread;
  const LocalVariable *variable; // that was never set; NULL for a load or a shuffle
  bool from_shuffle;
  bool in_flight;       // of a load: an asynchronous copy was still filling the bytes
  bool is_blank;        // of a load: see mark_is_blank
  uint32_t source_lane; // of a shuffle
  LaneMask shuffle_mask;
  Region region; // of a load: a copy of what describes the region, without its contents
  uint64_t offset;
  uint32_t element_bytes, index_scale;
} Origin;

// Of two threads at one place, which makes the example, so that it is the same on every run.
static inline bool origin_is_earlier(const Origin *a, const Origin *b) {
  uint64_t first = dim3_flatten(a->grid_size, a->block),
           second = dim3_flatten(b->grid_size, b->block);
  if (first != second) return first < second;
  return dim3_flatten(a->block_size, a->thread) < dim3_flatten(b->block_size, b->thread);
}

typedef enum { USE_BRANCH, USE_ADDRESS, USE_ATOMIC, USE_PRINTF, USE_STORE, USE_COPY } UseKind;

// The rules of the instructions in which a warp handles a matrix, each with its `value`.
typedef enum {
  MATRIX_WHOLE_WARP,
  MATRIX_SAME_TILE,   // the actor's lanes differ from lane 0
  MATRIX_STRIDE,      // in elements
  MATRIX_ROW_ADDRESS, // for these three, the bytes past an aligned address
  MATRIX_ADDRESS,
  MATRIX_FULL_ALIGNMENT, // it is aligned to 16 bytes, but not to 32
} MatrixRule;

typedef struct {
  Actor actor;
  MatrixRule rule;
  uint64_t value;
  uint32_t element_bytes;
} MatrixMisuse;

// Lanes that wait at one site for something that cannot happen, or together with lanes elsewhere.
typedef enum {
  WAIT_GRID,
  WAIT_BARRIER,
  WAIT_WARP_SYNC,
  WAIT_COLLECTIVE,
  WAIT_MATRIX,
  WAIT_SPIN
} WaitKind;
typedef struct {
  Actor actor;
  WaitKind kind;
  LaneMask mask; // the lanes that WAIT_WARP_SYNC and WAIT_COLLECTIVE wait for
} Waiter;

// Every function may be NULL. `state` is what `begin_block` returned, or `self` without one.
typedef struct {
  void *self;
  // Its state is this launch's own, should the launch step aside and others run meanwhile. If not,
  // it hears then that the blocks and the launch have ended.
  bool can_wait;
  // Before any block starts; `workers` bounds the worker indices of this launch.
  void (*begin_launch)(void *self, const Launch *launch, unsigned workers);
  void (*end_launch)(void *self, const Launch *launch);
  // Valid after `begin_launch`. It must be pure and cheap: any thread may ask, of every block and
  // more than once. A block that is not wanted brings no event at all, not even `begin_block`.
  bool (*wants_block)(void *self, uint64_t block);
  void *(*begin_block)(void *self, unsigned worker, uint64_t block);
  void (*end_block)(void *state);

  // The site is about to access memory that outlasts the launch. This comes at least once for each
  // such site and region, from any thread, in both tiers, and whether or not the block is wanted.
  void (*reaches)(void *self, uint32_t site, Region *region);
  // Asked now and then, and remembered. Without it, every access is wanted.
  bool (*wants_access)(void *self, uint32_t site, const Region *region);
  // Whether the site's accesses must be announced in the order in which they happen, even across
  // blocks. That takes a lock, and is offered only for those that are not ORDER_WEAK.
  bool (*wants_order)(void *self, uint32_t site);
  void (*access)(void *state, const Access *access);
  // The actor reached its site, the last of a run. `taken` are the lanes that branch away there.
  void (*ran)(void *state, const Actor *actor, LaneMask taken);
  // The actor's warp idles for so many cycles. Returns the cycles since its block began, which the
  // kernel's clocks show. Of all observers, only this function changes a result.
  uint64_t (*idles)(void *state, const Actor *actor, uint64_t cycles);
  // With `access` or `ran`, the blocks that it wants are interpreted, unless it has this and
  // `wants_access`. Compiled blocks have no events.
  const Screen *screen;

  // All blocks have met. Each then gets a `block_barrier` before it goes on.
  void (*grid_barrier)(void *self);
  void (*block_barrier)(void *state);
  // A barrier for part of a block completed. Both arrays hold a mask per warp.
  void (*partial_barrier)(void *state, const LaneMask *arrived, const LaneMask *waited);
  // `lanes` is the mask, which may name lanes that have exited.
  void (*warp_barrier)(void *state, uint32_t warp, LaneMask lanes);
  void (*fence)(void *state, const Actor *actor);

  // The rest are mishaps, which come one at a time.
  void (*fault)(void *state, const Fault *fault);
  void (*failed_check)(void *state, const FailedCheck *failed);
  // A kernel's malloc of so many bytes gave the actor's lane a null pointer.
  void (*heap_full)(void *state, const Actor *actor, uint64_t bytes);
  void (*undefined_use)(void *state, const Actor *actor, UseKind use, const Origin *origin);
  // A format has a conversion, such as "%zu", that a card's printf does not know.
  void (*bad_conversion)(void *state, const Actor *actor, const char *conversion);
  // The actor's lanes passed a mask that leaves them out.
  void (*outside_mask)(void *state, const Actor *actor, LaneMask mask);
  void (*matrix_misuse)(void *state, const MatrixMisuse *misuse);
  // A block's barrier completed with its threads at different sites.
  void (*divergent_barrier)(void *state, const Waiter *waiters, size_t count);
  // Nothing can move any more; the launch ends.
  void (*deadlock)(void *state, const Waiter *waiters, size_t count);
} Observer;

enum { MAX_OBSERVERS = 16 };
