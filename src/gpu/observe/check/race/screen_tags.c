#include "gpu/observe/check/race/screen_tags.h"

#include <sched.h>
#include <string.h>

#include "base/clock.h"
#include "gpu/engine/lanes.h"

enum { ROW_LANES = 16 };
// No id is so high.
#define CONFLICT UINT32_MAX

// Workers share the tags without a lock, which would cost more than all the rest. So a race goes
// unseen if its only two accesses come within the same few nanoseconds on two cores.
#ifdef WARPLAB_SANITIZE_THREADS
#define UNLOCKED __attribute__((no_sanitize("thread")))
#else
#define UNLOCKED
#endif
#define INLINE __attribute__((always_inline)) UNLOCKED static inline

// Conditions are words of all ones or none, which is how a compiler can vectorize them.
INLINE uint32_t all_if(bool condition) { return -(uint32_t)condition; }
INLINE uint32_t pick(uint32_t condition, uint32_t yes, uint32_t no) {
  return (yes & condition) | (no & ~condition);
}

// Accesses of one kind do not conflict, but stores must also be `alike` in their values.
INLINE uint32_t next_tag(const TagVisit *v, uint32_t old, uint32_t own_id, uint32_t kind,
                         bool alike) {
  uint32_t id = old >> TAG_ID_SHIFT, claim = v->claims ? TAG_CLAIMED : 0;
  uint32_t own = own_id << TAG_ID_SHIFT | claim, claimed = old & TAG_CLAIMED;
  uint32_t agrees = all_if((old & TAG_KIND) == kind) & all_if(alike);
  uint32_t after_barrier = own | kind | pick(agrees, claimed, TAG_CLAIMED);
  uint32_t after_itself = own | pick(agrees, kind | claimed, TAG_CLAIMED);
  uint32_t beside_member = pick(agrees, old | claim | TAG_SEVERAL, CONFLICT);
  uint32_t beside_team = pick(agrees & all_if(!(claimed | claim)),
                              v->floor << TAG_ID_SHIFT | TAG_SEVERAL | kind, CONFLICT);
  uint32_t in_tick =
      pick(all_if(id == own_id) & all_if(!(old & TAG_SEVERAL)), after_itself, beside_member);
  uint32_t is_of_team = all_if(!((id ^ own_id) & v->slot_mask)) & all_if(id >= v->team_floor);
  return pick(all_if(id < v->floor), own | kind,
              pick(is_of_team, pick(all_if(id < v->tick), after_barrier, in_tick), beside_team));
}

static const uint32_t BITS[ROW_LANES] = {0x1,    0x2,    0x4,    0x8,   0x10,  0x20,
                                         0x40,   0x80,   0x100,  0x200, 0x400, 0x800,
                                         0x1000, 0x2000, 0x4000, 0x8000};
#define FOR_ROW(i) _Pragma("GCC unroll 1") for (uint32_t i = 0; (i) < ROW_LANES; (i)++)

// Up to ROW_LANES neighbouring lanes in neighbouring granules. False, with nothing changed, if any
// conflicts. Tags that stay as they are are not stored, since other cores may be reading them.
INLINE bool visit_in_a_row(const TagVisit *v, uint32_t *restrict tags, uint32_t first_id,
                           uint32_t lanes, uint32_t kind) {
  uint32_t old[ROW_LANES], next[ROW_LANES], highest = 0;
  FOR_ROW(i) old[i] = lanes & BITS[i] ? tags[i] : 0;
  FOR_ROW(i) {
    next[i] =
        next_tag(v, old[i], first_id + i, kind, kind != ACCESS_STORE) & all_if(lanes & BITS[i]);
    highest = next[i] > highest ? next[i] : highest;
  }
  if (highest == CONFLICT) return false;
  FOR_ROW(i) if (next[i] != old[i]) tags[i] = next[i];
  return true;
}

// Whether the lane stores what is there, or what will be once the lanes before it have stored.
UNLOCKED static bool stores_alike(const Sweep *sweep, unsigned lane) {
  if (!sweep->stored) return false;
  size_t size = sweep->bytes == sizeof(uint64_t) ? sizeof(uint64_t) : sizeof(uint32_t);
  const uint8_t *values = sweep->stored, *there = sweep->region->bytes + sweep_offset(sweep, lane);
  FOR_EACH_LANE (earlier, sweep->lanes & (lane_bit(lane) - 1)) {
    if (sweep_offset(sweep, earlier) != sweep_offset(sweep, lane)) continue;
    there = values + earlier * size;
    break;
  }
  return !memcmp(there, values + lane * size, sweep->bytes);
}

// Another worker's store comes a little after its tag.
UNLOCKED static bool comes_to_store_alike(const TagVisit *v, const Sweep *sweep, unsigned lane,
                                          uint32_t old) {
  enum { LONGEST_WAIT_NS = 10000000 };
  if (stores_alike(sweep, lane)) return true;
  if (!sweep->stored || !v->has_other_workers ||
      (old & (TAG_KIND | TAG_SEVERAL | TAG_CLAIMED)) != ACCESS_STORE ||
      !((old >> TAG_ID_SHIFT ^ v->first_id) & v->slot_mask))
    return false;
  for (uint64_t until = clock_real_ns() + LONGEST_WAIT_NS; clock_real_ns() < until; sched_yield())
    if (stores_alike(sweep, lane)) return true;
  return false;
}

