#include "gpu/observe/check/race/order.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

void order_begin(BlockOrder *order, History *history, uint32_t block, uint32_t warp_count) {
  order->history = history;
  order->block = block;
  order->warp_count = warp_count;
  order->now = order->barrier = 0;
  order->shared = (Views){0};
  order->joined[0] = order->joined[1] = order->finds[0].known = order->finds[1].known = 0;
  for (WarpOrder *warp = order->warps; warp < order->warps + warp_count; warp++) {
    warp->synced = 0;
    warp->busy = 0;
    warp->has_partial = warp->has_views = false;
  }
}

void order_free(BlockOrder *order) {
  for (unsigned i = 0; i < MAX_BLOCK_WARPS; i++) {
    free(order->warps[i].lane_synced);
    free(order->warps[i].views);
  }
}

static Knowledge join(BlockOrder *order, Knowledge a, Knowledge b) {
  if (!a || !b) return a ? a : b;
  if (a != order->joined[0] || b != order->joined[1]) {
    order->joined[0] = a;
    order->joined[1] = b;
    order->joined[2] = history_join(order->history, a, b);
  }
  return order->joined[2];
}

static Views *views_of(BlockOrder *order, uint32_t index) {
  WarpOrder *warp = &order->warps[index];
  if (!warp->views) warp->views = alloc_zeroed(WARP_SIZE, sizeof(Views));
  if (!warp->has_views) memset(warp->views, 0, WARP_SIZE * sizeof(Views));
  warp->has_views = true;
  return warp->views;
}

static void stop_polling(BlockOrder *order, Views *views) {
  for (int scope = 0; scope < 2; scope++) {
    views->seen[scope] = join(order, views->seen[scope], views->polled[scope]);
    views->polled[scope] = 0;
  }
}

// Narrows the joint releases of `lanes` to what those lanes did.
static void claim_own(BlockOrder *order, Views *views, LaneMask lanes) {
  Knowledge joint = 0, own = 0;
  FOR_EACH_LANE (lane, lanes) {
    for (int scope = 0; scope < 2; scope++) {
      if (!views[lane].is_joint[scope]) continue;
      if (views[lane].fenced[scope] != joint) {
        joint = views[lane].fenced[scope];
        own = history_restrict(order->history, joint, lanes);
      }
      views[lane].fenced[scope] = own;
      views[lane].is_joint[scope] = lanes != lane_bit(lane);
    }
  }
}

static void pool_views(BlockOrder *order, Views *into, uint32_t warp, LaneMask lanes) {
  claim_own(order, order->warps[warp].views, lanes);
  FOR_EACH_LANE (lane, lanes) {
    Views *own = &order->warps[warp].views[lane];
    stop_polling(order, own);
    into->known = join(order, into->known, own->known);
    if (own->ticket_address) into->ticket_address = own->ticket_address;
    for (int scope = 0; scope < 2; scope++) {
      into->seen[scope] = join(order, into->seen[scope], own->seen[scope]);
      into->fenced[scope] = join(order, into->fenced[scope], own->fenced[scope]);
    }
  }
}

static void give_views(BlockOrder *order, const Views *pooled, uint32_t warp, LaneMask lanes) {
  Views *views = views_of(order, warp);
  FOR_EACH_LANE (lane, lanes) views[lane] = *pooled;
}

void order_on_barrier(BlockOrder *order) {
  order->barrier = ++order->now;
  for (uint32_t i = 0; i < order->warp_count; i++) {
    if (order->warps[i].has_views) {
      history_lock(order->history);
      pool_views(order, &order->shared, i, ALL_LANES);
      history_unlock(order->history);
    }
    order->warps[i].has_partial = order->warps[i].has_views = false;
    order->warps[i].busy = ALL_LANES;
  }
}

