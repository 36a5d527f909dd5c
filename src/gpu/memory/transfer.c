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
  if (region_is_host_visible(from)) return;
  for (uint64_t at = offset, end = offset + bytes; (at = marks_skip_written(from, at, end)) < end;)
    for (uint8_t mark; at < end && (mark = marks_get(from, at)) != MARK_WRITTEN; at++)
      if (mark_reads_as_poison(from, mark)) out[at - offset] = poison_byte(at);
}

// Like memmove, it takes the last piece first where that matters.
static void copy_marks(Region *to, uint64_t to_offset, const Region *from, uint64_t from_offset,
                       uint64_t bytes) {
  uint8_t marks[4096], copied = region_is_host_visible(from) ? MARK_BLANK : MARK_COPIED;
  bool is_backward = to == from && to_offset > from_offset;
  for (uint64_t done = 0, count; done < bytes; done += count) {
    count = bytes - done < sizeof marks ? bytes - done : sizeof marks;
    uint64_t at = is_backward ? bytes - done - count : done;
    marks_save(from, from_offset + at, count, marks);
    for (uint64_t i = 0; i < count; i++) marks[i] = marks[i] ? marks[i] : copied;
    marks_restore(to, to_offset + at, count, marks);
  }
}

void memory_copy(Region *to, uint64_t to_offset, const Region *from, uint64_t from_offset,
                 uint64_t bytes) {
  // A test of bandwidth copies much that is blank, and the start of it is enough for a warning.
  enum { MOST_BLANK_BYTES = 64 << 10 };
  if (!to->marks || region_is_host_visible(to) || marks_all_written(from, from_offset, bytes)) {
    memory_read(to->bytes + to_offset, from, from_offset, bytes);
    note_written(to, to_offset, bytes);
    return;
  }
  memmove(to->bytes + to_offset, from->bytes + from_offset, bytes);
  uint64_t marked = bytes;
  if (region_is_host_visible(from))
    marked =
        marks_skip_written(from, from_offset, from_offset + bytes) - from_offset + MOST_BLANK_BYTES;
  if (marked > bytes) marked = bytes;
  copy_marks(to, to_offset, from, from_offset, marked);
  note_written(to, to_offset + marked, bytes - marked);
}

ByteRange memory_first_untouched(const Region *region, ByteRange range) {
  enum { STRIDE = 64 };
  uint64_t begin = marks_skip_written(region, range.begin, range.end);
  while (begin < range.end && marks_get(region, begin) != MARK_UNTOUCHED)
    begin = marks_skip_written(region, begin + 1, range.end);
  uint64_t end = begin;
  while (range.end - end >= STRIDE && marks_are_all(region, end, STRIDE, MARK_UNTOUCHED))
    end += STRIDE;
  while (end < range.end && marks_get(region, end) == MARK_UNTOUCHED) end++;
  return (ByteRange){begin, end};
}

void memory_excuse(Region *region) {
  ByteRange gap = {0};
  while (gap = memory_first_untouched(region, (ByteRange){gap.end, region->size}),
         !range_is_empty(gap)) {
    if (mark_reads_as_poison(region, MARK_UNTOUCHED))
      for (uint64_t at = gap.begin; at < gap.end; at++) region->bytes[at] = poison_byte(at);
    marks_set_written(region, gap.begin, gap.end - gap.begin);
  }
  marks_extend_prefix(region);
}

void memory_count_blank_load(Region *region) {
  enum { ENOUGH_LOADS = 64 };
  if (++region->blank_loads % ENOUGH_LOADS) return;
  if (region_is_host_visible(region)) return marks_set_written(region, 0, region->size);
  for (const uint8_t *at = region->marks, *end = at + region->size;
       (at = memchr(at, MARK_BLANK, (size_t)(end - at))); at++)
    marks_set_written(region, (uint64_t)(at - region->marks), 1);
}
