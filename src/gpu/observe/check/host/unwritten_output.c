// unwritten-output: a copy to the host fetches bytes that nothing wrote. Padding is no alarm.
#include <inttypes.h>
#include <stdio.h>

#include "base/map.h"
#include "gpu/observe/check/host/checks.h"

enum { MAX_STRUCT_PADDING = 32, MAX_LONE_STRUCT_BYTES = 64, PITCH_ALIGNMENT = 512 };

// The last launch that may have written to a region.
typedef struct {
  uint64_t region_id, start; // its argument pointed to that byte
  char kernel[128];
  const void *caller;
  Dim3 grid, block;
  uint32_t element_bytes; // of its stores, or 0 if they differ
} Writer;

typedef struct {
  ByteRange first;
  uint64_t count, bytes;
} Gaps;

typedef struct {
  HostChecks *checks;
  const Work *work;
} EndedKernel;

// Stores to the thread's own stack or to shared memory may confuse this; then there are only bytes.
static uint32_t stored_element_bytes(const KernelInfo *info) {
  uint32_t bytes = 0;
  for (const Site *site = info->sites; site < info->sites + info->site_count; site++) {
    if (site->access != ACCESS_STORE) continue;
    if (bytes && bytes != site->element_bytes) return 0;
    bytes = site->element_bytes;
  }
  return bytes;
}

static void note_writer(Region *region, uint64_t start, void *context) {
  HostChecks *checks = ((const EndedKernel *)context)->checks;
  const Work *work = ((const EndedKernel *)context)->work;
  if (region->written_prefix >= region->size) return;
  const KernelInfo *info = kernel_info(work->launch->kernel);
  Writer **writer = (Writer **)map_slot(&checks->writers, &region, sizeof(Region *));
  if (!*writer) *writer = ARENA_NEW(&checks->writers_arena, Writer, 1);
  **writer = (Writer){.region_id = region->id,
                      .start = start,
                      .caller = work->call.caller,
                      .grid = work->launch->grid,
                      .block = work->launch->block,
                      .element_bytes = stored_element_bytes(info)};
  snprintf((*writer)->kernel, sizeof(*writer)->kernel, "%s", info->name);
}

// Padding follows a member, and ends at a multiple of an alignment that is larger than itself.
static bool fits_struct_padding(ByteRange gap) {
  uint64_t bytes = gap.end - gap.begin, alignment = gap.end & -gap.end;
  return gap.begin > 0 && bytes < MAX_STRUCT_PADDING && bytes < alignment;
}

static bool is_pitch_padding(const Region *region, ByteRange gap) {
  uint64_t bytes = gap.end - gap.begin;
  return region->pitch && gap.end % region->pitch == 0 && bytes < PITCH_ALIGNMENT;
}

static void add_gap(Gaps *gaps, ByteRange gap) {
  if (gaps->count == 0) gaps->first = gap;
  gaps->count++;
  gaps->bytes += gap.end - gap.begin;
}

// One small gap in a large copy is a missed element; many, or one in a small copy, are padding.
static Gaps find_gaps(const WorkRange *source) {
  const Region *region = source->region;
  Gaps large = {0}, small = {0};
  for (uint64_t row = 0; row < range_row_count(source); row++) {
    uint64_t begin = range_row_address(source, row) - region->address;
    ByteRange rest = {begin, begin + source->extent.row_bytes};
    for (ByteRange gap; gap = memory_first_untouched(region, rest), gap.begin < gap.end;) {
      bool is_whole_rows = source->extent.row_bytes >= region->pitch;
      if (!(is_whole_rows && is_pitch_padding(region, gap)))
        add_gap(fits_struct_padding(gap) ? &small : &large, gap);
      rest.begin = gap.end;
    }
  }
  if (large.count) return large;
  bool is_missed = small.count == 1 && extent_bytes(source->extent) > MAX_LONE_STRUCT_BYTES;
  return is_missed ? small : large;
}

