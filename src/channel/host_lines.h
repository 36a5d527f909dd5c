// Addresses in host code to the user's source lines, through addr2line.
#pragma once
#include "channel/enclosure.h"
#include "channel/finding.h"

// In the running program: replaces a location's return addresses by its `host_calls`.
void host_lines_describe(Arena *arena, Location *location);

// Later, in any process: replaces those by a `source` in each finding. A location that has no line
// is dropped, and its label becomes a note.
void host_lines_resolve(Arena *arena, Finding *findings, size_t count, const Enclosure *enclosure);
