#include "gpu/observe/check/kernel/words.h"

#include <inttypes.h>
#include <string.h>

#include "gpu/observe/check/kernel/source.h"
#include "gpu/observe/check/wording.h"

static int compare_files(SourceLoc a, SourceLoc b) {
  return a.file == b.file ? 0 : strcmp(a.file ? a.file : "", b.file ? b.file : "");
}

bool is_same_line(SourceLoc a, SourceLoc b) { return a.line == b.line && !compare_files(a, b); }

int compare_places(SourceLoc a, SourceLoc b) {
  int files = compare_files(a, b);
  if (files) return files;
  if (a.line != b.line) return a.line < b.line ? -1 : 1;
  return (a.column > b.column) - (a.column < b.column);
}

const char *say_index(Inspection *inspection, Dim3 index, Dim3 size) {
  if (size.z > 1) return SAY(inspection, "(%u,%u,%u)", index.x, index.y, index.z);
  return size.y > 1 ? SAY(inspection, "(%u,%u)", index.x, index.y) : SAY(inspection, "%u", index.x);
}

const char *say_thread_at(Inspection *inspection, Dim3 thread, Dim3 block_size, Dim3 block,
                          Dim3 grid_size) {
  const char *index = say_index(inspection, thread, block_size);
  if (dim3_volume(grid_size) == 1) return SAY(inspection, "thread %s", index);
  return SAY(inspection, "thread %s of block %s", index, say_index(inspection, block, grid_size));
}

const char *say_thread(Inspection *inspection, const Actor *actor) {
  Dim3 grid = inspection->launch->grid, block = inspection->launch->block;
  uint32_t linear = actor->warp * WARP_SIZE + first_lane(actor->lanes);
  return say_thread_at(inspection, dim3_unflatten(block, linear), block,
                       dim3_unflatten(grid, actor->block), grid);
}

const char *say_ranges(Inspection *inspection, const LaneMask *masks, size_t count) {
  enum { MOST_RANGES = 4 };
  const char *said = "";
  unsigned ranges = 0, total = (unsigned)count * WARP_SIZE;
  for (unsigned first = 0, end; first < total; first = end + 1) {
    for (end = first; end < total && has_lane(masks[end / WARP_SIZE], end % WARP_SIZE);) end++;
    if (end == first) continue;
    if (++ranges > MOST_RANGES) return SAY(inspection, "%s, ...", said);
    said = SAY(inspection, "%s%s%u", said, *said ? ", " : "", first);
    if (end > first + 1) said = SAY(inspection, "%s-%u", said, end - 1);
  }
  return said;
}

const char *say_mask(Inspection *inspection, LaneMask mask) {
  return SAY(inspection, "0x%0*" PRIx64, WARP_SIZE / 4, mask);
}

const char *say_verb(const Site *site) {
  return site->access == ACCESS_STORE    ? "writes"
         : site->access == ACCESS_ATOMIC ? "updates"
                                         : "reads";
}

const char *say_region(Inspection *inspection, const Region *region, SourceLoc accessed_at) {
  bool is_nameless = region->allocated_by || region->kind == REGION_HEAP || region->is_dynamic;
  const char *name = is_nameless ? source_access_at(inspection, accessed_at).name : NULL;
  if (name) return SAY(inspection, "`%s`", name);
  if (region->kind == REGION_LOCAL) return "the thread's local arrays";
  if (region->kind == REGION_PARAMETERS) return "the kernel's arguments";
  if (region->kind == REGION_HEAP)
    return SAY(inspection, "a piece of %" PRIu64 " bytes from malloc", region->size);
  if (region->is_dynamic) return "the dynamic shared memory";
  return region_phrase(&inspection->arena, region);
}

uint32_t indexed_bytes(Inspection *inspection, SourceLoc where, uint32_t accessed_bytes,
                       uint32_t index_scale) {
  if (!source_access_at(inspection, where).has_member) return accessed_bytes;
  return index_scale > 1 && index_scale >= accessed_bytes ? index_scale : 0;
}

const char *say_element(Inspection *inspection, const Region *region, int64_t offset,
                        uint32_t element_bytes) {
  int64_t pitch = (int64_t)region->pitch, size = element_bytes;
  if (!size) return SAY(inspection, "byte offset %" PRId64, offset);
  if (offset < 0) offset -= size - 1; // to round down
  if (pitch && offset >= 0)
    return SAY(inspection, "row %" PRId64 ", column %" PRId64, offset / pitch,
               offset % pitch / size);
  return SAY(inspection, "element %" PRId64, offset / size);
}

Finding start_finding(const Inspection *inspection, FindingKind kind, uint64_t count) {
  return (Finding){.kind = kind, .kernel = inspection->kernel->name, .count = count};
}

void add_location(Finding *finding, SourceLoc where, const char *label) {
  if (finding->location_count < FINDING_MAX_LOCATIONS)
    finding->locations[finding->location_count++] = (Location){.source = where, .label = label};
}

bool has_line(const Finding *finding, SourceLoc where) {
  for (size_t k = 0; k < finding->location_count; k++)
    if (is_same_line(finding->locations[k].source, where)) return true;
  return false;
}

void add_note(Finding *finding, const char *note) {
  if (finding->note_count < FINDING_MAX_NOTES) finding->notes[finding->note_count++] = note;
}

size_t argument_between(const Launch *launch, uint64_t low, uint64_t high) {
  const KernelInfo *info = kernel_info(launch->kernel);
  size_t number = 0;
  for (size_t i = 0; i < info->parameter_count; i++) {
    const KernelParameter *parameter = &info->parameters[i];
    for (uint32_t at = 0; at + sizeof(uint64_t) <= parameter->bytes; at += sizeof(uint64_t)) {
      uint64_t value;
      memcpy(&value, (const char *)launch->parameters + parameter->offset + at, sizeof value);
      if (value < low || value > high) continue;
      low = value + 1;
      number = i + 1;
    }
  }
  return number;
}

void add_region(Inspection *inspection, Finding *finding, const Region *region) {
  if (region->kind == REGION_HEAP) {
    if (region->freed && region->freed_at.file)
      add_location(finding, region->freed_at, "freed here");
    add_location(finding, region->allocated_at, "allocated here");
  }
  add_region_locations(&inspection->arena, finding, region);
  size_t argument =
      argument_between(inspection->launch, region->address, region->address + region->size - 1);
  if (argument && region->allocated_by)
    add_note(finding, SAY(inspection, "`%s` got this memory as its argument %zu",
                          inspection->kernel->name, argument));
}

void add_launch(Inspection *inspection, Finding *finding, const char *label) {
  add_host_location(finding, inspection->launched_by, label);
}

size_t *group_related(Inspection *inspection, size_t count,
                      bool (*related)(const Inspection *inspection, size_t a, size_t b)) {
  size_t *groups = ARENA_NEW(&inspection->arena, size_t, count);
  for (size_t b = 0; b < count; b++) {
    groups[b] = b;
    for (size_t a = 0; a < b; a++) {
      if (groups[a] == groups[b] || !related(inspection, a, b)) continue;
      size_t kept = groups[a] < groups[b] ? groups[a] : groups[b];
      size_t merged = groups[a] + groups[b] - kept;
      for (size_t i = 0; i <= b; i++)
        if (groups[i] == merged) groups[i] = kept;
    }
  }
  return groups;
}
