// Barriers and fences come in, and change what a block's threads know and would release.
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "gpu/observe/check/race/views.h"

void order_begin(BlockOrder *order, History *history, uint32_t block, uint32_t warp_count) {
  order->history = history;
  order->block = block;
  order->warp_count = warp_count;
  order->barrier = order->grid_waits = 0;
  order->shared = order->arrived = (Outlook){0};
  order->is_waiting = false;
  order->joined[0] = order->joined[1] = order->finds[0].known = order->finds[1].known = 0;
  for (WarpOrder *warp = order->warps; warp < order->warps + warp_count; warp++) {
    warp->now = warp->synced = 0;
    warp->busy = warp->viewing = 0;
    warp->has_partial = false;
  }
}

void order_free(BlockOrder *order) {
  for (unsigned i = 0; i < MAX_BLOCK_WARPS; i++) {
    free(order->warps[i].lane_synced);
    free(order->warps[i].views);
  }
}

Knowledge order_join(BlockOrder *order, Knowledge a, Knowledge b) {
  if (!a || !b) return a ? a : b;
  if (a != order->joined[0] || b != order->joined[1]) {
    order->joined[0] = a;
    order->joined[1] = b;
    order->joined[2] = history_join(order->history, a, b);
  }
  return order->joined[2];
}

Views *views_of(BlockOrder *order, uint32_t index, LaneMask lanes) {
  static const Views none;
  WarpOrder *warp = &order->warps[index];
  if (!warp->views) warp->views = alloc_resize(NULL, WARP_SIZE, sizeof(Views));
  FOR_EACH_LANE (lane, lanes & ~warp->viewing) warp->views[lane] = none;
  warp->viewing |= lanes;
  return warp->views;
}

void views_stop_polling(BlockOrder *order, Views *views) {
  for (int scope = 0; scope < 2; scope++) {
    if (!views->polled[scope]) continue;
    views->outlook.seen[scope] =
        order_join(order, views->outlook.seen[scope], views->polled[scope]);
    views->polled[scope] = 0;
  }
}

void order_learn(BlockOrder *order, uint32_t warp, unsigned lane, Knowledge news) {
  Outlook *own = &order->warps[warp].views[lane].outlook;
  Knowledge known = order_join(order, own->known, news);
  if (known != own->known) order->warps[warp].busy |= lane_bit(lane);
  own->known = known;
}

// ---- Fences ----

// What a lane knows of the others through barriers of part of its warp: a release for each time.
static Knowledge release_lane_times(BlockOrder *order, uint32_t index, const Time *times,
                                    Knowledge known) {
  for (LaneMask left = ALL_LANES, same; left; left &= ~same) {
    Time time = times[first_lane(left)];
    same = 0;
    FOR_EACH_LANE (lane, left) same |= (LaneMask)(times[lane] == time) << lane;
    Release made = {order->block, index, .lanes = (PackedLanes)same, .time = time};
    if (time) known = history_release(order->history, &made, known);
  }
  return known;
}

// What a release by the lane comes with, given what it knows by itself.
static Knowledge known_in_all(BlockOrder *order, uint32_t index, unsigned lane, Knowledge known) {
  const WarpOrder *warp = &order->warps[index];
  known = order_join(order, known, order->shared.known);
  return warp->has_partial ? release_lane_times(order, index, warp->lane_synced[lane], known)
                           : known;
}

static bool stand_alike(const WarpOrder *warp, unsigned a, unsigned b) {
  return warp->views[a].outlook.known == warp->views[b].outlook.known &&
         (!warp->has_partial ||
          !memcmp(warp->lane_synced[a], warp->lane_synced[b], sizeof *warp->lane_synced));
}

// A thread's own fence covers whatever those that it has met had fenced.
void order_prepare_release(BlockOrder *order, const Actor *actor, MemoryScope scope) {
  WarpOrder *warp = &order->warps[actor->warp];
  Views *views = views_of(order, actor->warp, actor->lanes);
  LaneMask busy = actor->lanes & warp->busy;
  warp->now += busy != 0;
  warp->busy &= ~busy;
  unsigned last = WARP_SIZE;
  FOR_EACH_LANE (lane, busy) {
    Views *own = &views[lane];
    Knowledge known = last < WARP_SIZE && stand_alike(warp, last, lane)
                          ? views[last].fences[SCOPE_BLOCK].known
                          : known_in_all(order, actor->warp, lane, own->outlook.known);
    own->fences[SCOPE_BLOCK] = (Fence){known, order->barrier, warp->synced, warp->now};
    own->outlook.passed[SCOPE_BLOCK] = own->sent_address = 0;
    last = lane;
  }
  FOR_EACH_LANE (lane, scope == SCOPE_DEVICE ? actor->lanes : 0) {
    Views *own = &views[lane];
    if (own->fences[SCOPE_DEVICE].time == own->fences[SCOPE_BLOCK].time) continue;
    own->fences[SCOPE_DEVICE] = own->fences[SCOPE_BLOCK];
    own->outlook.passed[SCOPE_DEVICE] = own->sent_address = 0;
  }
}

