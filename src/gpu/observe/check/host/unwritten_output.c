// unwritten-output: the host fetches or reads bytes that nothing wrote. Padding is no alarm.
#include <inttypes.h>

#include "gpu/observe/check/host/dossier.h"
#include "gpu/observe/check/host/host_access.h"

enum { MAX_STRUCT_PADDING = 32, MAX_LONE_STRUCT_BYTES = 64, PITCH_ALIGNMENT = 512 };

typedef struct {
  ByteRange first;
  uint64_t count, bytes;
  uint64_t stride; // if single elements were written at even distances, that in elements; else 0
} Gaps;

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

// One small gap in a large copy is a missed element; many, or one in a small copy, are padding. But
// a struct with padding has more than one member, so not if they lie between single elements.
static Gaps find_gaps(const WorkRange *source, uint32_t element) {
  const Region *region = source->region;
  Gaps large = {0}, small = {0};
  bool is_comb = element;
  for (uint64_t row = 0; row < range_row_count(source); row++) {
    uint64_t begin = range_row_address(source, row) - region->address;
    ByteRange rest = {begin, begin + source->extent.row_bytes};
    for (ByteRange gap; gap = memory_first_untouched(region, rest), gap.begin < gap.end;) {
      bool is_whole_rows = source->extent.row_bytes >= region->pitch;
      if (!(is_whole_rows && is_pitch_padding(region, gap)))
        add_gap(fits_struct_padding(gap) ? &small : &large, gap);
      is_comb =
          is_comb && gap.begin - rest.begin == element && (gap.end - gap.begin) % element == 0;
      rest.begin = gap.end;
    }
  }
  if (large.count) return large;
  if (is_comb && small.count > 2) {
    small.stride = (small.first.end - small.first.begin) / element + 1;
    return small;
  }
  bool is_missed = small.count == 1 && extent_bytes(source->extent) > MAX_LONE_STRUCT_BYTES;
  return is_missed ? small : large;
}

static uint64_t divide_up(uint64_t a, uint64_t b) { return (a + b - 1) / b; }

