#include "gpu/engine/schedule/queue.h"

#include <string.h>

// A longer queue has more data than caches hold.
enum { LARGEST_BATCH = 256, LONGEST_SHARED = 1 << 15 };

static uint64_t least(uint64_t a, uint64_t b) { return a < b ? a : b; }

bool block_is_sampled(const Launch *launch, uint64_t block) {
  for (size_t i = 0; i < launch->observer_count; i++) {
    const Observer *observer = launch->observers[i];
    if (observer_needs_interpreter(observer) &&
        (!observer->wants_block || observer->wants_block(observer->self, block)))
      return true;
  }
  return false;
}

void queue_share_out(BlockQueue *queue, unsigned workers) {
  uint64_t length = queue_length(queue);
  if (workers < 2 || length > LONGEST_SHARED) return;
  queue->shares = alloc_aligned(workers * sizeof(QueueShare));
  queue->share_count = workers;
  for (unsigned i = 0; i < workers; i++)
    queue->shares[i] = (QueueShare){length * i / workers, length * (i + 1) / workers};
}

static bool claim_from_shares(BlockQueue *queue, Batch *batch) {
  for (unsigned i = 0; i < queue->share_count; i++) {
    QueueShare *share = &queue->shares[(batch->worker + i) % queue->share_count];
    uint64_t next = share->next;
    if (next >= share->end) continue;
    uint64_t size = least((share->end - next) / 8 + 1, LARGEST_BATCH);
    batch->next = atomic_fetch_add_explicit(&share->next, size, memory_order_relaxed);
    batch->end = least(batch->next + size, share->end);
    if (batch->next >= batch->end) continue;
    queue->taken += batch->end - batch->next;
    return true;
  }
  return false;
}

// Neighbouring blocks read neighbouring memory, so a batch lets the processor prefetch. A pass
// that is to close on time begins with small ones.
static bool claim(BlockQueue *queue, unsigned workers, uint64_t largest, Batch *batch) {
  uint64_t taken = queue->taken, length = queue_length(queue);
  if (taken >= length || queue->is_closed) return false;
  if (queue->shares) return claim_from_shares(queue, batch);
  uint64_t size = least((length - taken) / (16 * (uint64_t)workers), largest);
  if (queue->closes_at_ns) size = least(size, taken / 8);
  if (!size) size = 1;
  batch->next = atomic_fetch_add_explicit(&queue->taken, size, memory_order_relaxed);
  batch->end = least(batch->next + size, length);
  return batch->next < batch->end;
}

static bool take_from(const BlockQueue *queue, Batch *batch, uint64_t *block) {
  while (batch->next < batch->end) {
    uint64_t place = batch->next++;
    if (place < queue->listed.count) return *block = queue->listed.items[place], true;
    *block = queue->first + place - queue->listed.count;
    if (!queue->has_run || !queue->has_run[*block]) return true;
  }
  return false;
}

bool queue_take(BlockQueue *queue, const Launch *launch, unsigned workers, Batch *batch,
                uint64_t *block) {
  while (!take_from(queue, batch, block))
    if (!claim(queue, workers, kernel_info(launch->kernel)->polls ? 1 : LARGEST_BATCH, batch))
      return false;
  return true;
}

// Lists what is left of the shares, unless the pass took nothing or was undone.
static void gather_shares(BlockQueue *queue) {
  BlockList left = {0};
  for (unsigned i = 0; queue->taken && i < queue->share_count; i++) {
    Batch rest = {queue->shares[i].next, queue->shares[i].end, i};
    for (uint64_t block; take_from(queue, &rest, &block);) VEC_PUSH(&left, block);
  }
  free(queue->shares);
  queue->shares = NULL;
  if (!queue->taken) return;
  VEC_FREE(&queue->listed);
  queue->listed = left;
  queue->first = queue->end;
  queue->taken = 0;
}

void queue_settle(BlockQueue *queue) {
  if (queue->shares) gather_shares(queue);
  BlockList *listed = &queue->listed;
  uint64_t taken = least(queue->taken, queue_length(queue)), gone = least(taken, listed->count);
  queue->first += taken - gone;
  listed->count -= gone;
  if (gone) memmove(listed->items, listed->items + gone, listed->count * sizeof *listed->items);
  queue->taken = queue->closes_at_ns = 0;
  queue->is_closed = false;
}
