// The host-side checks, and the wording that they share.
#pragma once
#include "base/arena.h"
#include "observe/work.h"
#include "report/channel.h"

extern const WorkObserver api_error_check, host_buffer_check, host_fault_check, leak_check,
    stream_order_check, unwritten_output_check;

// Before a crash: reports the failed calls that are still held back.
void api_errors_flush(void);

// "`weights`" for a variable, else "a 4096-byte allocation".
const char *region_phrase(Arena *arena, const Region *region);
// "element 7" or "elements 7 to 9"; bytes if `element_bytes` is 0 or does not divide the range.
const char *range_phrase(Arena *arena, ByteRange range, uint32_t element_bytes);

void add_host_location(Finding *finding, const void *host_return, const char *label);
// The lines that allocated the region and, if they did, freed it.
void add_region_locations(Arena *arena, Finding *finding, const Region *region);

// Where this thread is in the user's own code. In a signal handler, `interrupted_at` is the
// address that it will return to, and `host_return` what stands for it; both are NULL elsewhere.
Location user_location(const void *interrupted_at, const void *host_return);

// Each region that a pointer among the launch's arguments leads to, if the kernel may write to it.
void for_each_output(const Launch *launch, void (*visit)(Region *region, const void *context),
                     const void *context);
