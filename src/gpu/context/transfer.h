// Copies and fills of any shape, as work in a stream. The caller has checked that each range lies
// within its region.
#pragma once
#include "gpu/context/stream.h"

// What a fill repeats.
typedef struct {
  uint32_t value;
  unsigned bytes; // 1, 2 or 4
} FillPattern;

// The ranges have the same extent.
void stream_copy(Stream *stream, const WorkRange *to, const WorkRange *from);
// The range has a region.
void stream_fill(Stream *stream, const WorkRange *to, FillPattern pattern);
