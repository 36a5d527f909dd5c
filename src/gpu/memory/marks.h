// A mark per byte of memory says whether the byte has a value. Marks other than these are the
// numbers of origins (engine/interpret/origin.h): the byte holds a copy of an undefined value.
#pragma once
#include <string.h>

#include "gpu/memory/region.h"

enum {
  MARK_UNTOUCHED = 0,
  MARK_IN_FLIGHT = 0xfd, // nobody has waited for the asynchronous copy that fills it
  MARK_COPIED = 0xfe,    // a transfer copied an untouched byte here
  MARK_WRITTEN = 0xff,
};

// What a byte without a value reads as. Whole words are NaN as floats and as doubles.
static inline uint8_t poison_byte(uint64_t offset) {
  return (uint8_t)(UINT32_C(0xfff7dead) >> offset % 4 * 8);
}

static inline uint64_t marks_prefix(const Region *region) {
  return atomic_load_explicit(&region->written_prefix, memory_order_relaxed);
}

static inline bool marks_all_written(const Region *region, uint64_t offset, uint64_t bytes) {
  if (offset + bytes <= marks_prefix(region)) return true;
  const uint8_t *marks = region->marks + offset;
  uint64_t all = UINT64_MAX, word;
  for (; bytes >= sizeof word; bytes -= sizeof word, marks += sizeof word) {
    memcpy(&word, marks, sizeof word);
    all &= word;
  }
  while (bytes--) all &= (uint64_t) - (*marks++ == MARK_WRITTEN);
  return all == UINT64_MAX;
}

static inline void marks_set_written(Region *region, uint64_t offset, uint64_t bytes) {
  if (offset + bytes > marks_prefix(region)) memset(region->marks + offset, MARK_WRITTEN, bytes);
}

// To be called before a byte at `offset` gets any mark but MARK_WRITTEN.
void marks_shorten_prefix(Region *region, uint64_t offset);
// Extends the written prefix as far as the marks allow. Nothing may be storing to the region.
void marks_extend_prefix(Region *region);
