// How all checks speak of memory, and of lines in host code.
#pragma once
#include "base/arena.h"
#include "channel/finding.h"
#include "gpu/memory/memory.h"

// "`weights`" for a variable, else "a 4096-byte allocation".
const char *region_phrase(Arena *arena, const Region *region);
// "element 7" or "elements 7 to 9"; bytes if `element_bytes` is 0 or does not divide the range.
const char *range_phrase(Arena *arena, ByteRange range, uint32_t element_bytes);

// The call that frees it.
const char *region_release_call(const Region *region);

void add_host_location(Finding *finding, const void *host_return, const char *label);
// The lines that allocated the region and, if they did, freed it.
void add_region_locations(Arena *arena, Finding *finding, const Region *region);
// Fits a finding about a read of the unwritten byte at `offset` to the copy or fill that stopped
// short of it, or to its being blank (memory/marks.h), which makes it a warning.
void explain_unwritten(Arena *arena, Finding *finding, const Region *region, uint64_t offset,
                       uint32_t element_bytes, bool is_blank);
