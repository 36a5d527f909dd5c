#include "gpu/observe/check/race/screen_bits.h"

#include <string.h>

#include "gpu/engine/lanes.h"
#include "gpu/memory/backing.h"

enum { PAGE_BYTES = BITS_PAGE_WORDS * sizeof(uint64_t) };

static uint64_t pages_for(uint64_t granules) { return granules / 64 / BITS_PAGE_WORDS + 1; }

void bits_free(StoreBits *bits) {
  if (bits->words) backing_put((uint8_t *)bits->words, bits->pages * (PAGE_BYTES + 1));
}

bool bits_reserve(StoreBits *bits, uint64_t granules) {
  uint64_t pages = pages_for(granules);
  if (pages <= bits->pages) return true;
  bits_free(bits);
  uint8_t *bytes = backing_get(pages * (PAGE_BYTES + 1));
  *bits =
      bytes ? (StoreBits){(uint64_t *)bytes, bytes + pages * PAGE_BYTES, pages} : (StoreBits){0};
  return bytes;
}

// Returns those that were set already.
static inline uint64_t set_word(uint64_t *words, uint8_t *is_used, uint64_t word, uint64_t added) {
  uint64_t old = words[word];
  words[word] = old | added;
  is_used[word / BITS_PAGE_WORDS] = true;
  return old & added;
}

WIDE_LOOPS bool bits_add(StoreBits *bits, const Sweep *sweep, unsigned granule_bits) {
  uint64_t twice = 0, *words = bits->words;
  uint8_t *is_used = bits->is_used;
  const uint64_t *offsets = sweep->offsets;
  if (offsets && sweep->bytes >> granule_bits == 1) {
    FOR_EACH_LANE (lane, sweep->lanes) {
      uint64_t granule = offsets[lane] >> granule_bits;
      twice |= set_word(words, is_used, granule / 64, lane_bit(granule % 64));
    }
    return twice;
  }
  for (uint64_t left = sweep->lanes, before = left; left; before = left) {
    ByteRange range = sweep_take(sweep, &left);
    if (!offsets && !sweep->stride && (before ^ left) != (before & -before)) return true;
    for (uint64_t at = range.begin >> granule_bits, end = range.end >> granule_bits; at < end;
         at = (at | 63) + 1)
      twice |=
          set_word(words, is_used, at / 64,
                   UINT64_MAX << at % 64 & (end > (at | 63) ? UINT64_MAX : lane_bit(end % 64) - 1));
  }
  return twice;
}

WIDE_LOOPS bool bits_move(StoreBits *to, StoreBits *from, uint64_t granules) {
  uint64_t twice = 0;
  for (uint64_t page = 0; page < pages_for(granules); page++) {
    if (!from->is_used[page]) continue;
    uint64_t *restrict all = to->words + page * BITS_PAGE_WORDS, *restrict own =
                                                                     from->words +
                                                                     page * BITS_PAGE_WORDS;
    for (unsigned i = 0; i < BITS_PAGE_WORDS; i++) {
      twice |= all[i] & own[i];
      all[i] |= own[i];
      own[i] = 0;
    }
    from->is_used[page] = false;
    to->is_used[page] = true;
  }
  return twice;
}

void bits_clear(StoreBits *bits, uint64_t granules) {
  for (uint64_t page = 0; page < pages_for(granules); page++) {
    if (bits->is_used[page]) memset(bits->words + page * BITS_PAGE_WORDS, 0, PAGE_BYTES);
    bits->is_used[page] = false;
  }
}
