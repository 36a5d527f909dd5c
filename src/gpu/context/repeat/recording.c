// Marks of unwritten memory are not kept. Every byte of an excerpt must be written, and no other
// byte's mark can change without a note in Changes.
#include "gpu/context/repeat/recording.h"

#include <string.h>

#include "gpu/memory/backing.h"
#include "gpu/memory/marks.h"

static uint64_t length(ByteRange range) { return range.end - range.begin; }
static ByteRange whole(const Region *region) { return (ByteRange){0, region->size}; }

static bool has_values(const Region *region, ByteRange range) {
  return marks_all_written(region, range.begin, length(range));
}

static const uint8_t *excerpt_at(const Excerpt *excerpt, uint64_t offset) {
  return excerpt->bytes + (offset - excerpt->range.begin);
}

// Fills an excerpt that has only its range, from the bytes of a whole region.
static bool take(Excerpt *excerpt, const uint8_t *contents) {
  if (range_is_empty(excerpt->range)) return true;
  excerpt->bytes = backing_get(length(excerpt->range));
  if (excerpt->bytes)
    memcpy(excerpt->bytes, contents + excerpt->range.begin, length(excerpt->range));
  return excerpt->bytes != NULL;
}

static void drop(Excerpt *excerpt) {
  backing_put(excerpt->bytes, length(excerpt->range));
  *excerpt = (Excerpt){0};
}

uint64_t recording_peak_bytes(const Recording *recording) {
  uint64_t bytes = 0;
  VEC_FOR_EACH (imprint, &recording->imprints)
    bytes += imprint->is_written ? 2 * imprint->region->size : length(imprint->before.range);
  return bytes;
}

// During the launch, `after` holds all that a written region held before.
bool recording_start(Recording *recording) {
  recording->found_values = true;
  VEC_FOR_EACH (imprint, &recording->imprints) {
    const Region *region = imprint->region;
    if (!has_values(region, imprint->before.range)) return false;
    if (imprint->is_read && imprint->is_written)
      recording->found_values &= has_values(region, whole(region));
    if (imprint->is_written) imprint->after.range = whole(region);
    if (!take(imprint->is_written ? &imprint->after : &imprint->before, region->bytes))
      return false;
  }
  return true;
}

static ByteRange difference(const uint8_t *a, const uint8_t *b, uint64_t size) {
  enum { STRIDE = 4096 };
  ByteRange range = {0, size};
  while (length(range) >= STRIDE && !memcmp(a + range.begin, b + range.begin, STRIDE))
    range.begin += STRIDE;
  while (length(range) && a[range.begin] == b[range.begin]) range.begin++;
  while (length(range) >= STRIDE && !memcmp(a + range.end - STRIDE, b + range.end - STRIDE, STRIDE))
    range.end -= STRIDE;
  while (length(range) && a[range.end - 1] == b[range.end - 1]) range.end--;
  return range_is_empty(range) ? (ByteRange){0} : range;
}

static bool finish_written(Imprint *imprint) {
  const Region *region = imprint->region;
  Excerpt old = imprint->after;
  imprint->after = (Excerpt){.range = difference(old.bytes, region->bytes, region->size)};
  imprint->before.range = range_hull(imprint->before.range, imprint->after.range);
  bool is_kept = has_values(region, imprint->before.range);
  if (length(imprint->before.range) == region->size) {
    imprint->before = old;
  } else {
    is_kept = is_kept && take(&imprint->before, old.bytes);
    drop(&old);
  }
  return is_kept && take(&imprint->after, region->bytes);
}

bool recording_finish(Recording *recording) {
  VEC_FOR_EACH (imprint, &recording->imprints)
    if (imprint->is_written && !finish_written(imprint)) return false;
  return true;
}

void recording_free(Recording *recording) {
  VEC_FOR_EACH (imprint, &recording->imprints) {
    drop(&imprint->before);
    drop(&imprint->after);
  }
  VEC_FREE(&recording->imprints);
}

uint64_t recording_bytes(const Recording *recording) {
  uint64_t bytes = 0;
  VEC_FOR_EACH (imprint, &recording->imprints)
    bytes += length(imprint->before.range) + length(imprint->after.range);
  return bytes;
}

bool recording_changes_nothing(const Recording *recording) {
  VEC_FOR_EACH (imprint, &recording->imprints)
    if (imprint->after.bytes) return false;
  return true;
}

bool recordings_agree(const Recording *a, const Recording *b) {
  for (size_t i = 0; i < a->imprints.count; i++) {
    const Excerpt *one = &a->imprints.items[i].after, *other = &b->imprints.items[i].after;
    if (one->range.begin != other->range.begin || one->range.end != other->range.end ||
        (one->bytes && memcmp(one->bytes, other->bytes, length(one->range)) != 0))
      return false;
  }
  return true;
}

// Outside these bytes, the region still holds what it held before the launch.
static ByteRange doubtful(const Imprint *imprint, const Changes *changes, ChangeTime time) {
  return range_hull(changes_since(changes, imprint->region, time), imprint->after.range);
}

uint64_t recording_replay_bytes(const Recording *recording, const Changes *changes) {
  uint64_t bytes = 0;
  VEC_FOR_EACH (imprint, &recording->imprints)
    bytes += length(doubtful(imprint, changes, recording->time)) + length(imprint->after.range);
  return bytes;
}

bool recording_fits(const Recording *recording, const Changes *changes) {
  VEC_FOR_EACH (imprint, &recording->imprints) {
    ByteRange range = doubtful(imprint, changes, recording->time), kept = imprint->before.range;
    if (range_is_empty(range)) continue;
    if (range.begin < kept.begin || range.end > kept.end || !has_values(imprint->region, range) ||
        memcmp(imprint->region->bytes + range.begin, excerpt_at(&imprint->before, range.begin),
               length(range)) != 0)
      return false;
  }
  return true;
}

// Another of the host's threads may be writing to the bytes that the launch leaves alone.
static void write_changed_bytes(const Imprint *imprint) {
  const Excerpt *after = &imprint->after;
  const uint8_t *old = excerpt_at(&imprint->before, after->range.begin);
  uint8_t *to = imprint->region->bytes + after->range.begin;
  for (uint64_t i = 0, count = length(after->range); i < count; i++)
    if (after->bytes[i] != old[i]) to[i] = after->bytes[i];
}

void recording_replay(Recording *recording, Changes *changes) {
  VEC_FOR_EACH (imprint, &recording->imprints) {
    const Excerpt *after = &imprint->after;
    if (!after->bytes) continue;
    if (region_is_host_visible(imprint->region))
      write_changed_bytes(imprint);
    else
      memcpy(imprint->region->bytes + after->range.begin, after->bytes, length(after->range));
    changes_note(changes, imprint->region, after->range);
  }
  recording->time = changes->now;
}
