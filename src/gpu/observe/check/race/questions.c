// Did an access come before a thread's next one? What the barriers cannot tell goes to the history.
#include "base/alloc.h"
#include "gpu/observe/check/race/views.h"

static LaneMask found_lanes(const BlockOrder *order, Knowledge known, Moment moment) {
  LaneMask lanes = 0;
  for (size_t i = 0; i < COUNT_OF(order->finds); i++)
    if (order->finds[i].known == known) lanes |= release_lanes(&order->finds[i].release, moment);
  return lanes;
}

// The lanes that `known` leaves out.
static LaneMask unknown_to(BlockOrder *order, Knowledge known, Moment earlier, LaneMask lanes,
                           Doubt doubt) {
  if (!known) return lanes;
  lanes &= ~found_lanes(order, known, earlier);
  if (!lanes) return 0;
  history_lock(order->history);
  bool is_one = !(lanes & (lanes - 1));
  FOR_EACH_LANE (lane, is_one || history_may_cover(order->history, earlier) ? lanes : 0) {
    if (!has_lane(lanes, lane)) continue;
    Release found;
    earlier.lane = (uint8_t)lane;
    Answer answer = history_find(order->history, known, earlier, doubt != DOUBT_SEARCH, &found);
    if (answer != ANSWER_YES && doubt == DOUBT_SAY_NO) break;
    if (answer == ANSWER_UNSURE) lanes ^= lane_bit(lane);
    if (answer != ANSWER_YES) continue;
    lanes &= ~release_lanes(&found, earlier);
    order->finds[1] = order->finds[0];
    order->finds[0] = (struct Find){known, found};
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
  if (doubt == DOUBT_NEVER_SEARCH) return lanes;
  // One question about the union keeps one search going, where two would restart each other.
  Knowledge known = has_lane(warp->viewing, lane) ? warp->views[lane].outlook.known : 0;
  Knowledge shared = order->shared.known;
  if (known && shared && (known != order->joined[0] || shared != order->joined[1])) {
    history_lock(order->history);
    order_join(order, known, shared);
    history_unlock(order->history);
  }
  return unknown_to(order, order_join(order, known, shared), earlier, lanes, doubt);
}

bool order_lanes_know_alike(const BlockOrder *order, uint32_t index, LaneMask lanes) {
  const WarpOrder *warp = &order->warps[index];
  if (lanes & ~warp->viewing) return !(lanes & warp->viewing);
  FOR_EACH_LANE (lane, lanes)
    if (warp->views[lane].outlook.known != warp->views[first_lane(lanes)].outlook.known)
      return false;
  return true;
}

LaneMask order_unheard(BlockOrder *order, Moment earlier, LaneMask lanes, uint32_t index,
                       unsigned lane, Doubt doubt) {
  const WarpOrder *warp = &order->warps[index];
  const Views *own = has_lane(warp->viewing, lane) ? &warp->views[lane] : NULL;
  if (own) lanes &= ~release_lanes(&own->heard, earlier);
  for (int scope = 0; scope < 2; scope++) {
    Knowledge loaded[] = {own ? own->polled[scope] : 0, own ? own->outlook.seen[scope] : 0,
                          order->shared.seen[scope]};
    for (size_t i = 0; i < COUNT_OF(loaded); i++)
      lanes = unknown_to(order, loaded[i], earlier, lanes, doubt);
  }
  return lanes;
}
