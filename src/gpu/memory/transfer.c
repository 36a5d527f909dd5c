// Copies into, out of and between regions, keeping their marks true.
#include "gpu/memory/marks.h"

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
  for (uint64_t at = offset, end = offset + bytes; (at = marks_skip_written(from, at, end)) < end;)
    for (; at < end && marks_get(from, at) != MARK_WRITTEN; at++)
      out[at - offset] = poison_byte(at);
}

// Like memmove, it takes the last piece first where that matters.
static void copy_marks(Region *to, uint64_t to_offset, const Region *from, uint64_t from_offset,
                       uint64_t bytes) {
  uint8_t marks[4096];
  bool is_backward = to == from && to_offset > from_offset;
  for (uint64_t done = 0, count; done < bytes; done += count) {
    count = bytes - done < sizeof marks ? bytes - done : sizeof marks;
    uint64_t at = is_backward ? bytes - done - count : done;
    marks_save(from, from_offset + at, count, marks);
    for (uint64_t i = 0; i < count; i++) marks[i] = marks[i] ? marks[i] : MARK_COPIED;
    marks_restore(to, to_offset + at, count, marks);
  }
}

void memory_copy(Region *to, uint64_t to_offset, const Region *from, uint64_t from_offset,
                 uint64_t bytes) {
  if (!to->marks || marks_all_written(from, from_offset, bytes)) {
    memory_read(to->bytes + to_offset, from, from_offset, bytes);
    note_written(to, to_offset, bytes);
    return;
  }
  memmove(to->bytes + to_offset, from->bytes + from_offset, bytes);
  copy_marks(to, to_offset, from, from_offset, bytes);
  marks_extend_prefix(to);
}

ByteRange memory_first_untouched(const Region *region, ByteRange range) {
  uint64_t begin = marks_skip_written(region, range.begin, range.end);
  while (begin < range.end && marks_get(region, begin) != MARK_UNTOUCHED)
    begin = marks_skip_written(region, begin + 1, range.end);
  uint64_t end = begin;
  while (end < range.end && marks_get(region, end) == MARK_UNTOUCHED) end++;
  return (ByteRange){begin, end};
}
