// Happens-before, as the threads of one running block see it. Synchronization events come in, and
// the question "did that access come before this thread's next one?" gets its answer.
#pragma once
#include "gpu/engine/events.h"
#include "gpu/observe/check/race/knowledge.h"

typedef struct {
  Time synced;      // its last __syncwarp of all lanes
  LaneMask busy;    // lanes that made an access or learnt something since their last fence
  bool has_partial; // `lane_synced` is in use
  bool has_views;   // `views` is in use
  Time (*lane_synced)[WARP_SIZE]; // [a][b]: lane b's accesses before this come before lane a's next
  struct Views *views;            // by lane
} WarpOrder;

// A signal works in two steps on each side: a fence and then a store, a load and then a fence.
// Barriers pass on what is half-way, too.
typedef struct Views {
  Knowledge known;
  Knowledge seen[2];   // by MemoryScope: loaded, and known after a fence of that scope
  Knowledge fenced[2]; // by MemoryScope: what a store would release
  bool is_joint[2];    // `fenced` is a release made with other lanes, whose part is not its own
  // The signal that was loaded last, kept out of `seen` so that a spin loop adds nothing to it.
  uint64_t polled_address;
  Knowledge polled[2];
  // What was last released, and where, for the same reason.
  uint64_t sent_address;
  Knowledge sent;
  uint64_t ticket_address; // of the last atomic whose result was used
} Views;

typedef struct {
  History *history; // NULL if the kernel has only barriers
  // SCOPE_DEVICE if no fence or atomic of the kernel is for a block only. What is sent to global
  // memory then needs no second copy for the block.
  MemoryScope narrowest_scope;
  uint32_t block, warp_count;
  Time now, barrier;
  Views shared; // by all its threads
  WarpOrder warps[MAX_BLOCK_WARPS];
  // The last join and the last finds, which neighbouring lanes tend to repeat.
  Knowledge joined[3];
  struct Find {
    Knowledge known;
    Release release;
  } finds[2];
} BlockOrder;

// `order` is zeroed, or was used for another block.
void order_begin(BlockOrder *order, History *history, uint32_t block, uint32_t warp_count);
void order_free(BlockOrder *order);

void order_on_barrier(BlockOrder *order);
void order_on_partial_barrier(BlockOrder *order, const LaneMask *arrived, const LaneMask *waited);
void order_on_warp_barrier(BlockOrder *order, uint32_t warp, LaneMask lanes);
void order_on_fence(BlockOrder *order, const Actor *actor, MemoryScope scope);
// For an access that is not ORDER_WEAK, before and after it is checked.
void order_before_signal(BlockOrder *order, const Access *access, const Site *site);
void order_after_signal(BlockOrder *order, const Access *access, const Site *site);

// Whether an access by that warp at that time comes before everything that `warp` does from now on.
static inline bool order_is_settled(const BlockOrder *order, uint32_t warp, uint32_t block,
                                    uint32_t other_warp, Time time) {
  return block == order->block &&
         (time < order->barrier || (other_warp == warp && time < order->warps[warp].synced));
}

// What to do about fences and atomics, where an exact answer can take a long search.
typedef enum { DOUBT_SEARCH, DOUBT_SAY_YES, DOUBT_SAY_NO, DOUBT_IGNORE_SIGNALS } Doubt;

// The general case of order_unordered.
LaneMask order_find_unordered(BlockOrder *order, Moment earlier, LaneMask lanes, uint32_t warp,
                              unsigned lane, Doubt doubt);

// Whether nothing but barriers of the whole block or of a whole warp orders the two warps.
static inline bool order_is_simple(const BlockOrder *order, uint32_t warp, uint32_t block,
                                   uint32_t other_warp) {
  const WarpOrder *own = &order->warps[warp];
  return !own->has_views && !order->shared.known &&
         !(own->has_partial && block == order->block && other_warp == warp);
}

// Those among `lanes` of the warp of `earlier` that do not, at its time, come before the next
// access of one thread.
static inline LaneMask order_unordered(BlockOrder *order, Moment earlier, LaneMask lanes,
                                       uint32_t warp, unsigned lane, Doubt doubt) {
  if (earlier.block == order->block && earlier.warp == warp) lanes &= ~lane_bit(lane);
  if (!lanes || order_is_settled(order, warp, earlier.block, earlier.warp, earlier.time)) return 0;
  if (order_is_simple(order, warp, earlier.block, earlier.warp)) return lanes;
  return order_find_unordered(order, earlier, lanes, warp, lane, doubt);
}

// Whether the thread follows an atomic that read the word at `address`. It then needs no fence to
// follow the updates which that one saw, so the last block to finish may reset its counter.
bool order_holds_ticket(const BlockOrder *order, uint64_t address, uint32_t warp, unsigned lane);
// Whether `earlier` would come before, had the thread executed a fence since its last atomic load.
bool order_lacks_acquire(BlockOrder *order, Moment earlier, uint32_t warp, unsigned lane);
