// How findings speak of a piece of work, its stream and what it touched.
#pragma once
#include "gpu/observe/check/host/touch.h"
#include "gpu/observe/check/wording.h"

// "kernel `scale`" or "`cudaMemcpyAsync`".
const char *issue_phrase(Arena *arena, const Issue *issue);
// Where and into which stream the program issued it: for a node, that is its graph's launch.
const void *issue_caller(const Issue *issue);
StreamId issue_stream(const Issue *issue);
// "the default stream" or "stream 2".
const char *stream_phrase(Arena *arena, StreamId stream);
// Adds the line of the kernel that touches this byte, if it is a kernel's touch.
void add_site_location(Arena *arena, Finding *finding, const Touch *touch, uint64_t offset);