void order_on_fence(BlockOrder *order, const Actor *actor, MemoryScope scope) {
  Views *views = views_of(order, actor->warp, actor->lanes);
  history_lock(order->history);
  for (unsigned reach = 0; reach <= scope; reach++)
    FOR_EACH_LANE (lane, order->shared.seen[reach] ? actor->lanes : 0)
      order_learn(order, actor->warp, lane, order->shared.seen[reach]);
  FOR_EACH_LANE (lane, actor->lanes) {
    Views *own = &views[lane];
    views_stop_polling(order, own);
    for (unsigned reach = 0; reach <= scope; reach++) {
      if (!own->outlook.seen[reach]) continue;
      order_learn(order, actor->warp, lane, own->outlook.seen[reach]);
      own->outlook.seen[reach] = 0;
      if (own->heard_scope == reach) own->latest = own->heard;
    }
  }
  order_prepare_release(order, actor, scope);
  history_unlock(order->history);
}

// ---- Barriers ----

static void pool(BlockOrder *order, Outlook *into, const Outlook *other) {
  into->known = order_join(order, into->known, other->known);
  if (other->ticket > (other->ticket_address == into->ticket_address ? into->ticket : 0)) {
    into->ticket_address = other->ticket_address;
    into->ticket = other->ticket;
  }
  for (int scope = 0; scope < 2; scope++) {
    into->seen[scope] = order_join(order, into->seen[scope], other->seen[scope]);
    into->passed[scope] = order_join(order, into->passed[scope], other->passed[scope]);
  }
}

// Lanes that fenced together share one release.
static void pool_fences(BlockOrder *order, Outlook *into, uint32_t warp, LaneMask lanes) {
  const Views *views = order->warps[warp].views;
  Release last = {0};
  Knowledge released = 0;
  for (int scope = 0; scope < 2; scope++)
    for (LaneMask left = lanes, same; left; left &= ~same) {
      const Fence *fence = &views[first_lane(left)].fences[scope];
      same = 0;
      FOR_EACH_LANE (lane, left)
        same |= (LaneMask)fences_are_alike(&views[lane].fences[scope], fence) << lane;
      if (!fence->time) continue;
      if (fence->time != last.time || same != last.lanes) {
        last = fence_release(order, fence, warp, same);
        released = history_release(order->history, &last, fence->known);
      }
      into->passed[scope] = order_join(order, into->passed[scope], released);
    }
}

static void pool_views(BlockOrder *order, Outlook *into, uint32_t index, LaneMask lanes) {
  WarpOrder *warp = &order->warps[index];
  const Outlook *last = NULL;
  FOR_EACH_LANE (lane, lanes & warp->viewing) {
    Views *own = &warp->views[lane];
    views_stop_polling(order, own);
    if (!last || memcmp(last, &own->outlook, sizeof *last) != 0) pool(order, into, &own->outlook);
    last = &own->outlook;
  }
  pool_fences(order, into, index, lanes & warp->viewing);
}

// For a barrier that the others' accesses need not come before.
static void pool_and_release(BlockOrder *order, Outlook *into, uint32_t index, LaneMask lanes) {
  WarpOrder *warp = &order->warps[index];
  pool_views(order, into, index, lanes);
  warp->now++;
  for (LaneMask left = lanes, same; left; left &= ~same) {
    unsigned first = first_lane(left);
    same = left;
    FOR_EACH_LANE (lane, warp->has_partial ? left : 0)
      if (memcmp(warp->lane_synced[lane], warp->lane_synced[first], sizeof *warp->lane_synced) != 0)
        same ^= lane_bit(lane);
    Fence fence = {known_in_all(order, index, first, into->known), order->barrier, warp->synced,
                   warp->now};
    Release made = fence_release(order, &fence, index, same);
    into->known = history_release(order->history, &made, fence.known);
  }
}

