#include "gpu/engine/compile/run/undo.h"

#include <sched.h>

#include "gpu/memory/backing.h"
#include "gpu/memory/marks.h"
#include "gpu/memory/room.h"

void undo_log_add(UndoLog *log, MachineFrame *frame, uint8_t *at, size_t bytes) {
  LogEntry entry = {at, NO_ERRAND, (uint32_t)bytes};
  size_t used = (size_t)(frame->log_next - log->bytes), end = used + bytes + sizeof entry;
  log->bytes = vec_grow(log->bytes, end + 2 * (size_t)LOG_RESERVE, &log->capacity, 1);
  memcpy(log->bytes + used, at, bytes);
  memcpy(log->bytes + used + bytes, &entry, sizeof entry);
  frame->log_next = log->bytes + end;
  frame->log_limit = log->bytes + log->capacity - LOG_RESERVE;
}

void undo_log_apply(const UndoLog *log, MachineFrame *frame, const CompiledCode *code) {
  for (LogEntry entry; frame->log_next > log->bytes;) {
    memcpy(&entry, frame->log_next -= sizeof entry, sizeof entry);
    if (entry.errand == NO_ERRAND) {
      memcpy(entry.at, frame->log_next -= entry.lanes, entry.lanes);
      continue;
    }
    const Errand *errand = &code->errands.items[entry.errand];
    frame->log_next -= errand->span;
    FOR_EACH_LANE (lane, entry.lanes & (lane_bit(code->chunk_lanes) - 1)) {
      uint64_t place = errand_lane_place(errand, lane);
      memcpy(entry.at + place, frame->log_next + place, errand->steps[0]->site.bytes);
    }
  }
}

static uint64_t page_count(const Snapshot *snapshot) {
  return (snapshot->size + SNAPSHOT_PAGE_BYTES - 1) / SNAPSHOT_PAGE_BYTES;
}

// One piece of memory holds the bytes, the marks and the pages' states.
static uint64_t backing_bytes(const Snapshot *snapshot) {
  return page_count(snapshot) * (2 * SNAPSHOT_PAGE_BYTES + sizeof(uint32_t));
}

Snapshot *snapshot_create(AddressSpace *memory, Region *region) {
  Snapshot snapshot = {.region = region, .size = region->size};
  if (!(snapshot.bytes = room_take(memory, backing_bytes(&snapshot)))) return NULL;
  snapshot.marks = snapshot.bytes + page_count(&snapshot) * SNAPSHOT_PAGE_BYTES;
  snapshot.pages =
      (_Atomic uint32_t *)(snapshot.marks + page_count(&snapshot) * SNAPSHOT_PAGE_BYTES);
  return memcpy(alloc_zeroed(1, sizeof snapshot), &snapshot, sizeof snapshot);
}

void snapshot_free(void *snapshot) {
  backing_put(((Snapshot *)snapshot)->bytes, backing_bytes(snapshot));
  free(snapshot);
}

// The written prefix does not change during a pass.
static void copy_page(const Snapshot *snapshot, uint64_t page, bool saves) {
  Region *region = snapshot->region;
  uint64_t at = page * SNAPSHOT_PAGE_BYTES, left = snapshot->size - at;
  uint64_t bytes = left < SNAPSHOT_PAGE_BYTES ? left : SNAPSHOT_PAGE_BYTES;
  memcpy((saves ? snapshot->bytes : region->bytes) + at,
         (saves ? region->bytes : snapshot->bytes) + at, bytes);
  if (at + bytes <= marks_prefix(region)) return;
  if (saves)
    marks_save(region, at, bytes, snapshot->marks + at);
  else
    marks_restore(region, at, bytes, snapshot->marks + at);
}

void snapshot_save_page(Snapshot *snapshot, uint32_t pass, uint64_t page) {
  _Atomic uint32_t *state = &snapshot->pages[page];
  uint32_t seen = *state;
  if (seen / 2 != pass && atomic_compare_exchange_strong(state, &seen, 2 * pass)) {
    copy_page(snapshot, page, true);
    atomic_store_explicit(state, 2 * pass + 1, memory_order_release);
  }
  while (*state != 2 * pass + 1) sched_yield();
}

void snapshot_restore(const Snapshot *snapshot, uint32_t pass) {
  for (uint64_t page = 0; page < page_count(snapshot); page++)
    if (snapshot->pages[page] == 2 * pass + 1) copy_page(snapshot, page, false);
}