static void sync_some_lanes(WarpOrder *warp, LaneMask lanes, Time now) {
  if (!warp->lane_synced) warp->lane_synced = alloc_zeroed(WARP_SIZE, sizeof *warp->lane_synced);
  if (!warp->has_partial) memset(warp->lane_synced, 0, WARP_SIZE * sizeof *warp->lane_synced);
  warp->has_partial = true;
  Time merged[WARP_SIZE] = {0};
  FOR_EACH_LANE (lane, lanes) {
    const Time *own = warp->lane_synced[lane];
    FOR_ALL_LANES (other) merged[other] = own[other] > merged[other] ? own[other] : merged[other];
  }
  FOR_EACH_LANE (lane, lanes) merged[lane] = now;
  FOR_EACH_LANE (lane, lanes) memcpy(warp->lane_synced[lane], merged, sizeof merged);
}

void order_on_warp_barrier(BlockOrder *order, uint32_t index, LaneMask lanes) {
  WarpOrder *warp = &order->warps[index];
  order->now++;
  warp->busy |= lanes;
  if (lanes == ALL_LANES) {
    warp->synced = order->now;
    warp->has_partial = false;
  } else {
    sync_some_lanes(warp, lanes, order->now);
  }
  if (!warp->has_views) return;
  Views pooled = {0};
  history_lock(order->history);
  pool_views(order, &pooled, index, lanes);
  history_unlock(order->history);
  give_views(order, &pooled, index, lanes);
}

// The lanes that stand in the same place as the first of `lanes`, and so can share a release.
static LaneMask alike(const WarpOrder *warp, LaneMask lanes) {
  unsigned first = first_lane(lanes);
  LaneMask same = 0;
  FOR_EACH_LANE (lane, lanes) {
    if (warp->views[lane].known == warp->views[first].known &&
        (!warp->has_partial ||
         memcmp(warp->lane_synced[lane], warp->lane_synced[first], sizeof *warp->lane_synced) == 0))
      same |= lane_bit(lane);
  }
  return same;
}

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

static Knowledge release(BlockOrder *order, uint32_t index, LaneMask lanes) {
  const WarpOrder *warp = &order->warps[index];
  unsigned first = first_lane(lanes);
  Knowledge known = join(order, warp->views[first].known, order->shared.known);
  if (warp->has_partial) known = release_lane_times(order, index, warp->lane_synced[first], known);
  Release made = {.block = order->block,
                  .warp = index,
                  .block_before = order->barrier,
                  .warp_before = warp->synced,
                  .lanes = (PackedLanes)lanes,
                  .time = ++order->now};
  return history_release(order->history, &made, known);
}

void order_on_partial_barrier(BlockOrder *order, const LaneMask *arrived, const LaneMask *waited) {
  Views pooled = {0};
  history_lock(order->history);
  for (uint32_t i = 0; i < order->warp_count; i++) {
    if (!arrived[i]) continue;
    views_of(order, i);
    pool_views(order, &pooled, i, arrived[i]);
    pooled.known = join(order, pooled.known, release(order, i, arrived[i]));
  }
  history_unlock(order->history);
  for (uint32_t i = 0; i < order->warp_count; i++) {
    if (waited[i]) give_views(order, &pooled, i, waited[i]);
    order->warps[i].busy |= waited[i];
  }
}

// Lanes that fence together share one release until one of them sends it.
static void prepare_release(BlockOrder *order, const Actor *actor, MemoryScope scope) {
  WarpOrder *warp = &order->warps[actor->warp];
  Views *views = views_of(order, actor->warp);
  for (LaneMask left = actor->lanes & warp->busy, same; left; left &= ~same) {
    same = alike(warp, left);
    Knowledge released = release(order, actor->warp, same);
    FOR_EACH_LANE (lane, same) {
      views[lane].fenced[SCOPE_BLOCK] = released;
      views[lane].is_joint[SCOPE_BLOCK] = true;
    }
  }
  warp->busy &= ~actor->lanes;
  if (scope == SCOPE_DEVICE)
    FOR_EACH_LANE (lane, actor->lanes) {
      views[lane].fenced[SCOPE_DEVICE] = views[lane].fenced[SCOPE_BLOCK];
      views[lane].is_joint[SCOPE_DEVICE] = views[lane].is_joint[SCOPE_BLOCK];
    }
}

