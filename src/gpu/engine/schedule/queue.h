// The blocks of a launch that are yet to run. Workers take them in batches, during a *pass*: a
// stretch of the launch in which all of them interpret, or all run compiled code.
#pragma once
#include "base/vec.h"
#include "gpu/engine/launch.h"

typedef VEC(uint64_t) BlockList;

// The places that one worker takes, before it helps with the others'.
typedef struct {
  _Alignas(CACHE_LINE_BYTES) _Atomic uint64_t next;
  uint64_t end;
} QueueShare;

typedef struct {
  QueueShare *shares; // by worker; NULL if all take blocks in order
  unsigned share_count;
  BlockList listed;       // these come first
  uint64_t first, end;    // and then these
  bool *has_run;          // NULL, or by block: those of that range that went ahead
  uint64_t closes_at_ns;  // or 0. The launching thread sees to it
  _Atomic bool is_closed; // workers end the pass after the batch that they have
  _Alignas(CACHE_LINE_BYTES) _Atomic uint64_t taken;
} BlockQueue;

// Places in the queue. A zeroed one is empty.
typedef struct {
  uint64_t next, end;
  unsigned worker;
} Batch;

static inline bool observer_needs_interpreter(const Observer *observer) {
  return (observer->access || observer->ran) && !observer->screen;
}
// The *sample* is the blocks that some observer must see interpreted.
bool block_is_sampled(const Launch *launch, uint64_t block);

static inline uint64_t queue_length(const BlockQueue *queue) {
  return queue->listed.count + queue->end - queue->first;
}
static inline bool queue_has_more(const BlockQueue *queue) {
  return !queue->is_closed && queue->taken < queue_length(queue);
}

// For one pass. A worker that has the same blocks in each launch finds their data in its cache.
void queue_share_out(BlockQueue *queue, unsigned workers);
// Takes the batch's next block, after claiming a new batch if need be.
bool queue_take(BlockQueue *queue, const Launch *launch, unsigned workers, Batch *batch,
                uint64_t *block);
// Between passes: drops what was taken, and opens the queue again.
void queue_settle(BlockQueue *queue);
