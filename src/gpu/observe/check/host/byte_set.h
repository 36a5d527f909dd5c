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
// The set has room for them.
void byte_set_add_set(ByteSet *set, const ByteSet *more);
// Moves all that was added into a set of its own, which has no room outside `hull`. That must hold
// all of it. The old set is left empty.
ByteSet byte_set_take(ByteSet *set, ByteRange hull);
ByteSet byte_set_copy(const ByteSet *set);
void byte_set_free(ByteSet *set);

// The first run of bytes that are in both; empty if there is none.
ByteRange byte_set_first_common(const ByteSet *a, const ByteSet *b);
bool byte_set_covers(const ByteSet *set, const ByteSet *part);
size_t byte_set_heap_bytes(const ByteSet *set);
