// Heap allocation for warplab's own bookkeeping. These never return NULL: they name the cause and
// end the process. Memory whose size the user chooses is allocated elsewhere, and can fail.
#pragma once
#include <stddef.h>

enum { CACHE_LINE_BYTES = 64 };

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

void *alloc_zeroed(size_t count, size_t size);
void *alloc_resize(void *old, size_t count, size_t size);
// Zeroed, and aligned to a cache line.
void *alloc_aligned(size_t bytes);
char *alloc_string(const char *text);

// The size of the host's pages.
size_t host_page_bytes(void);

static inline size_t align_up(size_t value, size_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}