UNLOCKED WIDE_LOOPS static Screening visit_each(const TagVisit *visit, const Sweep *sweep,
                                                uint64_t lanes) {
  const TagVisit v = *visit;
  Screening verdict = SCREEN_PASSED;
  uint32_t granules = sweep->bytes >> v.granule_bits, kind = sweep->kind;
  uint32_t fresh = v.first_id << TAG_ID_SHIFT | (v.claims ? TAG_CLAIMED : 0) | kind,
           floor = v.floor << TAG_ID_SHIFT;
  FOR_EACH_LANE (lane, lanes) {
    uint32_t *tag = &v.tags[sweep_offset(sweep, lane) >> v.granule_bits];
    for (const uint32_t *end = tag + granules; tag < end; tag++) {
      uint32_t old = *tag;
      if (old < floor) {
        *tag = fresh + (lane << TAG_ID_SHIFT);
        continue;
      }
      uint32_t next = next_tag(&v, old, v.first_id + lane, kind, kind != ACCESS_STORE);
      if (next == CONFLICT && kind == ACCESS_STORE && comes_to_store_alike(&v, sweep, lane, old)) {
        next = next_tag(&v, old = *tag, v.first_id + lane, kind, true);
        verdict = SCREEN_PASSED_BY_VALUE;
      }
      if (next == CONFLICT) return SCREEN_DOUBTS;
      if (next != old) *tag = next;
    }
  }
  return verdict;
}

// Lanes of one granule each, anywhere. Returns those that must be visited one by one: they
// conflict, or an earlier lane has changed their tag.
INLINE uint64_t visit_scattered(const TagVisit *v, const Sweep *sweep, uint64_t lanes) {
  uint64_t left = 0;
  uint32_t kind = sweep->kind;
  for (unsigned first = 0; first < 64; first += ROW_LANES) {
    uint64_t row = lanes >> first & (lane_bit(ROW_LANES) - 1);
    if (!row) continue;
    const uint64_t *offsets = sweep->offsets + first;
    uint32_t old[ROW_LANES], next[ROW_LANES];
    FOR_ROW(i) old[i] = v->tags[offsets[row >> i & 1 ? i : first_lane(row)] >> v->granule_bits];
    FOR_ROW(i) next[i] = next_tag(v, old[i], v->first_id + first + i, kind, kind != ACCESS_STORE);
    uint32_t changing = 0;
    FOR_ROW(i) changing |= BITS[i] & all_if(next[i] != old[i]);
    FOR_EACH_LANE (i, row & changing) {
      uint32_t *tag = &v->tags[offsets[i] >> v->granule_bits];
      if (*tag == old[i] && next[i] != CONFLICT)
        *tag = next[i];
      else
        left |= lane_bit(first + i);
    }
  }
  return left;
}

UNLOCKED WIDE_LOOPS Screening tags_visit(const TagVisit *visit, const Sweep *sweep,
                                         uint64_t lanes) {
  if (!(lanes & (lanes - 1))) return visit_each(visit, sweep, lanes);
  const TagVisit v = *visit;
  uint64_t irregular = 0;
  if (sweep->offsets) {
    irregular = sweep->bytes == 1U << v.granule_bits ? visit_scattered(&v, sweep, lanes) : lanes;
    lanes = 0;
  }
  for (uint64_t left = lanes, row; left; left ^= row) {
    unsigned width = sweep->stride && sweep->row_bits > 4 ? ROW_LANES : 1U << sweep->row_bits;
    unsigned first = first_lane(left) & -width;
    row = left & UINT64_MAX >> (64 - width) << first;
    // Two loads of one granule leave the tag that any number would.
    if (!sweep->stride && sweep->kind == ACCESS_LOAD)
      irregular |= lane_bit(first_lane(row)) | lane_bit(last_lane(row));
    else if (irregular || sweep->stride != 1U << v.granule_bits ||
             !visit_in_a_row(&v, v.tags + ((int64_t)sweep_offset(sweep, first) >> v.granule_bits),
                             v.first_id + first, (uint32_t)(row >> first), sweep->kind))
      irregular |= row;
  }
  return irregular ? visit_each(visit, sweep, irregular) : SCREEN_PASSED;
}

UNLOCKED void tags_note(const TagVisit *visit, ByteRange range, AccessKind kind, bool differs) {
  uint32_t several = visit->floor << TAG_ID_SHIFT | TAG_SEVERAL, plain = several | kind;
  for (uint64_t i = range.begin >> visit->granule_bits; i < range.end >> visit->granule_bits; i++) {
    bool is_first = visit->tags[i] >> TAG_ID_SHIFT < visit->floor;
    bool agrees = is_first || (visit->tags[i] == plain && !differs);
    visit->tags[i] = agrees && !visit->claims ? plain : several | TAG_CLAIMED;
  }
}
