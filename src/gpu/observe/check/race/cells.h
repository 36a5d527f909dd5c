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

// The case of a cell that only this thread has touched, and that has room. False, with nothing
// done, in any other.
static inline bool cells_add_alone(const Arrival *arrival, const Line *line, unsigned lane,
                                   unsigned offset) {
  const Access *access = arrival->access;
  const BlockOrder *order = &arrival->detector->order;
  if (access->bytes != line->cell_bytes || access->bytes != access->element_bytes) return false;
  CellRecord *record = cell_at(line, offset), *end = record + line->depth, *own[2] = {NULL, NULL};
  for (; record < end && record->access; record++) {
    if (record->lanes != lane_bit(lane) || record->warp != access->actor.warp ||
        record->block != order->block)
      return false;
    if (record->site == access->actor.site) own[record->is_overwritten] = record;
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
    own[1]->time = own[0]->time;
    own[1]->value = own[0]->value;
  }
  own[0]->time = order->warps[access->actor.warp].now;
  own[0]->value = value;
  return true;
}

// Checks and records one lane of the arrival, which is at `offset` in the line.
static inline void cells_add(Arrival *arrival, Line *line, unsigned lane, unsigned offset) {
  if (!cells_add_alone(arrival, line, lane, offset)) cells_meet(arrival, line, lane, offset);
}
