// Cuts each access into stripes, and adds them to the shadow of their lines.
#include "gpu/observe/check/race/detector.h"

#include <sched.h>
#include <string.h>

#include "gpu/observe/check/race/arrival.h"

bool race_is_possible(Ownership *ownership, uint32_t site, const Region *region) {
  return region->kind == REGION_SHARED ? !ownership->facts->sites[site].alone_in_shared
                                       : ownership_allows_race(ownership, region);
}

static inline void put_values(const Access *access, const Stripe *stripe, LaneMask lanes,
                              int stride) {
  unsigned first = first_lane(lanes);
  LaneMask from_first = lanes >> first;
  if (stride == (int)access->bytes && !(from_first & (from_first + 1)))
    access_stored_bytes(access, first, last_lane(from_first) + 1, (uint8_t *)(stripe + 1));
  else
    FOR_EACH_LANE (lane, lanes) {
      access_stored_bytes(access, lane, 1, stripe_value(stripe, stripe_offset(stripe, lane)));
    }
}

// Locks the arrival's line. Unless it is split, it has room for `size` bytes after its last stripe.
__attribute__((always_inline)) static inline Line *open_line(const Arrival *arrival, size_t size) {
  Region *region = arrival->access->region;
  bool is_shared = region->kind == REGION_SHARED;
  // A piece of the heap that is used again has a new id, and no past.
  uint32_t era = is_shared ? arrival->detector->shared_era
                           : arrival->detector->launch_era + (uint32_t)region->id * 0x9e3779b1U;
  Shadows *all = arrival->detector->shadows;
  SideTable *table = is_shared ? &arrival->detector->shared_shadows : &all->by_region;
  Line *line = shadow_line(all, table, region, arrival->line_position / LINE_BYTES);
  while (!is_shared && atomic_exchange_explicit(&line->locked, true, memory_order_acquire))
    sched_yield();
  if (line->era != era && line->is_split) line_release(line);
  if (line->era != era) line->used = line->words = 0;
  line->era = era;
  if (line->used + size > line->capacity) {
    line_split_if_crowded(all, line);
    if (line->is_split) return line;
    line_grow(all, line);
  }
  if (!is_shared && !line->used) line_prefetch_later(line);
  return line;
}

// Checks the stripe that was built after the list's last, and counts it in if it is kept.
static inline void admit(Arrival *arrival, Line *list, size_t size, uint32_t words) {
  if (list->words & words) {
    Stripe *added = line_at(list, list->used);
    arrival->stripe = added;
    added->lanes = (PackedLanes)arrival_meet_line(arrival, list);
    if (!added->lanes) return;
    if (added != line_at(list, list->used)) memmove(line_at(list, list->used), added, size);
  }
  line_append(list, size, words);
}

static void admit_to_parts(Arrival *arrival, Line *line, const Stripe *stripe) {
  for (unsigned part = stripe->begin / PART_BYTES; part * PART_BYTES < stripe->end; part++) {
    const Stripe *piece = line_offer_to_part(arrival->detector->shadows, line, part, stripe);
    if (piece)
      admit(arrival, &line->parts[part], stripe_size(piece),
            words_between(piece->begin, piece->end));
  }
}

static bool stores_alike(const Access *access, unsigned a, unsigned b) {
  uint8_t first[LINE_BYTES], second[LINE_BYTES];
  access_stored_bytes(access, a, 1, first);
  access_stored_bytes(access, b, 1, second);
  return memcmp(first, second, access->bytes) == 0;
}

// The first of `lanes` and those after it that go on at the same stride in its line, where the
// first is at `begin`.
static LaneMask find_stripe(const Access *access, bool stores, LaneMask lanes, int begin,
                            int *stride) {
  unsigned first = first_lane(lanes);
  uint64_t start = access_offset(access, first);
  LaneMask taken = lane_bit(first);
  *stride = (int)access->bytes;
  FOR_EACH_LANE (lane, lanes & ~taken) {
    int64_t gap = (int64_t)(access_offset(access, lane) - start);
    if (begin + gap < 0 || begin + gap >= LINE_BYTES) break;
    int lane_gap = (int)(lane - first),
        found = taken == lane_bit(first) ? (int)gap / lane_gap : *stride;
    // Lanes of one stripe are not compared with each other, so they must not conflict.
    if (gap != (int64_t)found * lane_gap || (found && abs(found) < (int)access->bytes) ||
        (!gap && stores && !stores_alike(access, first, lane)))
      break;
    *stride = found;
    taken |= lane_bit(lane);
  }
  return taken;
}

