#include "gpu/observe/check/race/crowds.h"

#include <string.h>

#include "gpu/observe/check/race/stripes.h"

typedef struct {
  uint32_t block;
  Time time;
  PackedLanes lanes;
  uint8_t warp;
} Member;

typedef struct {
  uint32_t site, words;
  uint32_t count, capacity;
  Stripe *shape; // with its values, if it is a store
  Member *members;
  uint32_t *index; // twice `capacity` places, each 0 or 1 + a member's number
  Stripe follower; // the last that met all the members, unless it has no lanes
} Crowd;

typedef struct Crowds {
  VEC(Crowd) all;
  uint32_t words; // of all
} Crowds;

static void crowd_free(Crowd *crowd) {
  free(crowd->shape);
  free(crowd->members);
  free(crowd->index);
}

void crowds_release(Line *line) {
  VEC_FOR_EACH (crowd, &line->crowds->all) crowd_free(crowd);
  VEC_FREE(&line->crowds->all);
  free(line->crowds);
  line->crowds = NULL;
  line->crowded_words = 0;
}

static bool are_same_threads(const Member *a, const Member *b) {
  return a->block == b->block && a->warp == b->warp && a->lanes == b->lanes;
}

// The place in the index of those threads, or the free one where they belong.
static uint32_t *place_of(const Crowd *crowd, const Member *member) {
  uint64_t key = ((uint64_t)member->block * MAX_BLOCK_WARPS + member->warp) * 0x9e3779b97f4a7c15U;
  for (uint64_t i = (key ^ key >> 29 ^ member->lanes) * 0x9e3779b97f4a7c15U >> 32;; i++) {
    uint32_t *place = &crowd->index[i & (2 * crowd->capacity - 1)];
    if (!*place || are_same_threads(&crowd->members[*place - 1], member)) return place;
  }
}

static void lay_out(Crowd *crowd, uint32_t capacity) {
  crowd->capacity = capacity;
  crowd->members = alloc_resize(crowd->members, capacity, sizeof(Member));
  free(crowd->index);
  crowd->index = alloc_zeroed(2 * (size_t)capacity, sizeof(uint32_t));
  for (uint32_t i = 0; i < crowd->count; i++) *place_of(crowd, &crowd->members[i]) = i + 1;
}

static bool is_at_one_place(const Stripe *stripe) {
  return stripe->end - stripe->begin == stripe->bytes;
}

static uint32_t words_of(const Stripe *stripe) {
  if (abs(stripe_stride(stripe)) <= stripe->bytes) return words_between(stripe->begin, stripe->end);
  uint32_t words = 0;
  FOR_EACH_LANE (lane, stripe->lanes) {
    unsigned offset = (unsigned)stripe_offset(stripe, lane);
    words |= words_between(offset, offset + stripe->bytes);
  }
  return words;
}

// The values of atomic stores matter only beside a plain one, and are too many to tell apart.
static bool has_shape(const Arrival *arrival, const Stripe *stripe, const Stripe *shape) {
  if (shape->stride ? stripe->stride != shape->stride || stripe->origin != shape->origin
                    : stripe->begin != shape->begin || stripe->end != shape->end)
    return false;
  if (stripe->access != ACCESS_STORE) return true;
  return !(shape->stride && stripe->lanes & ~shape->lanes) &&
         (arrival->detector->sites[stripe->site].is_atomic ||
          !stripes_conflicting_lanes(stripe, shape));
}

// Only a shape without values ever lacks some of the lanes.
static void widen(Crowd *crowd, const Stripe *stripe, uint32_t words) {
  Stripe *shape = crowd->shape;
  crowd->words |= words;
  shape->lanes |= stripe->lanes;
  if (stripe->begin < shape->begin) shape->begin = stripe->begin;
  if (stripe->end > shape->end) shape->end = stripe->end;
}

static Crowd *find_crowd(const Arrival *arrival, Line *line, const Stripe *stripe) {
  enum { FIRST_CAPACITY = 8 };
  uint32_t words = words_of(stripe);
  if (!line->crowds) line->crowds = alloc_zeroed(1, sizeof(Crowds));
  VEC_FOR_EACH (crowd, &line->crowds->all) {
    if (!(crowd->words & words) || crowd->site != stripe->site ||
        !has_shape(arrival, stripe, crowd->shape))
      continue;
    widen(crowd, stripe, words);
    return crowd;
  }
  size_t size = stripe_size(stripe);
  shadows_note_growth(arrival->detector->shadows, 4 * (size + sizeof(Crowd)));
  Crowd crowd = {stripe->site, words, .shape = memcpy(alloc_resize(NULL, size, 1), stripe, size)};
  if (is_at_one_place(stripe)) {
    crowd.shape->stride = 0;
    crowd.shape->origin = stripe->begin;
  }
  lay_out(&crowd, FIRST_CAPACITY);
  VEC_PUSH(&line->crowds->all, crowd);
  return &VEC_LAST(&line->crowds->all);
}

