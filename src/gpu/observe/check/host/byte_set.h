// A set of bytes of one region: a plain range if it has no holes, else a bit for each byte.
#pragma once
#include "gpu/memory/memory.h"

typedef struct {
  ByteRange hull;
  uint64_t *bits; // NULL, or the words from that of the hull's first byte on
} ByteSet;

// An empty set with room for any bytes inside `room`.
ByteSet byte_set_create(ByteRange room);
// Several threads may add at once.
void byte_set_add(ByteSet *set, ByteRange range);
// Ends the adding, and gives back the room outside `hull`, which must hold all that was added.
void byte_set_finish(ByteSet *set, ByteRange hull);
ByteSet byte_set_copy(const ByteSet *set);
void byte_set_free(ByteSet *set);

// The first run of bytes that are in both; empty if there is none.
ByteRange byte_set_first_common(const ByteSet *a, const ByteSet *b);
bool byte_set_covers(const ByteSet *set, const ByteSet *part);
size_t byte_set_heap_bytes(const ByteSet *set);