// `position` is that of the first of `lanes`.
__attribute__((always_inline)) static inline void add_stripe(Detector *detector,
                                                             const Access *access, AccessKind kind,
                                                             LaneMask lanes, uint64_t position,
                                                             int stride) {
  unsigned first = first_lane(lanes);
  int begin = (int)(position % LINE_BYTES), last = begin + (int)(last_lane(lanes) - first) * stride;
  int low = stride < 0 ? last : begin, high = (stride < 0 ? begin : last) + (int)access->bytes;
  size_t size = stripe_size_for(kind, high - low);
  Arrival arrival = {
      .detector = detector, .access = access, .line_position = position - (uint64_t)begin};
  Line *line = open_line(&arrival, size);
  Stripe aside[2 + LINE_BYTES / sizeof(Stripe)]; // room for one with its values
  Stripe *added = line->is_split ? aside : line_at(line, line->used);
  *added = (Stripe){.block = detector->order.block,
                    .time = detector->order.now,
                    .site = access->actor.site,
                    .lanes = (PackedLanes)lanes,
                    .origin = (int16_t)(begin - (int)first * stride),
                    .stride = (int8_t)stride,
                    .bytes = (uint8_t)access->bytes,
                    .begin = (uint8_t)low,
                    .end = (uint8_t)high,
                    .warp = (uint8_t)access->actor.warp,
                    .access = (uint8_t)kind};
  if (kind == ACCESS_STORE) put_values(access, added, lanes, stride);
  if (line->is_split)
    admit_to_parts(&arrival, line, added);
  else
    admit(&arrival, line, size, words_between((unsigned)low, (unsigned)high));
  atomic_store_explicit(&line->locked, false, memory_order_release);
}

__attribute__((noinline)) static void add_any(Detector *detector, const Access *access,
                                              AccessKind kind, LaneMask left) {
  for (LaneMask lanes; left; left &= ~lanes) {
    uint64_t position = shadow_position(access->region, access_offset(access, first_lane(left)));
    int stride;
    lanes = find_stripe(access, kind == ACCESS_STORE, left, (int)(position % LINE_BYTES), &stride);
    add_stripe(detector, access, kind, lanes, position, stride);
  }
}

// The commonest case of all is worth code of its own, in which most of the geometry is constant.
static bool fills_a_line(const Access *access, LaneMask lanes) {
  return lanes == ALL_LANES && access->bytes == LINE_BYTES / WARP_SIZE &&
         access_is_seamless(access, LINE_BYTES / WARP_SIZE) &&
         (access->region->address + access->segment_start[0]) % LINE_BYTES == 0;
}

__attribute__((noinline)) static void add_contiguous(Detector *detector, const Access *access,
                                                     AccessKind kind, LaneMask left) {
  uint64_t bytes = access->bytes;
  bool is_joined = access_is_seamless(access, bytes);
  for (LaneMask lanes; left; left &= ~lanes) {
    unsigned first = first_lane(left);
    uint64_t position =
        shadow_position(access->region, access->segment_start[first / SEGMENT_LANES] +
                                            first % SEGMENT_LANES * bytes);
    unsigned end =
        first + ((unsigned)(LINE_BYTES - position % LINE_BYTES) >> __builtin_ctzll(bytes));
    unsigned segment_end = (first / SEGMENT_LANES + 1) * SEGMENT_LANES;
    lanes = left & first_lanes(is_joined || end < segment_end ? end : segment_end);
    add_stripe(detector, access, kind, lanes, position, (int)bytes);
  }
}

static inline void check_access(Detector *detector, const Access *access, AccessKind kind) {
  RaceLog *log = detector->log;
  LaneMask lanes = log->hot_spots ? race_log_count_hot_spots(log, access) : access->actor.lanes;
  if (access->pattern != PATTERN_CONTIGUOUS)
    add_any(detector, access, kind, lanes);
  else if (fills_a_line(access, lanes))
    add_stripe(detector, access, kind, ALL_LANES,
               shadow_position(access->region, access->segment_start[0]) / LINE_BYTES * LINE_BYTES,
               LINE_BYTES / WARP_SIZE);
  else
    add_contiguous(detector, access, kind, lanes);
  detector->order.warps[access->actor.warp].busy |= access->actor.lanes;
}

// Asking the launch takes a lock, and a thread that polls comes back to one region.
static bool signal_can_race(Detector *detector, uint32_t site, const Region *region) {
  if (region != detector->last_signalled || region->kind == REGION_SHARED) {
    detector->last_signalled = region;
    detector->may_race_there = race_is_possible(detector->ownership, site, region);
  }
  return detector->may_race_there;
}

__attribute__((noinline)) static void on_signal(Detector *detector, const Access *access,
                                                const Site *site) {
  order_before_signal(&detector->order, access, site);
  if (signal_can_race(detector, access->actor.site, access->region))
    check_access(detector, access, site->access);
  order_after_signal(&detector->order, access, site);
}

void race_on_access(Detector *detector, const Access *access) {
  const Site *site = &detector->sites[access->actor.site];
  if (detector->order.history && site->order != ORDER_WEAK)
    on_signal(detector, access, site);
  else
    check_access(detector, access, site->access);
}
