#include "gpu/observe/check/race/screen_tags.h"

#include <string.h>

#include "gpu/engine/lanes.h"

// No id is so high.
#define CONFLICT UINT32_MAX

// Accesses of one kind do not conflict, but stores must also be `alike` in their values.
__attribute__((always_inline)) static inline uint32_t
next_tag(const Visit *v, uint32_t old, uint32_t own_id, uint32_t kind, bool alike) {
  uint32_t id = old >> TAG_ID_SHIFT, claim = v->claims ? TAG_CLAIMED : 0;
  uint32_t own = own_id << TAG_ID_SHIFT | claim, claimed = old & TAG_CLAIMED;
  bool agrees = ((old & TAG_KIND) == kind) & alike;
  bool is_of_team = !((id ^ own_id) & v->slot_mask) & (id >= v->team_floor);
  uint32_t after_barrier = own | kind | (agrees ? claimed : TAG_CLAIMED);
  uint32_t after_itself = own | (agrees ? kind | claimed : TAG_CLAIMED);
  uint32_t beside_member = agrees ? old | claim | TAG_SEVERAL : CONFLICT;
  uint32_t beside_team =
      agrees & !(claimed | claim) ? v->floor << TAG_ID_SHIFT | TAG_SEVERAL | kind : CONFLICT;
  uint32_t in_team = id < v->tick                            ? after_barrier
                     : (id == own_id) & !(old & TAG_SEVERAL) ? after_itself
                                                             : beside_member;
  return id < v->floor ? own | kind : is_of_team ? in_team : beside_team;
}

// Neighbouring lanes in neighbouring granules. False, with nothing changed, if any conflicts. Tags
// that stay as they are are not stored, since other cores may be reading them.
__attribute__((always_inline)) static inline bool visit_in_a_row(const Visit *v,
                                                                 uint32_t *restrict tags,
                                                                 uint32_t first_id, uint32_t count,
                                                                 uint32_t kind) {
  enum { CHANGES = 1, CONFLICTS = 2 };
  uint32_t next[64], news = 0;
  _Pragma("GCC unroll 1") for (uint32_t i = 0; i < count; i++) {
    next[i] = next_tag(v, tags[i], first_id + i, kind, kind != ACCESS_STORE);
    news |= (next[i] != tags[i] ? CHANGES : 0U) | (next[i] == CONFLICT ? CONFLICTS : 0U);
  }
  if (news == CHANGES) memcpy(tags, next, count * sizeof *tags);
  return !(news & CONFLICTS);
}

// Whether the lane stores what is there, or what will be once the lanes before it have stored.
static bool stores_alike(const Sweep *sweep, unsigned lane) {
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

WIDE_LOOPS static Screening visit_each(const Visit *visit, const Sweep *sweep, uint64_t lanes) {
  const Visit v = *visit;
  Screening verdict = SCREEN_PASSED;
  uint32_t granules = sweep->bytes >> v.granule_bits, kind = sweep->kind;
  if (sweep->offsets)
    FOR_EACH_LANE (lane, lanes) __builtin_prefetch(&v.tags[sweep->offsets[lane] >> v.granule_bits]);
  FOR_EACH_LANE (lane, lanes) {
    uint32_t *tag = &v.tags[sweep_offset(sweep, lane) >> v.granule_bits];
    for (const uint32_t *end = tag + granules; tag < end; tag++) {
      uint32_t old = *tag, next = next_tag(&v, old, v.first_id + lane, kind, kind != ACCESS_STORE);
      if (next == CONFLICT && kind == ACCESS_STORE && stores_alike(sweep, lane)) {
        next = next_tag(&v, old, v.first_id + lane, kind, true);
        verdict = SCREEN_PASSED_BY_VALUE;
      }
      if (next == CONFLICT) return SCREEN_DOUBTS;
      if (next != old) *tag = next;
    }
  }
  return verdict;
}

WIDE_LOOPS Screening tags_visit(const Visit *visit, const Sweep *sweep, uint64_t lanes) {
  const Visit v = *visit;
  uint64_t irregular = 0;
  if (sweep->offsets) return visit_each(visit, sweep, lanes);
  for (uint64_t left = lanes, before = lanes; left; before = left) {
    ByteRange range = sweep_take(sweep, &left);
    uint64_t taken = before ^ left;
    uint32_t *tags = v.tags + (range.begin >> v.granule_bits), id = v.first_id + first_lane(taken);
    uint32_t count = (uint32_t)((range.end - range.begin) >> v.granule_bits);
    // Two loads of one granule leave the tag that any number would.
    if (!sweep->stride && sweep->kind == ACCESS_LOAD)
      irregular |= lane_bit(first_lane(taken)) | lane_bit(last_lane(taken));
    else if (irregular || sweep->stride != 1U << v.granule_bits ||
             !(count == 16   ? visit_in_a_row(&v, tags, id, 16, sweep->kind)
               : count == 32 ? visit_in_a_row(&v, tags, id, 32, sweep->kind)
                             : visit_in_a_row(&v, tags, id, count, sweep->kind)))
      irregular |= taken;
  }
  return irregular ? visit_each(visit, sweep, irregular) : SCREEN_PASSED;
}

void tags_note(const Visit *visit, ByteRange range, AccessKind kind, bool differs) {
  uint32_t several = visit->floor << TAG_ID_SHIFT | TAG_SEVERAL, plain = several | kind;
  for (uint64_t i = range.begin >> visit->granule_bits; i < range.end >> visit->granule_bits; i++) {
    bool is_first = visit->tags[i] >> TAG_ID_SHIFT < visit->floor;
    bool agrees = is_first || (visit->tags[i] == plain && !differs);
    visit->tags[i] = agrees && !visit->claims ? plain : several | TAG_CLAIMED;
  }
}
