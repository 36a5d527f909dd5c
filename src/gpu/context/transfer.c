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

typedef struct {
  WorkRange to, from;
  void *staged; // a copy of a pageable source, or NULL
} CopyJob;

// Only a race with a free in another stream takes a queued transfer's memory away.
static bool is_gone(const WorkRange *range) { return range->region && range->region->freed; }

static void copy(Stream *stream, const WorkRange *to, const WorkRange *from) {
  if (is_gone(to) || is_gone(from)) return;
  Work work = {WORK_COPY, .reads = {from, 1}, .writes = {to, 1}};
  if (!begin(stream, &work, (FillPattern){0})) return;
  for (uint64_t row = 0; !work.is_replayed && row < range_row_count(to); row++)
    copy_row(to->region, range_row_address(to, row), from->region, range_row_address(from, row),
             to->extent.row_bytes);
  stream_end_work(stream, &work);
}

static void run_copy(Stream *stream, void *data) {
  CopyJob *job = data;
  copy(stream, &job->to, &job->from);
  free(job->staged);
}

// The program may reuse pageable memory as soon as the call returns. A graph reads it when it runs.
static void stage(CopyJob *job) {
  WorkRange *from = &job->from;
  Extent extent = from->extent;
  uint8_t *staged = job->staged = alloc_zeroed(extent_bytes(extent), 1);
  for (uint64_t row = 0; row < range_row_count(from); row++)
    copy_row(NULL, (uintptr_t)staged + row * extent.row_bytes, NULL, range_row_address(from, row),
             extent.row_bytes);
  *from = (WorkRange){(uintptr_t)staged, extent.row_bytes, extent.row_bytes * extent.rows, extent,
                      NULL};
}

void stream_copy(Stream *stream, const WorkRange *to, const WorkRange *from) {
  Platform *platform = stream->context->platform;
  CopyJob job = {*to, *from, NULL};
  NOTIFY(platform, vet_copy, &job.to, &job.from, platform->call);
  bool blocks = range_is_on_host(to) && range_is_on_host(from);
  if (!from->region && !blocks && !platform->graph.serial && stream_is_held(stream)) stage(&job);
  stream_issue(stream, run_copy, &job, sizeof job);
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

typedef struct {
  WorkRange to;
  FillPattern pattern;
} FillJob;

static void run_fill(Stream *stream, void *data) {
  const WorkRange *to = &((FillJob *)data)->to;
  FillPattern pattern = ((FillJob *)data)->pattern;
  Work work = {WORK_FILL, .writes = {to, 1}};
  if (is_gone(to) || !begin(stream, &work, pattern)) return;
  for (uint64_t row = 0; !work.is_replayed && row < range_row_count(to); row++)
    fill_row(to->region, range_row_address(to, row) - to->region->address, to->extent.row_bytes,
             pattern);
  stream_end_work(stream, &work);
}

void stream_fill(Stream *stream, const WorkRange *to, FillPattern pattern) {
  stream_issue(stream, run_fill, &(FillJob){*to, pattern}, sizeof(FillJob));
}
