// Happens-before, as the threads of one running block see it. Synchronization events come in, and
// the question "did that access come before this thread's next one?" gets its answer.
#pragma once
#include "gpu/engine/events.h"
#include "gpu/observe/check/race/facts.h"
#include "gpu/observe/check/race/knowledge.h"

// A signal works in two steps on each side: a fence and then a store, a load and then a fence.
// Barriers pass on what is half-way, too. This is what the threads that have met share.
typedef struct {
  Knowledge known;
  Knowledge seen[2];   // by MemoryScope: loaded, and known after a fence of that scope
  Knowledge passed[2]; // by MemoryScope: fenced by any of them, so that a store would release it
  uint64_t ticket_address,
      ticket; // of the last count that was drawn, and its place among all there
} Outlook;

// A thread's last fence. Most never reach another thread, so it becomes a release only when needed.
typedef struct {
  Knowledge known;
  Time block_before, warp_before, time; // `time` is 0 if there was none
} Fence;

typedef struct {
  Outlook outlook;
  Fence fences[2]; // by MemoryScope
  // The signal that was loaded last, kept out of `seen` so that a spin loop adds nothing to it.
  uint64_t polled_address;
  Knowledge polled[2];
  uint64_t sent_address; // that has all that it could send, for the same reason
  // The last release to that signal, and the same once it is known. Under a lock that is the last
  // holder's, which answers most questions.
  Release heard, latest;
  MemoryScope heard_scope;
} Views;

typedef struct {
  Time now;         // its clock, which is its own so that it does not depend on the schedule
  Time synced;      // its last __syncwarp of all lanes
  LaneMask busy;    // lanes that made an access or learnt something since their last fence
  LaneMask viewing; // lanes whose `views` are in use
  bool has_partial; // `lane_synced` is in use
  Time (*lane_synced)[WARP_SIZE]; // [a][b]: lane b's accesses before this come before lane a's next
  Views *views;                   // by lane
} WarpOrder;

typedef struct {
  History *history; // NULL if the kernel has only barriers
  const RaceFacts *facts;
  uint32_t block, warp_count;
  Time barrier;
  Outlook shared; // by all its threads
  // Of a barrier whose arrival is apart from its wait:
  Outlook arrived;
  bool is_waiting;
  uint32_t grid_waits;
  MemoryScope wait_scope;
  WarpOrder warps[MAX_BLOCK_WARPS];
  // The last join and the last finds, which neighbouring lanes tend to repeat.
  Knowledge joined[3];
  struct Find {
    Knowledge known;
    Release release;
  } finds[2];
} BlockOrder;

// ---- order.c: barriers and fences ----

// `order` is zeroed but for its facts, or was used for another block.
void order_begin(BlockOrder *order, History *history, uint32_t block, uint32_t warp_count);
void order_free(BlockOrder *order);

void order_on_barrier(BlockOrder *order);
void order_on_partial_barrier(BlockOrder *order, const LaneMask *arrived, const LaneMask *waited);
void order_on_warp_barrier(BlockOrder *order, uint32_t warp, LaneMask lanes);
void order_on_fence(BlockOrder *order, const Actor *actor, MemoryScope scope);
// The two halves of a split barrier. After the second, the next barrier orders only what came
// before the first.
void order_on_arrival(BlockOrder *order, const Actor *actor);
void order_on_wait(BlockOrder *order, MemoryScope scope);

// ---- signalling.c ----

// For an access that is not ORDER_WEAK, before and after it is checked.
void order_before_signal(BlockOrder *order, const Access *access, const Site *site);
void order_after_signal(BlockOrder *order, const Access *access, const Site *site);
// Whether the thread follows the last atomic on the word at `address`, and that drew a count. It
// then needs no fence to follow the earlier ones, so the last block to finish may reset its
// counter.
bool order_holds_last_ticket(const BlockOrder *order, uint64_t address, uint32_t warp,
                             unsigned lane);

// ---- questions.c ----

static inline Moment order_moment(const BlockOrder *order, uint32_t warp, unsigned lane) {
  return (Moment){order->block, order->warps[warp].now, (uint8_t)warp, (uint8_t)lane};
}

// Whether an access by that warp at that time comes before everything that `warp` does from now on.
static inline bool order_is_settled(const BlockOrder *order, uint32_t warp, uint32_t block,
                                    uint32_t other_warp, Time time) {
  return block == order->block &&
         (time < order->barrier || (other_warp == warp && time < order->warps[warp].synced));
}

// What to do about fences and atomics, where an exact answer can take a long search.
typedef enum { DOUBT_SEARCH, DOUBT_SAY_YES, DOUBT_SAY_NO, DOUBT_NEVER_SEARCH } Doubt;

// The general case of order_unordered.
LaneMask order_find_unordered(BlockOrder *order, Moment earlier, LaneMask lanes, uint32_t warp,
                              unsigned lane, Doubt doubt);

// Whether nothing but barriers of the whole block or of a whole warp orders the two warps.
static inline bool order_is_simple(const BlockOrder *order, uint32_t warp, uint32_t block,
                                   uint32_t other_warp) {
  const WarpOrder *own = &order->warps[warp];
  return !own->viewing && !order->shared.known &&
         !(own->has_partial && block == order->block && other_warp == warp);
}

// Those among `lanes` of the warp of `earlier` that do not, at its time, come before the next
// access of one thread.
static inline LaneMask order_unordered(BlockOrder *order, Moment earlier, LaneMask lanes,
                                       uint32_t warp, unsigned lane, Doubt doubt) {
  if (earlier.block == order->block && earlier.warp == warp) lanes &= ~lane_bit(lane);
  if (!lanes || order_is_settled(order, warp, earlier.block, earlier.warp, earlier.time)) return 0;
  if (order_is_simple(order, warp, earlier.block, earlier.warp)) return lanes;
  const WarpOrder *own = &order->warps[warp];
  if (has_lane(own->viewing, lane)) lanes &= ~release_lanes(&own->views[lane].latest, earlier);
  return lanes ? order_find_unordered(order, earlier, lanes, warp, lane, doubt) : 0;
}

// Whether those lanes, as seen from any other warp, stand in one place.
bool order_lanes_know_alike(const BlockOrder *order, uint32_t warp, LaneMask lanes);
// Those among `lanes` that would not come before even if the thread executed a fence now.
LaneMask order_unheard(BlockOrder *order, Moment earlier, LaneMask lanes, uint32_t warp,
                       unsigned lane, Doubt doubt);
