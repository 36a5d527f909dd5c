#include "gpu/observe/check/host/watch.h"

// The rest of a slot's byte counts its holders. One that has had too many stays watched.
enum { CONTESTED = 0x80, MOST_HOLDERS = 0x7f };

_Atomic uint8_t watched_pages[WATCHED_SLOTS];

void watch_contest(PageWatch *watch, uint64_t address) {
  uint32_t slot = watched_slot(address);
  if (!(atomic_fetch_or(&watched_pages[slot], CONTESTED) & CONTESTED))
    VEC_PUSH(&watch->contested, slot);
  watch->era++;
}

void watch_end_contests(PageWatch *watch) {
  VEC_FOR_EACH (slot, &watch->contested) watched_pages[*slot] &= MOST_HOLDERS;
  watch->contested.count = 0;
}

// An access is looked up by its first byte, which may lie on the page before.
static void count_holder(ByteRange bytes, int change) {
  if (range_is_empty(bytes)) return;
  for (uint64_t page = (bytes.begin - WIDEST_HOOKED_ACCESS) >> WATCHED_PAGE_BITS;
       page << WATCHED_PAGE_BITS < bytes.end; page++) {
    _Atomic uint8_t *state = &watched_pages[watched_slot(page << WATCHED_PAGE_BITS)];
    if ((*state & MOST_HOLDERS) != MOST_HOLDERS) *state += (uint8_t)change;
  }
}

void watch_hold(PageWatch *watch, ByteRange bytes) {
  count_holder(bytes, 1);
  watch->era++;
}

void watch_release(ByteRange bytes) { count_holder(bytes, -1); }
