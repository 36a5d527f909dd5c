#include "gpu/observe/library_work.h"

#include "gpu/memory/marks.h"

uint64_t array_span_bytes(const LibraryArray *array) {
  uint64_t lines = 0, others = 0, span = 0;
  bool overflows = __builtin_mul_overflow(array->lines - 1, array->line_stride, &lines) ||
                   __builtin_mul_overflow(array->count - 1, array->stride, &others) ||
                   __builtin_add_overflow(lines, others, &span) ||
                   __builtin_add_overflow(span, array->length, &span) ||
                   __builtin_mul_overflow(span, array->element_bytes, &span);
  return overflows ? UINT64_MAX : span;
}

// Lines without gaps between them become one row, and so do such arrays.
WorkRange array_range(const LibraryArray *array) {
  uint64_t bytes = array->element_bytes;
  WorkRange range = {(uintptr_t)array->pointer,
                     array->line_stride * bytes,
                     array->stride * bytes,
                     {array->length * bytes, array->line_stride ? array->lines : 1,
                      array->stride ? array->count : 1},
                     array->region};
  Extent *extent = &range.extent;
  if (range.row_pitch == extent->row_bytes)
    *extent = (Extent){extent->row_bytes * extent->rows, 1, extent->slices};
  if (extent->rows == 1 && range.slice_pitch == extent->row_bytes)
    *extent = (Extent){extent->row_bytes * extent->slices, 1, 1};
  return range;
}

static uint64_t clamp(int64_t index, uint64_t length) {
  return index < 0 ? 0 : (uint64_t)index < length ? (uint64_t)index : length;
}

void array_visit(const LibraryArray *array, ArrayVisitor *visit, void *context) {
  WorkRange range = array_range(array);
  ArrayBand band = array->band;
  uint64_t bytes = array->element_bytes;
  if (band.step) range.extent = (Extent){array->length * bytes, array->lines, array->count};
  for (uint64_t slice = 0; slice < range.extent.slices; slice++) {
    uint64_t at = range.address - array->region->address + slice * range.slice_pitch;
    for (int64_t j = 0; j < (int64_t)range.extent.rows; j++, at += range.row_pitch) {
      ByteRange run = {at, at + range.extent.row_bytes};
      if (band.step)
        run = (ByteRange){at + clamp(band.first + band.step * j, array->length) * bytes,
                          at + clamp(band.end + band.step * j, array->length) * bytes};
      if (!range_is_empty(run) && !visit(array, run, context)) return;
    }
  }
}

static bool find_gap(const LibraryArray *array, ByteRange bytes, void *gap) {
  const Region *region = array->region;
  uint64_t begin = marks_skip_written(region, bytes.begin, bytes.end), end = begin;
  if (begin == bytes.end) return true;
  enum { STRIDE = 4096 };
  while (bytes.end - end >= STRIDE && marks_are_all(region, end, STRIDE, MARK_UNTOUCHED))
    end += STRIDE;
  while (end < bytes.end && marks_get(region, end) != MARK_WRITTEN) end++;
  *(ByteRange *)gap = (ByteRange){begin, end};
  return false;
}

ByteRange array_first_unwritten(const LibraryArray *array) {
  const Region *region = array->region;
  ByteRange gap = {0};
  bool is_located = array->fault == ARRAY_SOUND || array->fault == ARRAY_BAD_INDEX;
  if (is_located && region && region->marks &&
      !marks_all_written(region, (uintptr_t)array->pointer - region->address,
                         array_span_bytes(array)))
    array_visit(array, find_gap, &gap);
  return gap;
}
