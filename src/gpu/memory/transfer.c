// Copies into, out of and between regions, keeping their marks true.
#include "gpu/memory/marks.h"

void marks_shorten_prefix(Region *region, uint64_t offset) {
  uint64_t prefix = marks_prefix(region);
  while (offset < prefix && !atomic_compare_exchange_weak(&region->written_prefix, &prefix, offset))
    continue;
}

void marks_extend_prefix(Region *region) {
  enum { STRIDE = 256 };
  uint64_t prefix = marks_prefix(region);
  while (region->size - prefix >= STRIDE && marks_all_written(region, prefix, STRIDE))
    prefix += STRIDE;
  while (prefix < region->size && region->marks[prefix] == MARK_WRITTEN) prefix++;
  atomic_store_explicit(&region->written_prefix, prefix, memory_order_relaxed);
}

static void note_written(Region *region, uint64_t offset, uint64_t bytes) {
  marks_set_written(region, offset, bytes);
  marks_extend_prefix(region);
}

void memory_write(Region *to, uint64_t offset, const void *from, uint64_t bytes) {
  memmove(to->bytes + offset, from, bytes);
  note_written(to, offset, bytes);
}

void memory_fill(Region *to, uint64_t offset, uint8_t value, uint64_t bytes) {
  memset(to->bytes + offset, value, bytes);
  note_written(to, offset, bytes);
}

void memory_read(void *to, const Region *from, uint64_t offset, uint64_t bytes) {
  uint8_t *out = memmove(to, from->bytes + offset, bytes);
  if (marks_all_written(from, offset, bytes)) return;
  for (uint64_t i = 0; i < bytes; i++)
    if (from->marks[offset + i] != MARK_WRITTEN) out[i] = poison_byte(offset + i);
}

void memory_copy(Region *to, uint64_t to_offset, const Region *from, uint64_t from_offset,
                 uint64_t bytes) {
  if (!to->marks || marks_all_written(from, from_offset, bytes)) {
    memory_read(to->bytes + to_offset, from, from_offset, bytes);
    note_written(to, to_offset, bytes);
    return;
  }
  memmove(to->bytes + to_offset, from->bytes + from_offset, bytes);
  marks_shorten_prefix(to, to_offset);
  memmove(to->marks + to_offset, from->marks + from_offset, bytes);
  for (uint64_t i = to_offset; i < to_offset + bytes; i++)
    if (to->marks[i] == MARK_UNTOUCHED) to->marks[i] = MARK_COPIED;
  marks_extend_prefix(to);
}

ByteRange memory_first_untouched(const Region *region, ByteRange range) {
  uint64_t begin = range.begin > marks_prefix(region) ? range.begin : marks_prefix(region);
  const uint8_t *found =
      begin < range.end ? memchr(region->marks + begin, MARK_UNTOUCHED, range.end - begin) : NULL;
  if (!found) return (ByteRange){range.end, range.end};
  uint64_t end = begin = (uint64_t)(found - region->marks);
  while (end < range.end && region->marks[end] == MARK_UNTOUCHED) end++;
  return (ByteRange){begin, end};
}