static bool is_atomic_for_all(const Arrival *arrival, uint32_t site) {
  return arrival->detector->sites[site].is_atomic &&
         arrival->detector->sites[site].scope == SCOPE_DEVICE;
}

static void note_words(const Arrival *arrival, Line *line, const Crowd *crowd) {
  line->crowds->words |= crowd->words;
  if (!is_atomic_for_all(arrival, crowd->site)) line->crowded_words |= crowd->words;
}

// A store that races with itself is reported anyway, and may have a new value every time.
void crowds_add(const Arrival *arrival, Line *line, const Stripe *stripe) {
  if (stripe->access == ACCESS_STORE && arrival_known_race(arrival, stripe->site)) return;
  Crowd *crowd = find_crowd(arrival, line, stripe);
  note_words(arrival, line, crowd);
  if (crowd->count == crowd->capacity) {
    shadows_note_growth(arrival->detector->shadows,
                        crowd->capacity * (sizeof(Member) + 2 * sizeof(uint32_t)));
    lay_out(crowd, 2 * crowd->capacity);
  }
  Member member = {stripe->block, stripe->time, (PackedLanes)arrival->crowded, stripe->warp};
  uint32_t *place = place_of(crowd, &member);
  if (!*place) *place = ++crowd->count;
  crowd->members[*place - 1] = member;
  crowd->follower.lanes = 0;
}

// Whoever races with an access that came before a plain store races with that store too, so the
// crowd need not keep it.
static void forget_earlier(const Arrival *arrival, const Stripe *stripe, Crowd *crowd, Stripe *old,
                           uint32_t *kept) {
  old->lanes &= (PackedLanes)~stripes_preceding_lanes(arrival, stripe, old);
  if (old->lanes)
    crowd->members[(*kept)++] = (Member){old->block, old->time, old->lanes, old->warp};
}

// Once two sites are known to race, the rest of the search is for an example, which those who came
// first are likely to be.
static void meet_members(const Arrival *arrival, const Stripe *stripe, Crowd *crowd) {
  enum { MOST_EXAMPLES = 256 };
  StripeRoom room;
  Stripe *old = memcpy(&room, crowd->shape, stripe_size(crowd->shape));
  const Race *known = arrival_known_race(arrival, crowd->site);
  if (!arrival_may_outdo(arrival, known, (Moment){.block = ~stripe->block}, stripe->begin)) return;
  bool forgets = !known && stripe->access == ACCESS_STORE && stripe->bytes >= old->bytes &&
                 !arrival->detector->sites[stripe->site].is_atomic;
  uint32_t count = known && crowd->count > MOST_EXAMPLES ? MOST_EXAMPLES : crowd->count, kept = 0;
  for (const Member *member = crowd->members; member < crowd->members + count; member++) {
    old->block = member->block;
    old->time = member->time;
    old->warp = member->warp;
    old->lanes = member->lanes;
    stripes_find_races(arrival, stripe, old);
    if (forgets) forget_earlier(arrival, stripe, crowd, old, &kept);
  }
  if (!forgets || kept == count) return;
  crowd->count = kept;
  lay_out(crowd, crowd->capacity);
}

// A load that its threads repeat, as in a loop, has nothing new to find.
static bool repeats_follower(const Stripe *stripe, const Stripe *follower) {
  return stripe->access != ACCESS_STORE && stripe->site == follower->site &&
         stripe->block == follower->block && stripe->warp == follower->warp &&
         stripe->lanes == follower->lanes && stripe->origin == follower->origin &&
         stripe->stride == follower->stride;
}

static void meet_crowd(const Arrival *arrival, const Stripe *stripe, Crowd *crowd) {
  Earlier stranger = {{.block = ~stripe->block}, crowd->site};
  Stripe *shape = crowd->shape;
  if (!arrival_conflicts(arrival, stranger, shape->access) ||
      repeats_follower(stripe, &crowd->follower) || !stripes_conflicting_lanes(stripe, shape))
    return;
  crowd->follower = *stripe;
  meet_members(arrival, stripe, crowd);
}

void crowds_meet(const Arrival *arrival, Line *line, const Stripe *stripe) {
  uint32_t words = words_of(stripe);
  Crowds *crowds = line->crowds;
  if (!(words & (is_atomic_for_all(arrival, stripe->site) ? line->crowded_words : crowds->words)))
    return;
  crowds->words = line->crowded_words = 0;
  for (size_t i = crowds->all.count; i-- > 0;) {
    Crowd *crowd = &crowds->all.items[i];
    if (crowd->words & words) meet_crowd(arrival, stripe, crowd);
    if (crowd->count) {
      note_words(arrival, line, crowd);
    } else {
      crowd_free(crowd);
      *crowd = crowds->all.items[--crowds->all.count];
    }
  }
  if (!crowds->all.count) crowds_release(line);
}
