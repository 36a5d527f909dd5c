// What it means for races that a warp runs in step, as on AMD's cards. A volatile access, which no
// compiler moves, is ordered with its warp's others as if by a barrier. Plain ones are still found,
// and get a warning. But lanes that all read, change and write one element lose updates.
#pragma once
#include "gpu/observe/check/race/facts.h"

static inline bool may_lose_update(const RaceFacts *facts, const Site *sites, uint32_t load,
                                   uint32_t store) {
  SourceLoc written_back = facts->sites[load].written_back_at;
  return sites[load].access == ACCESS_LOAD && sites[store].access == ACCESS_STORE &&
         written_back.line == sites[store].where.line &&
         written_back.column == sites[store].where.column;
}

// Of two sites at which a warp makes one access after the other.
static inline bool lockstep_orders(const RaceFacts *facts, const Site *sites, uint32_t last,
                                   uint32_t next) {
  return (sites[last].order == ORDER_VOLATILE || sites[next].order == ORDER_VOLATILE) &&
         !may_lose_update(facts, sites, last, next);
}