static void learn(BlockOrder *order, uint32_t warp, unsigned lane, Knowledge news) {
  Views *own = &order->warps[warp].views[lane];
  Knowledge known = join(order, own->known, news);
  if (known != own->known) order->warps[warp].busy |= lane_bit(lane);
  own->known = known;
}

void order_on_fence(BlockOrder *order, const Actor *actor, MemoryScope scope) {
  Views *views = views_of(order, actor->warp);
  history_lock(order->history);
  FOR_EACH_LANE (lane, actor->lanes) stop_polling(order, &views[lane]);
  for (unsigned reach = 0; reach <= scope; reach++) {
    FOR_EACH_LANE (lane, actor->lanes) learn(order, actor->warp, lane, order->shared.seen[reach]);
    FOR_EACH_LANE (lane, actor->lanes) {
      learn(order, actor->warp, lane, views[lane].seen[reach]);
      views[lane].seen[reach] = 0;
    }
  }
  prepare_release(order, actor, scope);
  history_unlock(order->history);
}

static Signal signal_at(const BlockOrder *order, uint64_t address, unsigned scope) {
  return (Signal){address, scope == SCOPE_BLOCK ? order->block : UINT64_MAX};
}

// The scopes through which a signal goes.
typedef struct {
  unsigned narrowest, widest;
} Scopes;

static Scopes scopes_of(const BlockOrder *order, const Access *access, const Site *site) {
  return access->region->kind == REGION_SHARED ? (Scopes){SCOPE_BLOCK, SCOPE_BLOCK}
                                               : (Scopes){order->narrowest_scope, site->scope};
}

static void receive(BlockOrder *order, const Access *access, const Site *site, unsigned lane,
                    Scopes scopes) {
  uint64_t address = access->region->address + access_offset(access, lane);
  Views *own = &views_of(order, access->actor.warp)[lane];
  if (own->polled_address != address) stop_polling(order, own);
  own->polled_address = address;
  if (site->uses_result && site->scope == SCOPE_DEVICE) own->ticket_address = address;
  for (unsigned scope = scopes.narrowest; scope <= scopes.widest; scope++) {
    Knowledge carried = history_receive(order->history, signal_at(order, address, scope));
    if (site->order == ORDER_ACQUIRE || site->order == ORDER_ACQ_REL)
      learn(order, access->actor.warp, lane, carried);
    else
      own->polled[scope] = carried;
  }
}

// False if there was nothing new to send.
static bool send(BlockOrder *order, const Access *access, unsigned lane, Scopes scopes) {
  uint64_t address = access->region->address + access_offset(access, lane);
  Views *own = &views_of(order, access->actor.warp)[lane];
  Knowledge mark =
      own->fenced[SCOPE_BLOCK] ? own->fenced[SCOPE_BLOCK] : order->shared.fenced[SCOPE_BLOCK];
  if (own->sent_address == address && own->sent == mark) return false;
  own->sent_address = address;
  own->sent = mark;
  for (unsigned scope = scopes.narrowest; scope <= scopes.widest; scope++) {
    Signal signal = signal_at(order, address, scope);
    history_send(order->history, signal, order->shared.fenced[scope], ALL_LANES);
    history_send(order->history, signal, own->fenced[scope],
                 own->is_joint[scope] ? lane_bit(lane) : ALL_LANES);
  }
  return mark != 0;
}

void order_before_signal(BlockOrder *order, const Access *access, const Site *site) {
  if (site->access == ACCESS_STORE) return;
  history_lock(order->history);
  FOR_EACH_LANE (lane, access->actor.lanes)
    receive(order, access, site, lane, scopes_of(order, access, site));
  history_unlock(order->history);
}

// The lanes of one atomic take effect in order, so each also loads what the earlier ones released.
void order_after_signal(BlockOrder *order, const Access *access, const Site *site) {
  if (site->access == ACCESS_LOAD) return;
  history_lock(order->history);
  if (site->order >= ORDER_RELEASE) prepare_release(order, &access->actor, site->scope);
  Scopes scopes = scopes_of(order, access, site);
  bool has_sent = false;
  FOR_EACH_LANE (lane, access->actor.lanes) {
    if (site->access == ACCESS_ATOMIC && has_sent) receive(order, access, site, lane, scopes);
    has_sent |= send(order, access, lane, scopes);
  }
  history_unlock(order->history);
}

