// Cuts each access into stripes, or into lanes if it is scattered, and adds them to the shadow of
// their lines.
#include "gpu/observe/check/race/detector.h"

#include <sched.h>
#include <string.h>

#include "gpu/observe/check/race/cells.h"
#include "gpu/observe/check/race/crowds.h"
#include "gpu/observe/check/race/lockstep.h"
#include "gpu/observe/check/race/stripes.h"

bool race_is_possible(Ownership *ownership, uint32_t site, const Region *region) {
  return region->kind == REGION_SHARED ? !ownership->facts->sites[site].alone_in_shared
                                       : ownership_allows_race(ownership, site, region);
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

static inline Line *line_of(Detector *detector, const Region *region, uint64_t position) {
  Shadows *all = detector->shadows;
  SideTable *table = region->kind == REGION_SHARED ? &detector->shared_shadows : &all->by_region;
  return shadow_line(all, table, region, position / LINE_BYTES);
}

// Cells for small elements take much room, so those wait until their line proves crowded.
__attribute__((noinline)) static void renew_for_scattered(const Arrival *arrival, Line *line) {
  if (line->cell_bytes || arrival->access->bytes >= WIDEST_CELL_BYTES)
    cells_begin(arrival->detector->shadows, line, arrival->access->bytes);
  else
    line->used = line->words = 0;
}

typedef enum { SPREAD_DENSE, SPREAD_STRIDED, SPREAD_SCATTERED } LaneSpread;

// Locks the line, and empties it if it is of an earlier era. Strided accesses that crowded it then,
// as to the fields of structs, are likely to do so again.
__attribute__((always_inline)) static inline void open_line(const Arrival *arrival, Line *line,
                                                            LaneSpread spread) {
  const Region *region = arrival->access->region;
  while (region->kind != REGION_SHARED &&
         atomic_exchange_explicit(&line->locked, true, memory_order_acquire))
    sched_yield();
  uint32_t era = detector_era(arrival->detector, region);
  if (line->era == era) return;
  line->era = era;
  if (line->crowds) crowds_release(line);
  if (spread == SPREAD_SCATTERED || (spread == SPREAD_STRIDED && line->cell_bytes))
    renew_for_scattered(arrival, line);
  else if (line->cell_bytes)
    line_release(line);
  else
    line->used = line->words = 0;
}

static inline void close_line(Line *line) {
  atomic_store_explicit(&line->locked, false, memory_order_release);
}

// False if the line has turned into cells instead.
__attribute__((noinline)) static bool make_room(const Detector *detector, Line *line) {
  cells_replace_crowded_stripes(detector, line);
  if (!line->cell_bytes) line_grow(detector->shadows, line);
  return !line->cell_bytes;
}

__attribute__((noinline)) static void add_lanes_to_cells(Arrival *arrival, Line *line,
                                                         LaneMask lanes) {
  const Access *access = arrival->access;
  FOR_EACH_LANE (lane, lanes)
    cells_add(arrival, line, lane,
              shadow_position(access->region, access_offset(access, lane)) % LINE_BYTES);
}

// Checks the stripe that was built after the line's last, and counts it in if it is kept.
static inline void admit(Arrival *arrival, Line *line, size_t size, uint32_t words) {
  if (line->words & words) {
    Stripe *added = line_at(line, line->used);
    added->lanes = (PackedLanes)stripes_meet(arrival, line, added);
    if (!added->lanes) return;
    if (added != line_at(line, line->used)) memmove(line_at(line, line->used), added, size);
  }
  line_append(line, size, words);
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

// The bytes of a line that lanes span, of which the first is at `begin`.
typedef struct {
  int begin, stride, low, high;
} StripeSpan;

static inline StripeSpan span_of(const Access *access, LaneMask lanes, uint64_t position,
                                 int stride) {
  int begin = (int)(position % LINE_BYTES);
  int last = begin + (int)(last_lane(lanes) - first_lane(lanes)) * stride;
  return (StripeSpan){begin, stride, stride < 0 ? last : begin,
                      (stride < 0 ? begin : last) + (int)access->bytes};
}

// `stripe` has room for its values.
__attribute__((always_inline)) static inline void
build_stripe(Stripe *stripe, const Arrival *arrival, LaneMask lanes, StripeSpan span) {
  const Access *access = arrival->access;
  Moment moment = arrival_moment(arrival, 0);
  *stripe = (Stripe){.block = moment.block,
                     .time = moment.time,
                     .site = access->actor.site,
                     .lanes = (PackedLanes)lanes,
                     .origin = (int16_t)(span.begin - (int)first_lane(lanes) * span.stride),
                     .stride = (int8_t)span.stride,
                     .bytes = (uint8_t)access->bytes,
                     .begin = (uint8_t)span.low,
                     .end = (uint8_t)span.high,
                     .warp = moment.warp,
                     .access = (uint8_t)arrival->kind};
  if (arrival->kind == ACCESS_STORE) put_values(access, stripe, lanes, span.stride);
}

__attribute__((noinline)) static void visit_crowds(Arrival *arrival, Line *line, LaneMask lanes,
                                                   StripeSpan span) {
  StripeRoom room;
  build_stripe(&room.stripe, arrival, lanes, span);
  if (line->crowds) crowds_meet(arrival, line, &room.stripe);
  if (arrival->crowded) crowds_add(arrival, line, &room.stripe);
  arrival->crowded = 0;
}

__attribute__((always_inline)) static inline void
add_to_open_line(Arrival *arrival, Line *line, LaneMask lanes, StripeSpan span) {
  size_t size = stripe_size_for(arrival->kind, span.high - span.low);
  if (line->cell_bytes ||
      (line->used + size > line->capacity && !make_room(arrival->detector, line))) {
    add_lanes_to_cells(arrival, line, lanes);
  } else {
    if (arrival->access->region->kind != REGION_SHARED && !line->used) line_prefetch_later(line);
    build_stripe(line_at(line, line->used), arrival, lanes, span);
    admit(arrival, line, size, words_between((unsigned)span.low, (unsigned)span.high));
  }
  if (line->crowds || arrival->crowded) visit_crowds(arrival, line, lanes, span);
}

// `position` is that of the first of `lanes`.
__attribute__((always_inline)) static inline void add_stripe(Detector *detector,
                                                             const Access *access, AccessKind kind,
                                                             LaneMask lanes, uint64_t position,
                                                             int stride) {
  StripeSpan span = span_of(access, lanes, position, stride);
  Arrival arrival = {detector, access, kind, .line_position = position - (uint64_t)span.begin};
  if (arrival_is_saturated(&arrival, (unsigned)span.low, (unsigned)span.high)) return;
  arrival.knows_alike = detector->order.history &&
                        order_lanes_know_alike(&detector->order, access->actor.warp, lanes);
  Line *line = line_of(detector, access->region, position);
  open_line(&arrival, line, abs(stride) > (int)access->bytes ? SPREAD_STRIDED : SPREAD_DENSE);
  add_to_open_line(&arrival, line, lanes, span);
  close_line(line);
}

// Whether few lanes share a line with their neighbour. Without a history there must be many, since
// cells take more room than stripes; but under a lock, cells are much quicker.
static bool is_scattered(const Detector *detector, const Access *access, LaneMask lanes) {
  enum { FEWEST_LANES = 8 };
  unsigned count = 0, leaps = 0;
  uint64_t last = UINT64_MAX;
  FOR_EACH_LANE (lane, lanes) {
    uint64_t number = shadow_position(access->region, access_offset(access, lane)) / LINE_BYTES;
    leaps += number != last;
    last = number;
    if (++count == FEWEST_LANES) return leaps >= FEWEST_LANES - 2;
  }
  return detector->order.history && leaps == count;
}

__attribute__((noinline)) static void add_lone_stripe(Arrival *arrival, Line *line, unsigned lane,
                                                      uint64_t position) {
  const Access *access = arrival->access;
  add_to_open_line(arrival, line, lane_bit(lane),
                   span_of(access, lane_bit(lane), position, (int)access->bytes));
}

// Every lane may miss the cache twice, so all are asked for before any is needed.
__attribute__((noinline)) static void add_scattered(Detector *detector, const Access *access,
                                                    AccessKind kind, LaneMask lanes) {
  const Region *region = access->region;
  Line *lines[WARP_SIZE];
  uint64_t positions[WARP_SIZE];
  FOR_EACH_LANE (lane, lanes) {
    positions[lane] = shadow_position(region, access_offset(access, lane));
    lines[lane] = line_of(detector, region, positions[lane]);
    __builtin_prefetch(lines[lane], 1);
  }
  if (region->kind != REGION_SHARED)
    FOR_EACH_LANE (lane, lanes) cells_prefetch(lines[lane], positions[lane] % LINE_BYTES);
  Arrival arrival = {detector, access, .kind = kind};
  FOR_EACH_LANE (lane, lanes) {
    Line *line = lines[lane];
    unsigned offset = positions[lane] % LINE_BYTES;
    arrival.line_position = positions[lane] - offset;
    if (arrival_is_saturated(&arrival, offset, offset + access->bytes)) continue;
    open_line(&arrival, line, SPREAD_SCATTERED);
    if (!line->cell_bytes) {
      add_lone_stripe(&arrival, line, lane, positions[lane]);
    } else {
      cells_add(&arrival, line, lane, offset);
      if (line->crowds || arrival.crowded)
        visit_crowds(&arrival, line, lane_bit(lane),
                     span_of(access, lane_bit(lane), positions[lane], (int)access->bytes));
    }
    close_line(line);
  }
}

__attribute__((noinline)) static void add_any(Detector *detector, const Access *access,
                                              AccessKind kind, LaneMask left) {
  for (LaneMask lanes; left; left &= ~lanes) {
    uint64_t position = shadow_position(access->region, access_offset(access, first_lane(left)));
    int stride;
    if (access->pattern == PATTERN_UNIFORM && kind != ACCESS_STORE) {
      unsigned end = (first_lane(left) / SEGMENT_LANES + 1) * SEGMENT_LANES;
      lanes = access_is_seamless(access, 0) ? left : left & first_lanes(end);
      stride = 0;
    } else {
      lanes =
          find_stripe(access, kind == ACCESS_STORE, left, (int)(position % LINE_BYTES), &stride);
    }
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
  LaneMask lanes = access->actor.lanes;
  if ((access->pattern == PATTERN_SCATTERED || detector->order.history) &&
      is_scattered(detector, access, lanes))
    add_scattered(detector, access, kind, lanes);
  else if (access->pattern != PATTERN_CONTIGUOUS)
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
  struct Signalled *last = &detector->signalled[site % COUNT_OF(detector->signalled)];
  if (region->kind == REGION_SHARED && detector->skips_shared) return false;
  if (last->region != region || last->site != site || region->kind == REGION_SHARED)
    *last = (struct Signalled){region, site, race_is_possible(detector->ownership, site, region)};
  return last->may_race;
}

__attribute__((noinline)) static void on_signal(Detector *detector, const Access *access,
                                                const Site *site) {
  order_before_signal(&detector->order, access, site);
  if (signal_can_race(detector, access->actor.site, access->region))
    check_access(detector, access, site->access);
  order_after_signal(&detector->order, access, site);
}

static void keep_in_step(Detector *detector, const Actor *actor) {
  uint32_t *last = &detector->last_sites[actor->warp];
  if (lockstep_orders(detector->ownership->facts, detector->sites, *last, actor->site))
    order_on_warp_barrier(&detector->order, actor->warp, ALL_LANES);
  *last = actor->site;
}

void race_on_access(Detector *detector, const Access *access) {
  const Site *site = &detector->sites[access->actor.site];
  const History *history = detector->order.history;
  if (history && history_is_full(history)) return;
  if (detector->is_lockstep && !access->same_request) keep_in_step(detector, &access->actor);
  if (history && site->order != ORDER_WEAK)
    on_signal(detector, access, site);
  else if (!detector->skips_shared || access->region->kind != REGION_SHARED)
    check_access(detector, access, site->access);
}
