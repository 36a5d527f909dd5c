// Sightings that share a key, such as a line of the source, have one cause.
#pragma once
#include "gpu/observe/check/kernel/inspection.h"

typedef struct {
  size_t *leaders; // by item: an earlier one of its group, or itself
  Map holders;     // from a key to 1 + an item that has it
} Groups;

// Each of `count` items starts in a group of its own.
Groups groups_begin(Inspection *inspection, size_t count);
void groups_add_key(Groups *groups, size_t item, const void *key, size_t key_bytes);
void groups_add_line(Groups *groups, size_t item, SourceLoc where);
// For each item, the lowest one that a chain of shared keys connects it to.
const size_t *groups_end(Groups *groups, size_t count);