// What was written before the gap shows how much each block wrote, but not why it stopped there:
// the guard, or a loop's bound, can look just like a short grid. So the grid is blamed alone only
// if rounding explains the gap, and otherwise only for one element from each thread or block.
static const char *cover_line(Arena *arena, const ArrayUse *writer, ByteRange gap) {
  uint64_t blocks = dim3_volume(writer->grid), threads = dim3_volume(writer->block);
  if (gap.begin <= writer->start || (gap.begin - writer->start) % blocks) return NULL;
  uint64_t block_bytes = (gap.begin - writer->start) / blocks, element = writer->stored_bytes;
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
static const char *cover_rows(Arena *arena, const ArrayUse *writer, const WorkRange *source,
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
static const char *blame_grid(Arena *arena, const ArrayUse *writer, const WorkRange *source,
                              Gaps gaps) {
  uint64_t begin = source->address - source->region->address;
  if (writer->grid.z * writer->block.z > 1) return NULL;
  if (writer->grid.y * writer->block.y > 1)
    return begin || writer->start ? NULL : cover_rows(arena, writer, source, gaps);
  bool is_tail = gaps.count == 1 && gaps.first.end == begin + extent_bytes(source->extent);
  return is_tail ? cover_line(arena, writer, gaps.first) : NULL;
}

static const char *advise(Arena *arena, const ArrayUse *writer, const WorkRange *source,
                          Gaps gaps) {
  if (!writer)
    return gaps.first.begin ? "check the size of the copy or fill that wrote the rest, and of this "
                              "one: both are in bytes"
                            : "check that this is the buffer that holds the result";
  if (gaps.stride)
    return "check the kernel's index: a thread that takes several elements must write each of them";
  const char *help = blame_grid(arena, writer, source, gaps);
  return help ? help
              : "check the kernel's grid, its indices and its guard; if it leaves these out on "
                "purpose, copy only what it writes, or clear the buffer first with cudaMemset";
}

// `fetch` is the copy, or the host's own read.
static void report(Dossier *dossier, Location fetch, const char *verb, const WorkRange *source,
                   Gaps gaps) {
  const Region *region = source->region;
  const ArrayUse *writer = dossier && dossier->writer.kernel ? &dossier->writer : NULL;
  Arena arena = {0};
  const char *range = range_phrase(&arena, gaps.first, writer ? writer->stored_bytes : 0);
  Finding finding = {.kind = FINDING_UNWRITTEN_OUTPUT,
                     .message =
                         arena_format(&arena, "the host %s %s, which no thread wrote", verb, range),
                     .help = advise(&arena, writer, source, gaps),
                     .kernel = writer ? writer->kernel->name : NULL};
  if (gaps.stride)
    add_kernel_location(
        &finding, writer->store,
        arena_format(&arena, "this writes only one element in %" PRIu64, gaps.stride));
  finding.locations[finding.location_count++] = fetch;
  if (writer)
    add_launch_location(&arena, &finding, writer);
  else if (region->filled_end == gaps.first.begin)
    add_host_location(&finding, region->filled_by, "this stops short of them");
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
  if (dossier) dossier->grid = (ShortGrid){0}; // it would tell the same
}

static void report_unset(const Region *region, Location read, ByteRange gap) {
  Arena arena = {0};
  Finding finding = {
      .kind = FINDING_UNINITIALIZED_READ,
      .message = arena_format(&arena, "the host reads %s memory where nothing has been written",
                              region->kind == REGION_MANAGED ? "managed" : "pinned"),
      .locations = {read},
      .location_count = 1};
  finding.locations[0].label =
      arena_format(&arena, "nothing has set %s", range_phrase(&arena, gap, 0));
  explain_unwritten(&arena, &finding, region, gap.begin, 0, true);
  add_region_locations(&arena, &finding, region);
  channel_finding(&finding);
  arena_free(&arena);
}

// This runs on any thread, so it makes no dossier.
void unwritten_output_check_read(HostChecks *checks, Region *region, ByteRange bytes,
                                 const HostAccess *access) {
  Dossier *dossier = side_table_get(&checks->dossiers, region);
  bool has_writer = dossier && dossier->writer.kernel;
  WorkRange all = {region->address, .extent = {region->size, 1, 1}, .region = region};
  Gaps gaps = find_gaps(&all, has_writer ? dossier->writer.stored_bytes : 0);
  // Small gaps count only where no large ones do, and then the first may come earlier.
  ByteRange rest = memory_first_untouched(region, (ByteRange){bytes.begin, region->size});
  if (!gaps.count || (fits_struct_padding(rest) && !fits_struct_padding(gaps.first)) ||
      channel_has_errors())
    return;
  if (bytes.begin >= gaps.first.end) gaps.first = rest;
  Location read = user_location(NULL, access->host_return);
  read.label = "read here";
  if (has_writer)
    report(dossier, read, "reads", &all, gaps);
  else
    report_unset(region, read, gaps.first);
}

static void note_filler(const WorkRange *to, Call call) {
  if (!to->region || range_row_count(to) > 1 || range_bytes(to).end < to->region->filled_end)
    return;
  to->region->filled_by = call.caller;
  to->region->filled_end = range_bytes(to).end;
}

// Pinned memory that no kernel was to write is copied about by tests of bandwidth.
static void end_work(void *self, const Work *work) {
  if (work->kind == WORK_COPY || work->kind == WORK_FILL)
    note_filler(work->writes.items, work->call);
  if (work->kind != WORK_COPY || !range_is_on_host(work->writes.items)) return;
  const WorkRange *source = work->reads.items;
  if (!source->region || !source->region->marks) return;
  Dossier *dossier = dossier_of(self, source->region);
  if (region_is_host_visible(source->region) && !dossier->writer.kernel) return;
  Gaps gaps = find_gaps(source, dossier ? dossier->writer.stored_bytes : 0);
  if (gaps.count && !channel_has_errors())
    report(dossier, (Location){.host_return = work->call.caller, .label = "copied here"}, "fetches",
           source, gaps);
}

const WorkObserver unwritten_output_check = {.end_work = end_work};
