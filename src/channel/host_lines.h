// Addresses in host code to the user's source lines, through addr2line.
#pragma once
#include "channel/enclosure.h"
#include "channel/finding.h"
#include "channel/json.h"

// In the running program: gives a location the "module" and "offsets" of the instructions before
// the return addresses in `from`.
void host_lines_describe(json_t *location, const Location *from);

// Later, in any process: replaces those by "file", "line" and "column" in an array of findings. A
// location that has no line is dropped, and its label becomes a note.
void host_lines_resolve(json_t *findings, const Enclosure *enclosure);
