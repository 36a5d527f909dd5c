// Atomic and volatile accesses come in. They send what their threads have fenced to the word that
// they write, and receive what the word that they read carries.
#include <string.h>

#include "gpu/observe/check/race/views.h"

// One such access.
typedef struct {
  BlockOrder *order;
  const Access *access;
  const SiteFacts *facts;
  Views *views;
  unsigned narrowest, widest; // the scopes through which it goes
  bool receives, acquires;
} Signalling;

// An atomic whose result goes unused tells its thread nothing.
static Signalling describe(BlockOrder *order, const Access *access, const Site *site) {
  const SiteFacts *facts = &order->facts->sites[access->actor.site];
  bool is_shared = access->region->kind == REGION_SHARED;
  bool acquires = site->order == ORDER_ACQUIRE || site->order == ORDER_ACQ_REL || facts->is_ticket;
  return (Signalling){order,
                      access,
                      facts,
                      views_of(order, access->actor.warp, access->actor.lanes),
                      is_shared ? SCOPE_BLOCK : order->facts->narrowest_scope,
                      is_shared ? SCOPE_BLOCK : site->scope,
                      site->access == ACCESS_LOAD || site->uses_result || acquires,
                      acquires};
}

static uint64_t address_of(const Access *access, unsigned lane) {
  return access->region->address + access_offset(access, lane);
}

static Signal signal_at(const BlockOrder *order, uint64_t address, unsigned scope) {
  return (Signal){address, scope == SCOPE_BLOCK ? order->block : UINT64_MAX};
}

static void receive(const Signalling *s, unsigned lane) {
  uint64_t address = address_of(s->access, lane);
  Views *own = &s->views[lane];
  if (own->polled_address != address) views_stop_polling(s->order, own);
  own->polled_address = address;
  for (unsigned scope = s->narrowest; scope <= s->widest; scope++) {
    Knowledge carried = history_receive(s->order->history, signal_at(s->order, address, scope),
                                        s->acquires ? &own->latest : &own->heard);
    if (s->acquires) {
      order_learn(s->order, s->access->actor.warp, lane, carried);
    } else if (carried) {
      own->polled[scope] = carried;
      own->heard_scope = scope;
    }
  }
}

void order_before_signal(BlockOrder *order, const Access *access, const Site *site) {
  Signalling s = describe(order, access, site);
  if (!s.receives) return;
  history_lock(order->history);
  FOR_EACH_LANE (lane, access->actor.lanes) receive(&s, lane);
  history_unlock(order->history);
}

// For lanes that go to one address, and have the same to send.
static void send(const Signalling *s, LaneMask lanes) {
  BlockOrder *order = s->order;
  uint64_t address = address_of(s->access, first_lane(lanes));
  const Views *own = &s->views[first_lane(lanes)];
  if (own->sent_address == address) return;
  for (unsigned scope = s->narrowest; scope <= s->widest; scope++) {
    Signal signal = signal_at(order, address, scope);
    const Fence *fence = &own->fences[scope];
    if (fence->time) {
      Release made = fence_release(order, fence, s->access->actor.warp, lanes);
      history_send(order->history, signal, &made, fence->known);
    } else {
      history_pass_on(order->history, signal, order->shared.passed[scope]);
      history_pass_on(order->history, signal, own->outlook.passed[scope]);
    }
  }
  FOR_EACH_LANE (lane, lanes) s->views[lane].sent_address = address;
}

static bool send_alike(const Signalling *s, unsigned first, unsigned lane) {
  const Views *a = &s->views[first], *b = &s->views[lane];
  if (access_offset(s->access, first) != access_offset(s->access, lane) ||
      a->sent_address != b->sent_address)
    return false;
  for (unsigned scope = s->narrowest; scope <= s->widest; scope++)
    if (!fences_are_alike(&a->fences[scope], &b->fences[scope]) ||
        a->outlook.passed[scope] != b->outlook.passed[scope])
      return false;
  return true;
}

static void count_update(const Signalling *s, unsigned lane) {
  if (!s->order->facts->draws_counts || s->widest != SCOPE_DEVICE) return;
  uint64_t address = address_of(s->access, lane);
  uint64_t place = history_count(s->order->history, signal_at(s->order, address, SCOPE_DEVICE),
                                 s->facts->draws_count);
  if (!s->facts->draws_count) return;
  s->views[lane].outlook.ticket_address = address;
  s->views[lane].outlook.ticket = place;
}

static void send_together(const Signalling *s, bool updates) {
  for (LaneMask left = s->access->actor.lanes, same; left; left &= ~same) {
    unsigned first = first_lane(left);
    same = lane_bit(first);
    FOR_EACH_LANE (lane, left & ~same) {
      if (!send_alike(s, first, lane)) break;
      same |= lane_bit(lane);
    }
    send(s, same);
    if (updates) count_update(s, first);
  }
}

// The access has not happened yet.
static bool swap_fails(const Access *access, unsigned lane) {
  uint64_t expected = 0, found = 0;
  access_stored_bytes(access, lane, 1, (uint8_t *)&expected);
  memcpy(&found, access->region->bytes + access_offset(access, lane), access->bytes);
  return expected != found;
}

// The lanes of one atomic take effect in order, so each also loads what the earlier ones released.
// A swap that fails changes nothing that another thread could see, so those that wait for a lock
// add nothing to its signal.
static void send_in_turn(const Signalling *s) {
  enum { PLACE_BITS = 9 };
  uint64_t changed[(1 << PLACE_BITS) / 64] = {0}; // a bit for each place, by its hash
  FOR_EACH_LANE (lane, s->access->actor.lanes) {
    uint64_t place = access_offset(s->access, lane) * 0x9e3779b97f4a7c15U >> (64 - PLACE_BITS);
    if (changed[place / 64] >> place % 64 & 1)
      receive(s, lane);
    else if (s->facts->is_swap && swap_fails(s->access, lane))
      continue;
    changed[place / 64] |= UINT64_C(1) << place % 64;
    send(s, lane_bit(lane));
    count_update(s, lane);
  }
}

void order_after_signal(BlockOrder *order, const Access *access, const Site *site) {
  if (site->access == ACCESS_LOAD) return;
  Signalling s = describe(order, access, site);
  history_lock(order->history);
  if (site->order >= ORDER_RELEASE) order_prepare_release(order, &access->actor, site->scope);
  if (s.receives)
    send_in_turn(&s);
  else
    send_together(&s, site->access == ACCESS_ATOMIC);
  history_unlock(order->history);
}

bool order_holds_last_ticket(const BlockOrder *order, uint64_t address, uint32_t index,
                             unsigned lane) {
  const WarpOrder *warp = &order->warps[index];
  const Outlook *holder = &order->shared;
  if (has_lane(warp->viewing, lane) && warp->views[lane].outlook.ticket_address == address)
    holder = &warp->views[lane].outlook;
  if (holder->ticket_address != address) return false;
  history_lock(order->history);
  uint64_t last = history_counted(order->history, signal_at(order, address, SCOPE_DEVICE));
  history_unlock(order->history);
  return holder->ticket == last;
}
