#include "gpu/context/transfer.h"

static void copy_row(Region *target, uint64_t to, const Region *source, uint64_t from,
                     uint64_t bytes) {
  if (target && source)
    memory_copy(target, to - target->address, source, from - source->address, bytes);
  else if (target)
    memory_write(target, to - target->address, (const void *)(uintptr_t)from, bytes);
  else if (source)
    memory_read((void *)(uintptr_t)to, source, from - source->address, bytes);
  else
    memmove((void *)(uintptr_t)to, (const void *)(uintptr_t)from, bytes);
}

// Begins the work, and says whether it was issued.
static bool begin(Stream *stream, Work *work, FillPattern pattern) {
  Repeats *repeats = stream->context->platform->repeats;
  if (!stream_begin_work(stream, work)) return false;
  if (repeats)
    transfers_begin(&repeats->transfers, work, (uint64_t)pattern.bytes << 32 | pattern.value);
  return true;
}

void stream_copy(Stream *stream, const WorkRange *asked_to, const WorkRange *asked_from) {
  Platform *platform = stream->context->platform;
  WorkRange ends[] = {*asked_to, *asked_from}, *to = ends, *from = ends + 1;
  NOTIFY(platform, vet_copy, to, from, platform->call);
  Work work = {WORK_COPY, .reads = {from, 1}, .writes = {to, 1}};
  if (!begin(stream, &work, (FillPattern){0})) return;
  for (uint64_t row = 0; !work.is_replayed && row < range_row_count(to); row++)
    copy_row(to->region, range_row_address(to, row), from->region, range_row_address(from, row),
             to->extent.row_bytes);
  stream_end_work(stream, &work);
}

static void fill_row(Region *region, uint64_t offset, uint64_t bytes, FillPattern pattern) {
  if (pattern.bytes == 1) {
    memory_fill(region, offset, (uint8_t)pattern.value, bytes);
    return;
  }
  uint8_t chunk[1024];
  for (size_t i = 0; i < sizeof chunk; i++)
    chunk[i] = (uint8_t)(pattern.value >> i % pattern.bytes * 8);
  for (uint64_t done = 0; done < bytes; done += sizeof chunk)
    memory_write(region, offset + done, chunk,
                 bytes - done < sizeof chunk ? bytes - done : sizeof chunk);
}

void stream_fill(Stream *stream, const WorkRange *to, FillPattern pattern) {
  Work work = {WORK_FILL, .writes = {to, 1}};
  if (!begin(stream, &work, pattern)) return;
  for (uint64_t row = 0; !work.is_replayed && row < range_row_count(to); row++)
    fill_row(to->region, range_row_address(to, row) - to->region->address, to->extent.row_bytes,
             pattern);
  stream_end_work(stream, &work);
}
