#include "gpu/context/repeat/changes.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

enum { LOGGED_CHANGES = 8 };

// The last few changes, the newest first. The oldest takes in all that came before it.
typedef struct {
  Changes *owner;
  const Region *region;
  ChangeTime begun;
  struct {
    ChangeTime time;
    ByteRange bytes;
  } entries[LOGGED_CHANGES];
} ChangeLog;

static void free_log(void *entry) {
  ChangeLog *log = entry;
  log->owner->lose(log->owner->self, log->region);
  free(log);
}

void changes_start(Changes *changes, AddressSpace *memory) {
  changes->logs.free_entry = free_log;
  side_table_attach(&changes->logs, memory);
}

bool changes_follows(const Changes *changes, const Region *region) {
  return side_table_get(&changes->logs, region) != NULL;
}

void changes_follow(Changes *changes, const Region *region) {
  if (changes_follows(changes, region)) return;
  ChangeLog *log = alloc_zeroed(1, sizeof *log);
  *log = (ChangeLog){.owner = changes, .region = region, .begun = ++changes->now};
  side_table_offer(&changes->logs, region, log);
}

void changes_note(Changes *changes, const Region *region, ByteRange bytes) {
  ChangeLog *log = side_table_get(&changes->logs, region);
  if (!log || range_is_empty(bytes)) return;
  ByteRange oldest = log->entries[LOGGED_CHANGES - 1].bytes;
  memmove(log->entries + 1, log->entries, (LOGGED_CHANGES - 1) * sizeof *log->entries);
  log->entries[LOGGED_CHANGES - 1].bytes =
      range_hull(log->entries[LOGGED_CHANGES - 1].bytes, oldest);
  log->entries[0].time = ++changes->now;
  log->entries[0].bytes = bytes;
}

void changes_note_all(Changes *changes) { changes->all_changed_at = ++changes->now; }

ByteRange changes_since(const Changes *changes, const Region *region, ChangeTime time) {
  const ChangeLog *log = side_table_get(&changes->logs, region);
  if (!log || log->begun > time || changes->all_changed_at > time || region_is_host_visible(region))
    return (ByteRange){0, region->size};
  ByteRange bytes = {0};
  for (unsigned i = 0; i < LOGGED_CHANGES && log->entries[i].time > time; i++)
    bytes = range_hull(bytes, log->entries[i].bytes);
  return bytes;
}
