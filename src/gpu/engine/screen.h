// What stands in for an observer in compiled blocks. A screen is quick, and never makes a finding:
// when it doubts an access, the work is undone and interpreted, with the observer itself.
#pragma once
#include "gpu/engine/trail.h"
#include "gpu/ir/site.h"
#include "gpu/memory/region.h"

// For a function whose loops gain from wide vectors. A sanitizer starts too late for the choice.
#if defined __x86_64__ && !defined WARPLAB_SANITIZE && !defined WARPLAB_SANITIZE_THREADS
#define WIDE_LOOPS __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define WIDE_LOOPS
#endif

// A valid access by up to 64 neighbouring threads, announced before it happens.
typedef struct {
  Region *region;
  uint32_t site, bytes;
  AccessKind kind;
  // In its block, of which a thread has one number. They are below 1024 and twice the block's size,
  // and are the card's if the kernel can tell its warps apart.
  uint32_t first_thread;
  uint64_t lanes; // bit i stands for thread `first_thread` + i
  // Lane i is at `offsets[i]`. Without those, the lanes form *rows* of 1 << `row_bits`, which begin
  // at `starts` and go on by `stride`, which is 0 or `bytes`.
  const uint64_t *offsets;
  uint64_t starts[4];
  uint32_t row_bits, stride;
  // Of a store of one element: each lane's value, in 64 bits if it has 8 bytes and else in 32.
  const void *stored;
} Sweep;

static inline uint64_t sweep_offset(const Sweep *sweep, unsigned lane) {
  if (sweep->offsets) return sweep->offsets[lane];
  unsigned row = lane >> sweep->row_bits;
  return sweep->starts[row] + (uint64_t)(lane - (row << sweep->row_bits)) * sweep->stride;
}

// Takes the first of `left`, which is not 0, and those after it that are known to adjoin it.
static inline ByteRange sweep_take(const Sweep *sweep, uint64_t *left) {
  unsigned lane = (unsigned)__builtin_ctzll(*left);
  uint64_t begin = sweep_offset(sweep, lane), taken = *left & -*left;
  if (!sweep->offsets) {
    uint64_t row = UINT64_MAX >> (63 - (lane | ((1U << sweep->row_bits) - 1)));
    taken = *left & row & (sweep->stride ? ~(*left + taken) : UINT64_MAX);
  }
  *left ^= taken;
  uint64_t beyond =
      sweep->offsets ? 0 : (63 - (unsigned)__builtin_clzll(taken) - lane) * sweep->stride;
  return (ByteRange){begin, begin + beyond + sweep->bytes};
}

typedef enum {
  SCREEN_PASSED,
  SCREEN_PASSED_BY_VALUE, // the same addresses might not pass with other values
  SCREEN_DOUBTS,
} Screening;

// It hears of the accesses that its observer wants. Of those in shared memory and of barriers it
// may hear nothing in a block that does there exactly what one did that has passed.
typedef struct {
  // Returns the `state` of the rest, which lasts until the launch ends.
  void *(*open)(void *self, unsigned worker);
  Screening (*admit)(void *state, const Sweep *sweep);
  // Bytes around `offset`, where the site just was, of whose accesses by it the screen need not
  // hear.
  ByteRange (*known)(void *state, uint32_t site, uint64_t offset);
  // These may be NULL.
  // Of the site in the region where it just was, or NULL. An access that is added to it need not
  // be admitted.
  const Trail *(*trail)(void *state, uint32_t site);
  void (*begin_block)(void *state);
  void (*block_barrier)(void *state);
  // Of a warp, or a *tile*: a half of one, a quarter, and so on.
  void (*warp_barrier)(void *state, uint32_t first_thread, uint32_t threads);
  bool (*settle)(void *self); // at the end of a pass. False is a doubt
  // Whether it has seen enough of shared memory in this launch, and wants no more of it.
  bool (*ignores_shared)(void *self);
  // Its doubts about global memory concern other blocks too, so all compiled ones must be undone.
  // It then hears of no interpreted block: the observer tells it of those, and they come first.
  bool spans_blocks;
} Screen;
