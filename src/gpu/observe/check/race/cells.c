#include "gpu/observe/check/race/cells.h"

#include <string.h>

_Static_assert(MAX_BLOCK_WARPS <= 32, "a record has five bits for its warp");

#define FOR_EACH_RECORD(record, cell, line)                                                        \
  for (CellRecord *record = (cell), *record##_end = record + (line)->depth;                        \
       record < record##_end && record->access; record++)

static size_t room_for(unsigned cell_bytes, uint32_t depth) {
  return (size_t)LINE_BYTES / cell_bytes * depth * sizeof(CellRecord);
}

static void lay_out(Shadows *all, Line *line, unsigned cell_bytes, uint32_t depth) {
  line->cell_bytes = (uint8_t)cell_bytes;
  line->depth = depth;
  line->capacity = (uint32_t)room_for(cell_bytes, depth);
  shadows_note_growth(all, line->capacity);
  line->records = alloc_zeroed(line->capacity, 1);
}

void cells_begin(Shadows *all, Line *line, unsigned bytes) {
  enum { USUAL_DEPTH = 8 };
  unsigned cell_bytes = bytes < WIDEST_CELL_BYTES ? bytes : WIDEST_CELL_BYTES;
  if (line->cell_bytes == cell_bytes && line->depth <= USUAL_DEPTH) {
    memset(line->records, 0, line->capacity);
    return;
  }
  line_release(line);
  lay_out(all, line, cell_bytes, 1);
}

// To narrower or deeper cells.
static void reshape(Shadows *all, Line *line, unsigned cell_bytes, uint32_t depth) {
  Line old = {.cell_bytes = line->cell_bytes, .depth = line->depth, .records = line->records};
  lay_out(all, line, cell_bytes, depth);
  for (unsigned offset = 0; offset < LINE_BYTES; offset += cell_bytes) {
    CellRecord *copy = cell_at(line, offset);
    FOR_EACH_RECORD(record, cell_at(&old, offset), &old) {
      *copy = *record;
      copy++->value =
          record->value >> offset % old.cell_bytes * 8 & UINT32_MAX >> (32 - 8 * cell_bytes);
    }
  }
  free(old.records);
}

static bool is_same_act(const CellRecord *a, const CellRecord *b) {
  return a->block == b->block && a->time == b->time && a->site == b->site && a->warp == b->warp &&
         a->value == b->value && a->is_overwritten == b->is_overwritten;
}

// Drops the records without lanes, and adds `added` unless that has none.
static void rewrite(Shadows *all, Line *line, unsigned offset, CellRecord added) {
  CellRecord *cell = cell_at(line, offset);
  uint32_t kept = 0, count = 0;
  FOR_EACH_RECORD(record, cell, line) {
    if (added.lanes && is_same_act(record, &added))
      added.lanes |= record->lanes;
    else if (record->lanes && kept++ != count)
      cell[kept - 1] = *record;
    count++;
  }
  if (added.lanes && kept == line->depth) {
    reshape(all, line, line->cell_bytes, kept + 1 + kept / 4);
    cell = cell_at(line, offset);
  }
  if (added.lanes) cell[kept++] = added;
  for (; kept < count; kept++) cell[kept].access = ACCESS_NONE;
}

// Without a history, a stripe for many lanes at one place has few like it, and stays.
static bool is_crowded(const Line *line, bool has_history, unsigned *cell_bytes, uint32_t *depth) {
  enum { FEWEST_STRIPES = 6, STRIPES_PER_DEPTH = 4 };
  uint32_t stripes = 0, places = 0, depths[LINE_BYTES] = {0};
  *cell_bytes = WIDEST_CELL_BYTES;
  *depth = 1;
  FOR_EACH_STRIPE (stripe, line) {
    stripes++;
    if (stripe->bytes < *cell_bytes) *cell_bytes = stripe->bytes;
  }
  if (stripes < FEWEST_STRIPES) return false;
  FOR_EACH_STRIPE (stripe, line)
    FOR_EACH_LANE (lane, stripe->stride ? stripe->lanes : lane_bit(0)) {
      places++;
      uint32_t *own = depths + stripe_offset(stripe, lane);
      for (unsigned i = 0; i < stripe->bytes; i += *cell_bytes)
        if (++own[i] > *depth) *depth = own[i];
    }
  return *depth * STRIPES_PER_DEPTH <= stripes ||
         (has_history && stripes >= 2 * FEWEST_STRIPES && places <= 2 * stripes);
}

void cells_replace_crowded_stripes(const Detector *detector, Line *line) {
  unsigned cell_bytes;
  uint32_t depth;
  if (!is_crowded(line, detector->order.history, &cell_bytes, &depth)) return;
  Line old = {.used = line->used, .stripes = line->stripes};
  lay_out(detector->shadows, line, cell_bytes, depth);
  FOR_EACH_STRIPE (stripe, &old)
    FOR_EACH_LANE (lane, stripe->lanes)
      for (unsigned done = 0; done < stripe->bytes; done += cell_bytes) {
        int offset = stripe_offset(stripe, lane) + (int)done;
        CellRecord record = record_of(stripe_moment(stripe, lane), stripe->site, stripe->access);
        record.is_overwritten = has_lane(stripe->overwritten, lane);
        if (stripe->access == ACCESS_STORE)
          memcpy(&record.value, stripe_value(stripe, offset), cell_bytes);
        rewrite(detector->shadows, line, (unsigned)offset, record);
      }
  free(old.stripes);
}

// One lane's access to one cell.
typedef struct {
  Arrival *arrival;
  const Line *line;
  CellRecord *cell;
  CellRecord added;
  unsigned lane, lane_offset, offset;
} CellVisit;

static Earlier earlier_of(const CellRecord *record, unsigned lane) {
  return (Earlier){{record->block, record->time, record->warp, (uint8_t)lane}, record->site};
}

static void find_race(const CellVisit *visit, const CellRecord *old) {
  const Arrival *arrival = visit->arrival;
  Earlier earlier = earlier_of(old, 0);
  if (!arrival_conflicts(arrival, earlier, old->access) ||
      (old->access == ACCESS_STORE && arrival->kind == ACCESS_STORE &&
       old->value == visit->added.value) ||
      !arrival_unordered(arrival, earlier.moment, old->lanes, visit->lane, DOUBT_NEVER_SEARCH))
    return;
  unsigned old_offset = visit->offset & -(unsigned)arrival->detector->sites[old->site].bytes;
  int offset = (int)(old_offset > visit->lane_offset ? old_offset : visit->lane_offset);
  const Race *known = arrival_known_race(arrival, old->site);
  if (!arrival_may_outdo(arrival, known, earlier.moment, offset)) return;
  LaneMask racing = arrival_racing(arrival, earlier, old->lanes, visit->lane, known);
  if (racing) arrival_report(arrival, earlier_of(old, first_lane(racing)), visit->lane, offset);
}

// The lanes of a record of the same site that do not come before the visit.
static PackedLanes lanes_beside(const CellVisit *visit, const CellRecord *old) {
  const Arrival *arrival = visit->arrival;
  return (PackedLanes)arrival_unordered(
      arrival, earlier_of(old, 0).moment, old->lanes, visit->lane,
      arrival_doubt_of_peers(arrival, visit->line, visit->offset, visit->offset + 1));
}

// As with stripes, the last store with another value stays.
static void supersede(const CellVisit *visit, CellRecord *old) {
  PackedLanes beside = lanes_beside(visit, old);
  if (beside || old->value == visit->added.value) {
    old->lanes = beside;
    return;
  }
  old->is_overwritten = true;
  for (CellRecord *older = visit->cell; older < old; older++)
    if (older->site == old->site && older->is_overwritten)
      older->lanes = lanes_beside(visit, older);
}

static void skip_if_witnessed(CellVisit *visit) {
  const Arrival *arrival = visit->arrival;
  Witnesses for_own = {0}, for_any = {0};
  FOR_EACH_RECORD(old, visit->cell, visit->line) {
    Moment moment = earlier_of(old, 0).moment;
    if (old->site != visit->added.site || !old->lanes || !is_witness(arrival, moment)) continue;
    witnesses_add(&for_own, arrival, moment, old->value, old->value == visit->added.value);
    witnesses_add(&for_any, arrival, moment, old->value, arrival->kind != ACCESS_STORE);
    if (witnesses_suffice(&for_any)) break;
  }
  if (witnesses_suffice(&for_own)) visit->added.lanes = 0;
  if (witnesses_suffice(&for_any) && arrival->access->bytes == visit->line->cell_bytes)
    arrival_saturate(arrival, lane_bit(visit->lane), for_any.is_near);
}

static void visit_cell(CellVisit *visit) {
  Arrival *arrival = visit->arrival;
  const BlockOrder *order = &arrival->detector->order;
  uint32_t site = visit->added.site, warp = visit->added.warp, peers = 0;
  FOR_EACH_RECORD(old, visit->cell, visit->line) {
    find_race(visit, old);
    if (old->site != site) continue;
    bool may_precede = order->history || (old->block == order->block &&
                                          (old->warp == warp || old->time < order->barrier));
    if (may_precede && !old->is_overwritten) supersede(visit, old);
    peers +=
        old->lanes && !(order->history && old->is_overwritten) && !is_same_act(old, &visit->added);
  }
  if (!order->history && peers >= 2) skip_if_witnessed(visit);
  if (order->history && peers >= MOST_PEERS) {
    arrival->crowded |= visit->added.lanes;
    visit->added.lanes = 0;
  }
}

void cells_meet(Arrival *arrival, Line *line, unsigned lane, unsigned offset) {
  const Access *access = arrival->access;
  const Detector *detector = arrival->detector;
  if (access->bytes < line->cell_bytes)
    reshape(detector->shadows, line, access->bytes, line->depth);
  uint8_t stored[LINE_BYTES];
  if (arrival->kind == ACCESS_STORE) access_stored_bytes(access, lane, 1, stored);
  for (unsigned done = 0; done < access->bytes; done += line->cell_bytes) {
    CellVisit visit = {
        arrival, line,         cell_at(line, offset + done), arrival_record(arrival, lane), lane,
        offset,  offset + done};
    if (arrival->kind == ACCESS_STORE) memcpy(&visit.added.value, stored + done, line->cell_bytes);
    visit_cell(&visit);
    rewrite(detector->shadows, line, offset + done, visit.added);
  }
}
