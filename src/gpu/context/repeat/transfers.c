#include "gpu/context/repeat/transfers.h"

#include "gpu/memory/marks.h"

enum { SMALLEST_BYTES = 4096, MOST_KEYS = 4096, MOST_TASK_RANGES = 64 };

// From its first byte to its last, in its region.
static ByteRange hull_of(const WorkRange *range) {
  if (!extent_bytes(range->extent)) return (ByteRange){0};
  uint64_t base = range->region->address;
  return (ByteRange){range->address - base, range_row_address(range, range_row_count(range) - 1) -
                                                base + range->extent.row_bytes};
}

// NULL if a byte of the row has no value.
static const void *row_of(const WorkRange *range, uint64_t row) {
  const Region *region = range->region;
  uint64_t address = range_row_address(range, row);
  if (!region) return (const void *)(uintptr_t)address;
  uint64_t offset = address - region->address;
  return marks_all_written(region, offset, range->extent.row_bytes) ? region->bytes + offset : NULL;
}

static bool hold_the_same(const WorkRange *to, const WorkRange *from) {
  for (uint64_t row = 0; row < range_row_count(to); row++) {
    const void *old = row_of(to, row), *new = row_of(from, row);
    if (!old || !new || memcmp(old, new, to->extent.row_bytes) != 0) return false;
  }
  return true;
}

static bool is_untouched(const Changes *changes, const WorkRange *range, ChangeTime time) {
  return range_is_empty(
      range_intersection(hull_of(range), changes_since(changes, range->region, time)));
}

static void **entry_for(RepeatedTransfers *transfers, const void *key, size_t key_bytes) {
  if (transfers->last_runs.count == MOST_KEYS) {
    map_free(&transfers->last_runs);
    transfers->last_runs = (Map){0};
  }
  return map_slot(&transfers->last_runs, key, key_bytes);
}

static bool overlap(const WorkRange *a, const WorkRange *b) {
  return a->region == b->region && !range_is_empty(range_intersection(hull_of(a), hull_of(b)));
}

static void **last_run(RepeatedTransfers *transfers, const WorkRange *to, const WorkRange *from,
                       uint64_t pattern) {
  const uint64_t key[] = {pattern,           to->extent.row_bytes, to->extent.rows,
                          to->extent.slices, to->region->id,       to->address,
                          to->row_pitch,     to->slice_pitch,      from->region->id,
                          from->address,     from->row_pitch,      from->slice_pitch};
  return entry_for(transfers, key, sizeof key);
}

// Nobody notes what kernels write there.
static bool is_on_heap(const WorkRange *range) {
  return range->region && range->region->kind == REGION_HEAP;
}

void transfers_begin(RepeatedTransfers *transfers, Work *work, uint64_t pattern) {
  Changes *changes = transfers->changes;
  const WorkRange *to = work->writes.items, *from = work->reads.count ? work->reads.items : to;
  if (range_is_host_visible(to) || extent_bytes(to->extent) < SMALLEST_BYTES) return;
  if (is_on_heap(to) || is_on_heap(from)) return;
  if (range_is_host_visible(from)) {
    work->is_replayed = changes_follows(changes, to->region) && hold_the_same(to, from);
    return;
  }
  // A copy onto its own source gives other bytes each time.
  if (work->reads.count && overlap(to, from)) return;
  changes_follow(changes, to->region);
  changes_follow(changes, from->region);
  transfers->current = last_run(transfers, to, from, pattern);
  ChangeTime time = (uintptr_t)*transfers->current;
  work->is_replayed = time && is_untouched(changes, to, time) && is_untouched(changes, from, time);
}

static bool is_worth_following(const Work *work) {
  if (work->reads.count + work->writes.count > MOST_TASK_RANGES) return false;
  uint64_t bytes = 0;
  for (int writes = 0; writes <= 1; writes++) {
    VEC_FOR_EACH (range, writes ? &work->writes : &work->reads) {
      if (range_is_host_visible(range) || is_on_heap(range)) return false;
      bytes += extent_bytes(range->extent);
    }
  }
  VEC_FOR_EACH (to, &work->writes)
    VEC_FOR_EACH (from, &work->reads)
      if (overlap(to, from)) return false;
  return bytes >= SMALLEST_BYTES;
}

// A region that takes the address of another has been followed only since then, so it is touched.
void transfers_begin_task(RepeatedTransfers *transfers, Work *work, uintptr_t function,
                          const void *arguments, size_t argument_bytes) {
  if (!is_worth_following(work)) return;
  uint8_t *key = VEC_RESERVE(&transfers->key, sizeof function + argument_bytes);
  memcpy(mempcpy(key, &function, sizeof function), arguments, argument_bytes);
  transfers->current = entry_for(transfers, key, sizeof function + argument_bytes);
  ChangeTime time = (uintptr_t)*transfers->current;
  work->is_replayed = time;
  for (int writes = 0; writes <= 1; writes++) {
    VEC_FOR_EACH (range, writes ? &work->writes : &work->reads) {
      changes_follow(transfers->changes, range->region);
      work->is_replayed &= is_untouched(transfers->changes, range, time);
    }
  }
}

void transfers_end(RepeatedTransfers *transfers, const Work *work) {
  VEC_FOR_EACH (range, &work->writes)
    if (range->region && !work->is_replayed)
      changes_note(transfers->changes, range->region, hull_of(range));
  if (transfers->current) *transfers->current = (void *)(uintptr_t)transfers->changes->now;
  transfers->current = NULL;
}