static uint64_t divide_up(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

// What was written before the gap shows how much each block wrote, but not why it stopped there:
// the guard, or a loop's bound, can look just like a short grid. So the grid is blamed alone only
// if rounding explains the gap, and otherwise only for one element from each thread or block.
static const char *cover_line(Arena *arena, const Writer *writer, ByteRange gap) {
  uint64_t blocks = dim3_volume(writer->grid), threads = dim3_volume(writer->block);
  if (gap.begin <= writer->start || (gap.begin - writer->start) % blocks) return NULL;
  uint64_t block_bytes = (gap.begin - writer->start) / blocks, element = writer->element_bytes;
  uint64_t needed = divide_up(gap.end - writer->start, block_bytes);
  const char *launch =
      arena_format(arena, "launch %" PRIu64 " blocks of %" PRIu64 " threads, not %" PRIu64, needed,
                   threads, blocks);
  bool is_per_thread = block_bytes % threads == 0 && block_bytes >= threads * element;
  if (is_per_thread && gap.end - gap.begin < block_bytes)
    return arena_format(arena, "%s: round the grid up%s", launch,
                        block_bytes == threads * element ? " with `(n + threads - 1) / threads`"
                                                         : "");
  if (block_bytes != element && block_bytes != threads * element) return NULL;
  return arena_format(
      arena,
      "the kernel wrote one element for each %s: if that is all of its result, copy "
      "only that; otherwise %s",
      block_bytes == element ? "block" : "thread", launch);
}

// Only rounding, for rows whose length shows in the distance between gaps or in the copy's shape.
static const char *cover_rows(Arena *arena, const Writer *writer, const WorkRange *source,
                              Gaps gaps) {
  uint64_t across = (uint64_t)writer->grid.x * writer->block.x;
  uint64_t down = (uint64_t)writer->grid.y * writer->block.y;
  bool has_rows = source->extent.rows > 1;
  bool is_narrow = has_rows ? gaps.first.begin < source->extent.row_bytes : gaps.count > 1;
  uint64_t row_bytes = has_rows    ? source->extent.row_bytes
                       : is_narrow ? gaps.first.end
                                   : gaps.first.begin / down;
  if (!row_bytes || !gaps.first.begin || (is_narrow && gaps.first.begin % across)) return NULL;
  if (extent_bytes(source->extent) % row_bytes) return NULL;
  uint64_t columns = is_narrow ? divide_up(row_bytes, gaps.first.begin / across) : across;
  uint64_t rows = extent_bytes(source->extent) / row_bytes;
  uint64_t x = divide_up(columns, writer->block.x), y = divide_up(rows, writer->block.y);
  bool was_rounded = x - writer->grid.x <= 1 && y - writer->grid.y <= 1;
  if (!was_rounded || (x == writer->grid.x && y == writer->grid.y)) return NULL;
  return arena_format(arena,
                      "launch a grid of (%" PRIu64 ",%" PRIu64 "), not (%u,%u): round each side up",
                      x, y, writer->grid.x, writer->grid.y);
}

// NULL unless the gaps fit a grid that is too small.
static const char *blame_grid(Arena *arena, const Writer *writer, const WorkRange *source,
                              Gaps gaps) {
  uint64_t begin = source->address - source->region->address;
  if (writer->grid.z * writer->block.z > 1) return NULL;
  if (writer->grid.y * writer->block.y > 1)
    return begin || writer->start ? NULL : cover_rows(arena, writer, source, gaps);
  bool is_tail = gaps.count == 1 && gaps.first.end == begin + extent_bytes(source->extent);
  return is_tail ? cover_line(arena, writer, gaps.first) : NULL;
}

static const char *advise(Arena *arena, const Writer *writer, const WorkRange *source, Gaps gaps) {
  if (!writer)
    return gaps.first.begin ? "check the size of the copy or fill that wrote the rest, and of this "
                              "one: both are in bytes"
                            : "check that this is the buffer that holds the result";
  const char *help = blame_grid(arena, writer, source, gaps);
  return help ? help
              : "check the kernel's grid, its indices and its guard; if it leaves these out on "
                "purpose, copy only what it writes, or clear the buffer first with cudaMemset";
}

static void report(HostChecks *checks, Call call, const WorkRange *source, Gaps gaps) {
  const Region *region = source->region;
  const Writer *writer = map_get(&checks->writers, &region, sizeof(Region *));
  if (writer && writer->region_id != region->id) writer = NULL;
  Arena arena = {0};
  const char *range = range_phrase(&arena, gaps.first, writer ? writer->element_bytes : 0);
  Finding finding = {.kind = FINDING_UNWRITTEN_OUTPUT,
                     .message =
                         arena_format(&arena, "the host fetches %s, which no thread wrote", range),
                     .help = advise(&arena, writer, source, gaps),
                     .kernel = writer ? writer->kernel : NULL};
  add_host_location(&finding, call.caller, "copied here");
  if (writer)
    add_host_location(&finding, writer->caller,
                      arena_format(&arena, "%" PRIu64 " threads were launched here",
                                   dim3_volume(writer->grid) * dim3_volume(writer->block)));
  add_region_locations(&arena, &finding, region);
  if (region->pitch)
    finding.notes[finding.note_count++] =
        arena_format(&arena, "that is in row %" PRIu64, gaps.first.begin / region->pitch);
  if (gaps.count > 1)
    finding.notes[finding.note_count++] =
        arena_format(&arena, "this is the first of %" PRIu64 " gaps, of %" PRIu64 " bytes in all",
                     gaps.count, gaps.bytes);
  channel_finding(&finding);
  arena_free(&arena);
}

static void note_filler(const Work *work) {
  const WorkRange *to = work->writes.items;
  if (!to->region || range_row_count(to) > 1) return;
  uint64_t end = to->address - to->region->address + to->extent.row_bytes;
  if (end < to->region->filled_end) return;
  to->region->filled_by = work->call.caller;
  to->region->filled_end = end;
}

static void end_work(void *self, const Work *work) {
  if (work->kind == WORK_COPY || work->kind == WORK_FILL) note_filler(work);
  if (work->kind == WORK_KERNEL)
    for_each_output(work->launch, note_writer, &(EndedKernel){self, work});
  if (work->kind != WORK_COPY || !range_is_on_host(work->writes.items)) return;
  const WorkRange *source = work->reads.items;
  if (!source->region || !source->region->marks) return;
  Gaps gaps = find_gaps(source);
  if (gaps.count && !channel_has_errors()) report(self, work->call, source, gaps);
}

const WorkObserver unwritten_output_check = {.end_work = end_work};
