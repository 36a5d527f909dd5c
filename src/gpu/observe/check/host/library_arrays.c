// The arrays of a library's call come in. What a kernel would be told of them goes out:
// out-of-bounds, use-after-free, misaligned, host-pointer and uninitialized-read.
#include <inttypes.h>

#include "gpu/memory/marks.h"
#include "gpu/observe/check/host/checks.h"
#include "gpu/observe/library_work.h"

static const char *verb_for(const LibraryArray *array) {
  return array->is_written ? "writes" : array->is_read ? "reads" : "reaches";
}

static const char *shape_phrase(Arena *arena, const LibraryArray *array) {
  bool by_columns = array->shape == ARRAY_BY_COLUMNS;
  const char *one = arena_format(arena, "%" PRIu64 " elements", array->length * array->lines);
  if (array->shape != ARRAY_VECTOR)
    one = arena_format(arena, "%" PRIu64 " %s of %" PRIu64 " elements that start %" PRIu64 " apart",
                       array->lines, by_columns ? "columns" : "rows", array->length,
                       array->line_stride);
  else if (array->lines > 1 && array->line_stride != array->length)
    one = arena_format(arena, "%s that lie %" PRIu64 " apart", one, array->line_stride);
  if (array->count == 1) return one;
  return arena_format(arena, "%" PRIu64 " times %s, at a stride of %" PRIu64, array->count, one,
                      array->stride);
}

static const char *overrun_help(const LibraryArray *array, uint64_t room) {
  if (array->element_bytes > 1 && array_span_bytes(array) == room * array->element_bytes)
    return "sizes of allocations are in bytes, so allocate `count * sizeof(element)`";
  if (array->help) return array->help;
  return array->shape == ARRAY_BY_COLUMNS
             ? "matrices are stored column by column, and a leading dimension is the distance from "
               "one column to the next; a matrix that C stores row by row is seen transposed, with "
               "its width as the leading dimension"
             : "compare the call's sizes and strides with what was allocated";
}

static const char *describe_overrun(Arena *arena, const LibraryArray *array, Finding *finding) {
  uint64_t room = array->region->address + array->region->size - (uintptr_t)array->pointer;
  finding->help = overrun_help(array, room);
  finding->notes[finding->note_count++] = arena_format(arena, "the arguments describe `%s` as %s",
                                                       array->name, shape_phrase(arena, array));
  return arena_format(arena, "`%s` needs %" PRIu64 " bytes, but there is room for only %" PRIu64,
                      array->name, array_span_bytes(array), room);
}

static void report_fault(Arena *arena, const Work *work, const LibraryArray *array) {
  static const struct {
    FindingKind kind;
    const char *what, *label, *help;
  } wordings[] = {
      [ARRAY_NULL] = {FINDING_OUT_OF_BOUNDS, "through a null pointer", "is null",
                      "allocate the memory first, and check that `cudaMalloc` succeeded"},
      [ARRAY_ON_HOST] = {FINDING_HOST_POINTER, "host memory", "is a pointer to host memory",
                         "the library runs on the GPU: allocate with `cudaMalloc`, copy the data "
                         "there with `cudaMemcpy`, and pass that pointer"},
      [ARRAY_FREED] = {FINDING_USE_AFTER_FREE, "memory that was already freed", "is stale",
                       "free memory only after its last use"},
      [ARRAY_STRAY] = {FINDING_OUT_OF_BOUNDS, "outside any allocation", "starts outside",
                       "adding 1 to a pointer moves it by one element, not by one byte"},
      [ARRAY_TOO_LONG] = {FINDING_OUT_OF_BOUNDS, "past the end of an allocation", NULL, NULL},
      [ARRAY_MISALIGNED] = {FINDING_MISALIGNED, "at a misaligned address",
                            "is not a multiple of its elements' size",
                            "start the array a whole number of elements into its allocation"},
      [ARRAY_ON_OTHER_CARD] = {FINDING_WRONG_CARD, "the memory of another device",
                               "was allocated while another device was current",
                               "call `cudaSetDevice` before allocating, and give each device a "
                               "handle of its own; or enable peer access"},
  };
  __typeof__(wordings[0]) wording = wordings[array->fault];
  Finding finding = {
      .kind = wording.kind,
      .message = arena_format(arena, "`%s` %s %s", work->call.name, verb_for(array), wording.what),
      .help = array->fault == ARRAY_ON_HOST && array->help ? array->help : wording.help,
      .kernel = work->call.name};
  add_host_location(&finding, work->call.caller,
                    wording.label ? arena_format(arena, "`%s` %s", array->name, wording.label)
                                  : describe_overrun(arena, array, &finding));
  if (array->region) add_region_locations(arena, &finding, array->region);
  channel_finding(&finding);
}

static void report_index(Arena *arena, const Work *work, const LibraryArray *array) {
  Finding finding = {.kind = FINDING_OUT_OF_BOUNDS,
                     .message = arena_format(arena, "`%s` follows a wrong index in `%s`",
                                             work->call.name, array->name),
                     .help = array->help,
                     .kernel = work->call.name};
  add_host_location(
      &finding, work->call.caller,
      arena_format(arena,
                   "element %" PRIu64 " is %" PRId64 ", but must be from %" PRId64 " to %" PRId64,
                   array->bad_element, array->bad_index, array->rule.lowest, array->rule.highest));
  add_region_locations(arena, &finding, array->region);
  channel_finding(&finding);
}

static void report_unwritten(Arena *arena, const Work *work, const LibraryArray *array,
                             ByteRange gap) {
  uint64_t start = (uintptr_t)array->pointer - array->region->address;
  Finding finding = {
      .kind = FINDING_UNINITIALIZED_READ,
      .message = arena_format(arena, "`%s` uses values of `%s` that were never written",
                              work->call.name, array->name),
      .help = array->is_written
                  ? "this call adds to what is there, or works in place: fill the array first, or "
                    "pass 0 for `beta` if the call has one"
                  : "copy all of the input to the device first, with a size in bytes; then check "
                    "the call's sizes and strides",
      .kernel = work->call.name,
      .notes = {arena_format(arena, "the arguments describe `%s` as %s", array->name,
                             shape_phrase(arena, array))},
      .note_count = 1};
  const char *first =
      range_phrase(arena, (ByteRange){gap.begin - start, gap.end - start}, array->element_bytes);
  add_host_location(&finding, work->call.caller,
                    arena_format(arena, "reads %s of `%s`", first, array->name));
  explain_unwritten(arena, &finding, array->region, gap.begin, array->element_bytes,
                    mark_is_blank(array->region, marks_get(array->region, gap.begin)));
  add_region_locations(arena, &finding, array->region);
  channel_finding(&finding);
}

// One call gets one finding. A wrong size shows best as an overrun, but a pointer or an index that
// was never written is the cause of whatever it leads to.
static void begin_work(void *self, const Work *work) {
  (void)self;
  if (!work->library) return;
  Arena arena = {0};
  VEC_FOR_EACH (array, &work->library->arrays) {
    bool matters = array->is_read && (array->steers || !work->failed);
    ByteRange gap = matters ? array_first_unwritten(array) : (ByteRange){0};
    if (!range_is_empty(gap))
      report_unwritten(&arena, work, array, gap);
    else if (array->fault == ARRAY_BAD_INDEX)
      report_index(&arena, work, array);
    else if (array->fault)
      report_fault(&arena, work, array);
    else
      continue;
    break;
  }
  arena_free(&arena);
}

const WorkObserver library_arrays_check = {.begin_work = begin_work};
