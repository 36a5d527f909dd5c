#include "gpu/observe/check/wording.h"

#include <inttypes.h>
#include <string.h>

const char *region_phrase(Arena *arena, const Region *region) {
  if (!region->allocated_by && region->kind != REGION_HEAP)
    return arena_format(arena, "`%s`", region->name);
  return arena_format(arena, "an allocation of %" PRIu64 " bytes", region->size);
}

const char *range_phrase(Arena *arena, ByteRange range, uint32_t element_bytes) {
  bool in_elements = element_bytes && (range.begin | range.end) % element_bytes == 0;
  const char *unit = in_elements ? "element" : "byte";
  uint64_t step = in_elements ? element_bytes : 1;
  uint64_t first = range.begin / step, last = range.end / step - 1;
  if (first == last) return arena_format(arena, "%s %" PRIu64, unit, first);
  return arena_format(arena, "%ss %" PRIu64 " to %" PRIu64, unit, first, last);
}

const char *region_release_call(const Region *region) {
  static const struct {
    const char *allocation, *release;
  } pairs[] = {{"cudaMallocArray", "cudaFreeArray"},
               {"cudaMalloc3DArray", "cudaFreeArray"},
               {"cudaMallocMipmappedArray", "cudaFreeMipmappedArray"},
               {"cudaGraphicsGLRegisterBuffer", "cudaGraphicsUnregisterResource"},
               {"cudaGraphicsGLRegisterImage", "cudaGraphicsUnregisterResource"},
               {"cudaGLRegisterBufferObject", "cudaGLUnregisterBufferObject"},
               {"curandCreateGenerator", "curandDestroyGenerator"},
               {"curandCreatePoissonDistribution", "curandDestroyDistribution"}};
  for (size_t i = 0; i < COUNT_OF(pairs); i++)
    if (strcmp(region->name, pairs[i].allocation) == 0) return pairs[i].release;
  return region->kind == REGION_PINNED ? "cudaFreeHost" : "cudaFree";
}

void add_host_location(Finding *finding, const void *host_return, const char *label) {
  if (host_return && finding->location_count < FINDING_MAX_LOCATIONS)
    finding->locations[finding->location_count++] =
        (Location){.host_return = host_return, .label = label};
}

void add_region_locations(Arena *arena, Finding *finding, const Region *region) {
  if (region->freed) add_host_location(finding, region->freed_by, "freed here");
  const char *verb = region->kind == REGION_REGISTERED ? "registered" : "allocated";
  add_host_location(finding, region->allocated_by,
                    arena_format(arena, "%" PRIu64 " bytes %s here", region->size, verb));
}

static void explain_blank(Finding *finding, const Region *region) {
  finding->only_warns = true;
  finding->notes[finding->note_count++] =
      "fresh pinned and managed memory is usually 0, as it is here; but a card promises nothing, "
      "and memory that it hands out again keeps its old values";
  finding->help = "check that the host's loop, `memset` or read fills every element; and set a "
                  "total to 0 before adding to it";
  if (!region_is_host_visible(region))
    add_host_location(finding, region->filled_by, "this copies bytes that the host never wrote");
}

void explain_unwritten(Arena *arena, Finding *finding, const Region *region, uint64_t offset,
                       uint32_t element_bytes, bool is_blank) {
  if (is_blank) explain_blank(finding, region);
  uint64_t filled = region->filled_end;
  if (!region->filled_by || offset < filled) return;
  add_host_location(finding, region->filled_by,
                    arena_format(arena, "this stops after %" PRIu64 " of the %" PRIu64 " bytes",
                                 filled, region->size));
  if (element_bytes > 1 && filled * element_bytes == region->size)
    finding->help = arena_format(arena,
                                 "that call was given the number of elements, but its size is in "
                                 "bytes: pass `%" PRIu64 " * sizeof(element)`",
                                 filled);
  else if (filled == sizeof(void *))
    finding->help = "`sizeof` a pointer is 8, whatever it points to: give that call "
                    "`count * sizeof(element)`";
  else
    finding->help = "make that call cover all that is read; its size is in bytes, "
                    "`count * sizeof(element)`";
}
