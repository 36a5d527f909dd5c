// The shadow of a line that is accessed lane by lane. It is cut into cells of up to a word, and
// each lists the accesses that touched it, oldest first, so a lane meets only those that concern
// it.
#pragma once
#include "gpu/observe/check/race/rules.h"

enum { WIDEST_CELL_BYTES = 4 };

// Lanes of one warp that did the same to one cell.
typedef struct CellRecord {
  uint32_t block;
  Time time;
  PackedLanes lanes;
  uint32_t value; // of a store
  uint32_t site : 24, warp : 5;
  uint32_t access : 2;         // AccessKind; ACCESS_NONE ends the cell's list
  uint32_t is_overwritten : 1; // its site has since stored another value there
} CellRecord;

static inline CellRecord record_of(Moment moment, uint32_t site, AccessKind access) {
  return (CellRecord){.block = moment.block,
                      .time = moment.time,
                      .lanes = (PackedLanes)lane_bit(moment.lane),
                      .site = site % (1 << 24),
                      .warp = moment.warp & 0x1fU,
                      .access = access % 4};
}

static inline CellRecord arrival_record(const Arrival *arrival, unsigned lane) {
  return record_of(arrival_moment(arrival, lane), arrival->access->actor.site, arrival->kind);
}

static inline CellRecord *cell_at(const Line *line, unsigned offset) {
  return line->records + (size_t)(offset >> __builtin_ctz(line->cell_bytes)) * line->depth;
}

// The line is not locked, so this may well be the wrong place.
static inline void cells_prefetch(const Line *line, unsigned offset) {
  unsigned cell_bytes = __atomic_load_n(&line->cell_bytes, __ATOMIC_RELAXED);
  size_t records = cell_bytes ? (size_t)(offset >> __builtin_ctz(cell_bytes)) *
                                    __atomic_load_n(&line->depth, __ATOMIC_RELAXED)
                              : 0;
  uintptr_t first = (uintptr_t)__atomic_load_n(&line->records, __ATOMIC_RELAXED);
  __builtin_prefetch((void *)(first + records * sizeof(CellRecord)), 1);
}

// Makes the line one of empty cells, for accesses of so many bytes.
void cells_begin(Shadows *all, Line *line, unsigned bytes);
// Turns a line's stripes into cells, if that makes its lists much shorter.
void cells_replace_crowded_stripes(const Detector *detector, Line *line);
// The general case of cells_add.
void cells_meet(Arrival *arrival, Line *line, unsigned lane, unsigned offset);

// What a lane stores, if that is at most a word.
static inline uint32_t cells_narrow_value(const Access *access, unsigned lane) {
  return ((const uint32_t *)access->stored[0])[lane] & UINT32_MAX >> (32 - 8 * access->bytes);
}

// Whether the record comes before the lane, as far as shows without a search. With a history, one
// that was overwritten comes before some other of its cell, unless that went to a crowd.
static inline bool record_plainly_precedes(const Arrival *arrival, bool is_crowded,
                                           const CellRecord *record, unsigned lane) {
  Moment moment = {record->block, record->time, record->warp, 0};
  return (record->is_overwritten && arrival->detector->order.history && !is_crowded) ||
         !arrival_unordered(arrival, moment, record->lanes, lane, DOUBT_NEVER_SEARCH);
}

// The case of a cell that has room, and whose records all come before this lane, as its own do and
// those of a lock's last holder. False, with nothing done, in any other.
__attribute__((always_inline)) static inline bool
cells_add_in_turn(const Arrival *arrival, const Line *line, unsigned lane, unsigned offset) {
  const Access *access = arrival->access;
  if (access->bytes != line->cell_bytes || access->bytes != access->element_bytes) return false;
  bool is_crowded = line->crowded_words >> offset / WIDEST_CELL_BYTES & 1;
  CellRecord *record = cell_at(line, offset), *end = record + line->depth, *own[2] = {NULL, NULL};
  for (; record < end && record->access; record++) {
    if (!record_plainly_precedes(arrival, is_crowded, record, lane)) return false;
    if (record->site != access->actor.site) continue;
    if (own[record->is_overwritten]) return false;
    own[record->is_overwritten] = record;
  }
  uint32_t value = arrival->kind == ACCESS_STORE ? cells_narrow_value(access, lane) : 0;
  if (!own[0]) {
    if (record == end) return false;
    *record = arrival_record(arrival, lane);
    record->value = value;
    return true;
  }
  if (own[0]->value != value) {
    if (!own[1]) return false;
    *own[1] = *own[0];
    own[1]->is_overwritten = true;
  }
  // Field by field, since a record that is put together first is slow to copy.
  Moment now = arrival_moment(arrival, lane);
  own[0]->block = now.block;
  own[0]->time = now.time;
  own[0]->warp = now.warp & 0x1fU;
  own[0]->lanes = (PackedLanes)lane_bit(lane);
  own[0]->value = value;
  return true;
}

// Checks and records one lane of the arrival, which is at `offset` in the line.
static inline void cells_add(Arrival *arrival, Line *line, unsigned lane, unsigned offset) {
  if (!cells_add_in_turn(arrival, line, lane, offset)) cells_meet(arrival, line, lane, offset);
}
