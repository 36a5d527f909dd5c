// Every write to the device's memory comes in. What may have changed in a region since some time
// goes out: never less than did change.
#pragma once
#include "gpu/memory/side_table.h"

// Counts writes.
typedef uint64_t ChangeTime;

typedef struct {
  ChangeTime now, all_changed_at;
  SideTable logs;
  // A region that was followed is being released, or the host's memory is short.
  void (*lose)(void *self, const Region *region);
  void *self;
} Changes;

// `changes` is zero but for its last two members, and stays where it is.
void changes_start(Changes *changes, AddressSpace *memory);
// Of the time before a region is followed, nothing is known.
void changes_follow(Changes *changes, const Region *region);
bool changes_follows(const Changes *changes, const Region *region);

void changes_note(Changes *changes, const Region *region, ByteRange bytes);
void changes_note_all(Changes *changes);
// The host writes unseen, so for memory that it can reach this is always the whole region.
ByteRange changes_since(const Changes *changes, const Region *region, ChangeTime time);
