#include "base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void *checked(void *memory) {
  if (memory) return memory;
  fputs("warplab: out of host memory\n", stderr);
  abort();
}

void *alloc_zeroed(size_t count, size_t size) {
  return checked(calloc(count ? count : 1, size ? size : 1));
}

void *alloc_resize(void *old, size_t count, size_t size) {
  return checked(reallocarray(old, count ? count : 1, size ? size : 1));
}

void *alloc_aligned(size_t bytes) {
  bytes = align_up(bytes ? bytes : 1, CACHE_LINE_BYTES);
  return memset(checked(aligned_alloc(CACHE_LINE_BYTES, bytes)), 0, bytes);
}

char *alloc_string(const char *text) { return checked(strdup(text)); }

size_t host_page_bytes(void) { return (size_t)getpagesize(); }
