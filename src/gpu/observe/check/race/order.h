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
  const Knowledge *known;
  const Knowledge *seen[2];   // by MemoryScope: loaded, and known after a fence of that scope
  const Knowledge *fenced[2]; // by MemoryScope: what a store would release
  bool is_joint[2]; // `fenced` is a release made with other lanes, whose part is not its own
  // The signal that was loaded last, kept out of `seen` so that a spin loop adds nothing to it.
  uint64_t polled_address;
  const Knowledge *polled[2];
  // What was last released, and where, for the same reason.
  uint64_t sent_address;
  const Knowledge *sent;
  uint64_t ticket_address; // of the last atomic whose result was used
} Views;

typedef struct {
  History *history; // NULL if the kernel has only barriers
  uint32_t block, warp_count;
  Time now, barrier;
  Views shared; // by all its threads
  WarpOrder warps[MAX_BLOCK_WARPS];
  // The last join and the last find, which neighbouring lanes tend to repeat.
  const Knowledge *joined[3], *found_in;
  const Release *found;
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

// Whether `earlier` comes before the next access of one thread.
bool order_precedes(BlockOrder *order, Moment earlier, uint32_t warp, unsigned lane);
// Whether the thread follows an atomic that read the word at `address`. It then needs no fence to
// follow the updates which that one saw, so the last block to finish may reset its counter.
bool order_holds_ticket(const BlockOrder *order, uint64_t address, uint32_t warp, unsigned lane);
// Whether `earlier` would come before, had the thread executed a fence since its last atomic load.
bool order_lacks_acquire(BlockOrder *order, Moment earlier, uint32_t warp, unsigned lane);
