#include "gpu/engine/schedule/queue.h"

#include <string.h>

enum { LARGEST_BATCH = 256 };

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

// Neighbouring blocks read neighbouring memory, so a batch lets the processor prefetch. A pass
// that is to close on time begins with small ones.
static bool claim(BlockQueue *queue, unsigned workers, uint64_t largest, Batch *batch) {
  uint64_t taken = queue->taken, length = queue_length(queue);
  if (taken >= length || queue->is_closed) return false;
  uint64_t size = least((length - taken) / (16 * (uint64_t)workers), largest);
  if (queue->closes_at_ns) size = least(size, taken / 8);
  if (!size) size = 1;
  batch->next = atomic_fetch_add_explicit(&queue->taken, size, memory_order_relaxed);
  batch->end = least(batch->next + size, length);
  return batch->next < batch->end;
}

bool queue_take(BlockQueue *queue, const Launch *launch, unsigned workers, Batch *batch,
                uint64_t *block) {
  while (batch->next < batch->end ||
         claim(queue, workers, kernel_info(launch->kernel)->polls ? 1 : LARGEST_BATCH, batch)) {
    uint64_t place = batch->next++;
    if (place < queue->listed.count) return *block = queue->listed.items[place], true;
    *block = queue->first + place - queue->listed.count;
    if (!queue->has_run || !queue->has_run[*block]) return true;
  }
  return false;
}

void queue_settle(BlockQueue *queue) {
  BlockList *listed = &queue->listed;
  uint64_t taken = least(queue->taken, queue_length(queue)), gone = least(taken, listed->count);
  queue->first += taken - gone;
  listed->count -= gone;
  if (gone) memmove(listed->items, listed->items + gone, listed->count * sizeof *listed->items);
  queue->taken = queue->closes_at_ns = 0;
  queue->is_closed = false;
}