static void give_outlook(BlockOrder *order, const Outlook *pooled, uint32_t warp, LaneMask lanes) {
  Views *views = views_of(order, warp, lanes);
  FOR_EACH_LANE (lane, lanes) views[lane] = (Views){.outlook = *pooled};
  order->warps[warp].busy |= lanes;
}

void order_on_arrival(BlockOrder *order, const Actor *actor) {
  history_lock(order->history);
  pool_and_release(order, &order->arrived, actor->warp, actor->lanes);
  history_unlock(order->history);
}

// No address is so low. A block is never two waits ahead of another.
static Signal signal_of_grid(const BlockOrder *order) {
  return (Signal){1 + order->grid_waits % 2, UINT64_MAX};
}

void order_on_wait(BlockOrder *order, MemoryScope scope) {
  order->is_waiting = true;
  order->wait_scope = scope;
  if (scope == SCOPE_BLOCK) return;
  history_lock(order->history);
  history_pass_on(order->history, signal_of_grid(order), order->arrived.known);
  history_unlock(order->history);
}

static void end_wait(BlockOrder *order) {
  history_lock(order->history);
  if (order->wait_scope == SCOPE_DEVICE) {
    order->arrived.known = history_receive(order->history, signal_of_grid(order), NULL);
    order->grid_waits++;
  }
  pool(order, &order->shared, &order->arrived);
  history_unlock(order->history);
  order->arrived = (Outlook){0};
  order->is_waiting = false;
  for (uint32_t i = 0; i < order->warp_count; i++) order->warps[i].busy = ALL_LANES;
}

void order_on_barrier(BlockOrder *order) {
  if (order->is_waiting) return end_wait(order);
  WarpOrder *end = order->warps + order->warp_count;
  for (WarpOrder *warp = order->warps; warp < end; warp++) {
    if (warp->now >= order->barrier) order->barrier = warp->now + 1;
    if (!warp->viewing) continue;
    history_lock(order->history);
    pool_views(order, &order->shared, (uint32_t)(warp - order->warps), ALL_LANES);
    history_unlock(order->history);
  }
  for (WarpOrder *warp = order->warps; warp < end; warp++) {
    warp->now = order->barrier;
    warp->has_partial = false;
    warp->viewing = 0;
    warp->busy = ALL_LANES;
  }
}

static void sync_some_lanes(WarpOrder *warp, LaneMask lanes) {
  if (!warp->lane_synced) warp->lane_synced = alloc_zeroed(WARP_SIZE, sizeof *warp->lane_synced);
  if (!warp->has_partial) memset(warp->lane_synced, 0, WARP_SIZE * sizeof *warp->lane_synced);
  warp->has_partial = true;
  Time merged[WARP_SIZE] = {0};
  FOR_EACH_LANE (lane, lanes) {
    const Time *own = warp->lane_synced[lane];
    FOR_ALL_LANES (other) merged[other] = own[other] > merged[other] ? own[other] : merged[other];
  }
  FOR_EACH_LANE (lane, lanes) merged[lane] = warp->now;
  FOR_EACH_LANE (lane, lanes) memcpy(warp->lane_synced[lane], merged, sizeof merged);
}

void order_on_warp_barrier(BlockOrder *order, uint32_t index, LaneMask lanes) {
  WarpOrder *warp = &order->warps[index];
  warp->now++;
  warp->busy |= lanes;
  if (lanes == ALL_LANES) {
    warp->synced = warp->now;
    warp->has_partial = false;
  } else {
    sync_some_lanes(warp, lanes);
  }
  if (!(warp->viewing & lanes)) return;
  Outlook pooled = {0};
  history_lock(order->history);
  pool_views(order, &pooled, index, lanes);
  history_unlock(order->history);
  give_outlook(order, &pooled, index, lanes);
}

void order_on_partial_barrier(BlockOrder *order, const LaneMask *arrived, const LaneMask *waited) {
  Outlook pooled = {0};
  history_lock(order->history);
  for (uint32_t i = 0; i < order->warp_count; i++)
    if (arrived[i]) pool_and_release(order, &pooled, i, arrived[i]);
  history_unlock(order->history);
  for (uint32_t i = 0; i < order->warp_count; i++)
    if (waited[i]) give_outlook(order, &pooled, i, waited[i]);
}