static bool was_found(const BlockOrder *order, Knowledge known, Moment moment) {
  for (size_t i = 0; known && i < COUNT_OF(order->finds); i++)
    if (order->finds[i].known == known && release_covers(&order->finds[i].release, moment))
      return true;
  return false;
}

static Answer includes(BlockOrder *order, Knowledge known, Moment moment, bool is_brief) {
  if (!known) return ANSWER_NO;
  if (was_found(order, known, moment)) return ANSWER_YES;
  Release found;
  Answer answer = history_find(order->history, known, moment, is_brief, &found);
  if (answer != ANSWER_YES) return answer;
  order->finds[1] = order->finds[0];
  order->finds[0] = (struct Find){known, found};
  return answer;
}

static Moment of_lane(Moment moment, unsigned lane) {
  moment.lane = (uint8_t)lane;
  return moment;
}

// The lanes that `known` leaves out.
static LaneMask unknown_to(BlockOrder *order, Knowledge known, Moment earlier, LaneMask lanes,
                           Doubt doubt) {
  if (!known) return lanes;
  FOR_EACH_LANE (lane, lanes)
    if (was_found(order, known, of_lane(earlier, lane))) lanes ^= lane_bit(lane);
  if (!lanes) return 0;
  history_lock(order->history);
  bool is_one = !(lanes & (lanes - 1));
  if (is_one || history_may_cover(order->history, earlier))
    FOR_EACH_LANE (lane, lanes) {
      Answer answer = includes(order, known, of_lane(earlier, lane), doubt != DOUBT_SEARCH);
      if (answer == ANSWER_YES || (answer == ANSWER_UNSURE && doubt != DOUBT_SAY_NO))
        lanes ^= lane_bit(lane);
    }
  history_unlock(order->history);
  return lanes;
}

LaneMask order_find_unordered(BlockOrder *order, Moment earlier, LaneMask lanes, uint32_t index,
                              unsigned lane, Doubt doubt) {
  const WarpOrder *warp = &order->warps[index];
  if (warp->has_partial && earlier.block == order->block && earlier.warp == index)
    FOR_EACH_LANE (other, lanes)
      if (earlier.time < warp->lane_synced[lane][other]) lanes ^= lane_bit(other);
  if (doubt == DOUBT_IGNORE_SIGNALS) return lanes;
  // One question about the union keeps one search going, where two would restart each other.
  Knowledge known = warp->has_views ? warp->views[lane].known : 0, shared = order->shared.known;
  if (known && shared && (known != order->joined[0] || shared != order->joined[1])) {
    history_lock(order->history);
    join(order, known, shared);
    history_unlock(order->history);
  }
  return unknown_to(order, join(order, known, shared), earlier, lanes, doubt);
}

bool order_holds_ticket(const BlockOrder *order, uint64_t address, uint32_t index, unsigned lane) {
  const WarpOrder *warp = &order->warps[index];
  return order->shared.ticket_address == address ||
         (warp->has_views && warp->views[lane].ticket_address == address);
}

bool order_lacks_acquire(BlockOrder *order, Moment earlier, uint32_t index, unsigned lane) {
  const WarpOrder *warp = &order->warps[index];
  LaneMask unknown = lane_bit(earlier.lane);
  for (int scope = 0; scope < 2; scope++) {
    Knowledge loaded[] = {order->shared.seen[scope],
                          warp->has_views ? warp->views[lane].seen[scope] : 0,
                          warp->has_views ? warp->views[lane].polled[scope] : 0};
    for (size_t i = 0; i < COUNT_OF(loaded); i++)
      unknown = unknown_to(order, loaded[i], earlier, unknown, DOUBT_SEARCH);
  }
  return !unknown;
}
