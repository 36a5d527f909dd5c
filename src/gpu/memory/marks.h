// A mark per byte of memory says whether the byte has a value. Marks other than these are the
// numbers of origins (engine/interpret/origin.h): the byte holds a copy of an undefined value.
// Device memory is large and mostly written, so there MARK_WRITTEN is a bit in `written_bits`. The
// byte in `marks` counts only while that bit is clear, and most pages of `marks` stay untouched.
// Any threads may read and change the marks of different bytes at once.
#pragma once
#include <string.h>

#include "gpu/memory/region.h"

enum {
  MARK_UNTOUCHED = 0,
  MARK_BLANK = 0x7f,     // a transfer copied a blank byte here
  MARK_IN_FLIGHT = 0xfd, // nobody has waited for the asynchronous copy that fills it
  MARK_COPIED = 0xfe,    // a transfer copied an untouched byte here
  MARK_WRITTEN = 0xff,
};

// What a byte without a value reads as. Whole words are NaN as floats and as doubles.
#define POISON_WORD UINT32_C(0xfff7dead)

static inline uint8_t poison_byte(uint64_t offset) {
  return (uint8_t)(POISON_WORD >> offset % 4 * 8);
}

// A *blank* byte is one of pinned or managed memory that nothing wrote, or a copy of one. A card
// promises nothing there, but in practice gives 0, and so does the virtual GPU.
static inline bool mark_is_blank(const Region *region, uint8_t mark) {
  return mark == MARK_BLANK || (mark == MARK_UNTOUCHED && region_is_host_visible(region));
}

// A byte with an origin's number holds what was stored, which is poison if that was loaded.
static inline bool mark_reads_as_poison(const Region *region, uint8_t mark) {
  return mark == MARK_IN_FLIGHT || mark == MARK_COPIED ||
         (mark == MARK_UNTOUCHED && !region_is_host_visible(region));
}

static inline uint64_t marks_prefix(const Region *region) {
  return atomic_load_explicit(&region->written_prefix, memory_order_relaxed);
}

// The bits of the first word of a range that has some bytes, and those of its last word.
static inline uint64_t marks_bits_from(uint64_t offset) { return UINT64_MAX << offset % 64; }
static inline uint64_t marks_bits_before(uint64_t end) { return UINT64_MAX >> -end % 64; }

static inline uint64_t marks_word(const Region *region, uint64_t number) {
  return atomic_load_explicit(&region->written_bits[number], memory_order_relaxed);
}

static inline bool marks_all_written(const Region *region, uint64_t offset, uint64_t bytes) {
  uint64_t end = offset + bytes;
  if (end <= marks_prefix(region) || !bytes) return true;
  if (region->written_bits) {
    uint64_t wanted = marks_bits_from(offset), number = offset / 64;
    for (; number < (end - 1) / 64; number++, wanted = UINT64_MAX)
      if (wanted & ~marks_word(region, number)) return false;
    return !(wanted & marks_bits_before(end) & ~marks_word(region, number));
  }
  const uint8_t *marks = region->marks + offset;
  uint64_t all = UINT64_MAX, word;
  for (; bytes >= sizeof word; bytes -= sizeof word, marks += sizeof word) {
    memcpy(&word, marks, sizeof word);
    all &= word;
  }
  while (bytes--) all &= (uint64_t) - (*marks++ == MARK_WRITTEN);
  return all == UINT64_MAX;
}

// Only a word that is shared with other bytes needs a locked instruction.
static inline void marks_set_bits(Region *region, uint64_t number, uint64_t bits) {
  if (bits == UINT64_MAX)
    atomic_store_explicit(&region->written_bits[number], bits, memory_order_relaxed);
  else if (bits & ~marks_word(region, number))
    atomic_fetch_or_explicit(&region->written_bits[number], bits, memory_order_relaxed);
}

static inline void marks_set_written(Region *region, uint64_t offset, uint64_t bytes) {
  uint64_t end = offset + bytes;
  if (end <= marks_prefix(region) || !bytes) return;
  if (!region->written_bits) {
    memset(region->marks + offset, MARK_WRITTEN, bytes);
    return;
  }
  uint64_t bits = marks_bits_from(offset), number = offset / 64;
  for (; number < (end - 1) / 64; number++, bits = UINT64_MAX) marks_set_bits(region, number, bits);
  marks_set_bits(region, number, bits & marks_bits_before(end));
}

// The region has marks.
static inline uint8_t marks_get(const Region *region, uint64_t offset) {
  bool has_bit = region->written_bits && marks_word(region, offset / 64) >> offset % 64 & 1;
  return has_bit ? MARK_WRITTEN : region->marks[offset];
}

// Whether all these bytes have that mark, which is not MARK_WRITTEN. The region has marks.
static inline bool marks_are_all(const Region *region, uint64_t offset, uint64_t bytes,
                                 uint8_t mark) {
  uint64_t end = offset + bytes, differences = 0, word;
  if (region->written_bits) {
    uint64_t wanted = marks_bits_from(offset), number = offset / 64;
    for (; number < (end - 1) / 64; number++, wanted = UINT64_MAX)
      differences |= wanted & marks_word(region, number);
    differences |= wanted & marks_bits_before(end) & marks_word(region, number);
  }
  for (; end - offset >= sizeof word; offset += sizeof word) {
    memcpy(&word, region->marks + offset, sizeof word);
    differences |= word ^ UINT64_MAX / 0xff * mark;
  }
  for (; offset < end; offset++) differences |= region->marks[offset] ^ mark;
  return !differences;
}

// Copies out the marks of these bytes, one to a byte of `saved`. Also of a region without marks.
void marks_save(const Region *region, uint64_t offset, uint64_t bytes, uint8_t *saved);
// Gives the bytes these marks, and shortens the prefix if need be. A region without marks stays so.
void marks_restore(Region *region, uint64_t offset, uint64_t bytes, const uint8_t *saved);
// The first byte from `offset` on that is not written, or else `end`.
uint64_t marks_skip_written(const Region *region, uint64_t offset, uint64_t end);
// To be called before a byte at `offset` gets any mark but MARK_WRITTEN.
void marks_shorten_prefix(Region *region, uint64_t offset);
// Extends the written prefix as far as the marks allow. Nothing may be storing to the region.
void marks_extend_prefix(Region *region);
