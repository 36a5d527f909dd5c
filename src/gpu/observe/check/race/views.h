// What order.c, signalling.c and questions.c share. All but views_of need the history's lock.
#pragma once
#include "gpu/observe/check/race/order.h"

// The warp's, of which those of `lanes` are then in use.
Views *views_of(BlockOrder *order, uint32_t warp, LaneMask lanes);
Knowledge order_join(BlockOrder *order, Knowledge a, Knowledge b);
// Moves what was polled last into what was seen.
void views_stop_polling(BlockOrder *order, Views *views);
void order_learn(BlockOrder *order, uint32_t warp, unsigned lane, Knowledge news);
// The releasing half of a fence.
void order_prepare_release(BlockOrder *order, const Actor *actor, MemoryScope scope);

static inline bool fences_are_alike(const Fence *a, const Fence *b) {
  return a->time == b->time && a->known == b->known;
}

static inline Release fence_release(const BlockOrder *order, const Fence *fence, uint32_t warp,
                                    LaneMask lanes) {
  return (Release){order->block,       warp,       fence->block_before, fence->warp_before,
                   (PackedLanes)lanes, fence->time};
}
