#include "gpu/memory/marks.h"

void marks_save(const Region *region, uint64_t offset, uint64_t bytes, uint8_t *saved) {
  if (marks_all_written(region, offset, bytes)) {
    memset(saved, MARK_WRITTEN, bytes);
    return;
  }
  memcpy(saved, region->marks + offset, bytes);
  for (uint64_t at = offset, end = offset + bytes; region->written_bits && at < end;) {
    uint64_t count = 64 - at % 64 < end - at ? 64 - at % 64 : end - at;
    uint64_t bits = marks_word(region, at / 64) >> at % 64 & marks_bits_before(count);
    for (; bits; bits &= bits - 1)
      saved[at - offset + (unsigned)__builtin_ctzll(bits)] = MARK_WRITTEN;
    at += count;
  }
}

// The bytes lie in one word of bits.
static void restore_word(Region *region, uint64_t offset, uint64_t bytes, const uint8_t *saved) {
  uint64_t lacking = 0;
  for (uint64_t i = 0; i < bytes; i++) {
    if (saved[i] == MARK_WRITTEN) continue;
    lacking |= UINT64_C(1) << (offset + i) % 64;
    // Storing a zero would bring in the page.
    if (region->marks[offset + i] != saved[i]) region->marks[offset + i] = saved[i];
  }
  marks_set_bits(region, offset / 64,
                 marks_bits_from(offset) & marks_bits_before(offset + bytes) & ~lacking);
  if (lacking & marks_word(region, offset / 64))
    atomic_fetch_and_explicit(&region->written_bits[offset / 64], ~lacking, memory_order_relaxed);
}

void marks_restore(Region *region, uint64_t offset, uint64_t bytes, const uint8_t *saved) {
  if (!region->marks) return;
  uint64_t written = 0;
  while (written < bytes && saved[written] == MARK_WRITTEN) written++;
  if (written < bytes) marks_shorten_prefix(region, offset + written);
  if (!region->written_bits) {
    memcpy(region->marks + offset, saved, bytes);
    return;
  }
  for (uint64_t done = 0, count; done < bytes; done += count) {
    count = 64 - (offset + done) % 64;
    restore_word(region, offset + done, count < bytes - done ? count : bytes - done, saved + done);
  }
}

void marks_shorten_prefix(Region *region, uint64_t offset) {
  uint64_t prefix = marks_prefix(region);
  while (offset < prefix && !atomic_compare_exchange_weak(&region->written_prefix, &prefix, offset))
    continue;
}

uint64_t marks_skip_written(const Region *region, uint64_t offset, uint64_t end) {
  enum { STRIDE = 256 };
  if (offset < marks_prefix(region)) offset = marks_prefix(region);
  if (offset >= end) return end;
  if (region->written_bits) {
    uint64_t number = offset / 64, lacking = marks_bits_from(offset) & ~marks_word(region, number);
    while (!lacking && number < (end - 1) / 64) lacking = ~marks_word(region, ++number);
    offset = lacking ? number * 64 + (unsigned)__builtin_ctzll(lacking) : end;
    return offset < end ? offset : end;
  }
  while (end - offset >= STRIDE && marks_all_written(region, offset, STRIDE)) offset += STRIDE;
  while (offset < end && region->marks[offset] == MARK_WRITTEN) offset++;
  return offset;
}

void marks_extend_prefix(Region *region) {
  atomic_store_explicit(&region->written_prefix, marks_skip_written(region, 0, region->size),
                        memory_order_relaxed);
}
