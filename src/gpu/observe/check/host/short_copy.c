// short-copy: a copy or fill was given the number of an array's elements, the size of half as wide
// a type, or `sizeof` its pointer. For the first two, all must fit: kernels use elements of just
// that size, the other buffer is as large as the array, and no other transfer sees to the rest.
#include <inttypes.h>

#include "gpu/memory/marks.h"
#include "gpu/observe/check/host/dossier.h"
#include "gpu/observe/check/host/host_access.h"

// Up to so many bytes may be a result or two at the start of a small array.
enum { LARGEST_ELEMENT_BYTES = 63, FEW_BYTES = 16 };

static uint64_t room_at(const WorkRange *range) {
  const Region *region = range->region;
  return region ? region->address + region->size - range->address
                : host_buffer_room(range->address);
}

// The size of element for which the transfer would be a mistake, or 0.
static uint64_t suspect_element(const WorkRange *range, const WorkRange *other) {
  uint64_t size = range->region->size, bytes = range->extent.row_bytes, element = size / bytes;
  CallFacts facts = notes_on_call().facts;
  if (range->address != range->region->address || range_row_count(range) > 1 || size % bytes ||
      !(facts & SIZE_IS_OF_WORDS ? element == 2 : facts & SIZE_MAY_BE_COUNT) || element < 2 ||
      element > LARGEST_ELEMENT_BYTES)
    return 0;
  if (facts & SIZE_IS_OF_WORDS) element = sizeof(double);
  uint64_t room = other ? room_at(other) : 0;
  bool may_be_results = bytes % element == 0 && bytes <= (room ? element : FEW_BYTES);
  return may_be_results || (room && room != size) ? 0 : element;
}

// A loop over sizes or chunks comes by the same line with others.
static void note_transfer(HostChecks *checks, const WorkRange *range, const WorkRange *other,
                          bool is_in, Call call) {
  Dossier *dossier = extent_bytes(range->extent) ? dossier_of(checks, range->region) : NULL;
  if (!dossier) return;
  ShortTransfer *last = is_in ? &dossier->in : &dossier->out;
  uint64_t end = range_bytes(range).end;
  uint64_t element = last->is_cleared ? 0 : suspect_element(range, other);
  bool varies = last->call.caller == call.caller && last->bytes != end;
  bool completes = (last->element || !is_in) && !element &&
                   end > (last->element ? last->bytes : dossier->region->size / 2);
  last->is_cleared |= varies || completes;
  if (element || !last->element) *last = (ShortTransfer){call, end, element, last->is_cleared};
}

// A pointer's own value is copied to or from just so many bytes.
static void check_handle(const WorkRange *array, Call call) {
  uint64_t bytes = array->extent.row_bytes;
  if (!(notes_on_call().facts & SIZE_IS_OF_HANDLE) || !array->region || room_at(array) <= bytes ||
      channel_has_errors())
    return;
  Arena arena = {0};
  const char *handle = bytes == sizeof(void *) ? "pointer" : "vector";
  Finding finding = {
      .kind = FINDING_SHORT_COPY,
      .message = arena_format(&arena,
                              "`%s` is given the size of a %s, and not that of its %" PRIu64
                              " bytes of elements",
                              call.name, handle, room_at(array)),
      .help = arena_format(&arena,
                           "`sizeof` a %s is %" PRIu64 ", however many elements it has: pass "
                           "`count * sizeof(element)`",
                           handle, bytes)};
  add_host_location(&finding, call.caller,
                    arena_format(&arena, "this covers only %" PRIu64 " bytes", bytes));
  add_region_locations(&arena, &finding, array->region);
  channel_finding(&finding);
  arena_free(&arena);
}

static void vet_copy(void *self, WorkRange *to, WorkRange *from, Call call) {
  check_handle(range_is_on_host(to) && from->region ? from : to, call);
  note_transfer(self, from, to, false, call);
  if (range_is_on_host(from)) note_transfer(self, to, from, true, call);
}

static void fill_asked(void *self, const WorkRange *to, int value, Call call) {
  (void)value;
  check_handle(to, call);
  note_transfer(self, to, NULL, true, call);
}

static void report(const Dossier *dossier, const ShortTransfer *transfer) {
  const Region *region = dossier->region;
  uint64_t element = transfer->element, sizes = dossier->element_sizes;
  if (!element || transfer->is_cleared || !(sizes >> element & 1)) return;
  // The array may be larger than it needs to be. If its unwritten rest is read, that is an error.
  if (!marks_all_written(region, transfer->bytes, region->size - transfer->bytes)) return;
  // Two floats may be loaded as one.
  if (transfer->bytes * element != region->size && sizes != UINT64_C(1) << element) return;
  Arena arena = {0};
  Finding finding = {
      .kind = FINDING_SHORT_COPY,
      .message =
          arena_format(&arena, "`%s` covers %" PRIu64 " bytes of an array of %" PRIu64 " elements",
                       transfer->call.name, transfer->bytes, region->size / element),
      .help = arena_format(&arena,
                           "sizes are in bytes: pass `count * sizeof(element)`, which is %" PRIu64,
                           region->size),
      .notes = {arena_format(&arena, "kernels use elements of %" PRIu64 " bytes there", element)},
      .note_count = 1};
  add_host_location(&finding, transfer->call.caller,
                    arena_format(&arena, "this leaves out %s",
                                 range_phrase(&arena, (ByteRange){transfer->bytes, region->size},
                                              (uint32_t)element)));
  add_region_locations(&arena, &finding, region);
  channel_finding(&finding);
  arena_free(&arena);
}

void short_copy_close(const Dossier *dossier) {
  report(dossier, &dossier->in);
  report(dossier, &dossier->out);
}

const WorkObserver short_copy_check = {.vet_copy = vet_copy, .fill_asked = fill_asked};
