// A region that a launch only stores to has no race if no granule is stored to twice. A bit for
// each granule shows that, and each worker has its own until the pass ends.
#pragma once
#include "gpu/engine/screen.h"

enum { BITS_PAGE_WORDS = 64 };

// A zeroed one has no room. All its bits are clear between launches.
typedef struct {
  uint64_t *words;
  uint8_t *is_used; // by page
  uint64_t pages;
} StoreBits;

// False if the host has no room.
bool bits_reserve(StoreBits *bits, uint64_t granules);
void bits_free(StoreBits *bits);
// These return whether any was set already.
bool bits_add(StoreBits *bits, const Sweep *sweep, unsigned granule_bits);
// It clears `from`, which has as much room.
bool bits_move(StoreBits *to, StoreBits *from, uint64_t granules);
void bits_clear(StoreBits *bits, uint64_t granules);
