#include "gpu/memory/backing.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/alloc.h"

enum { MAPPED_FROM_BYTES = 256 << 10, HUGE_PAGES_FROM_BYTES = 4 << 20 };

uint8_t *backing_get(uint64_t size) {
  if (size < MAPPED_FROM_BYTES) return calloc(size + 1, 1);
  void *bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (bytes == MAP_FAILED) return NULL;
  if (size >= HUGE_PAGES_FROM_BYTES) madvise(bytes, size, MADV_HUGEPAGE);
  return bytes;
}

void backing_put(uint8_t *bytes, uint64_t size) {
  if (size < MAPPED_FROM_BYTES)
    free(bytes);
  else if (bytes)
    munmap(bytes, size);
}

// mincore takes whole pages, so the two ends are left out.
uint64_t backing_untouched_bytes(const uint8_t *bytes, uint64_t size) {
  unsigned char is_resident[4096];
  uint64_t page = host_page_bytes(), untouched = 0, end = (uintptr_t)bytes + size;
  for (uint64_t at = align_up((uintptr_t)bytes, page), pages; at + page <= end;
       at += pages * page) {
    pages = (end - at) / page < sizeof is_resident ? (end - at) / page : sizeof is_resident;
    if (mincore((void *)(uintptr_t)at, pages * page, is_resident) != 0) return size;
    for (uint64_t i = 0; i < pages; i++) untouched += is_resident[i] & 1 ? 0 : page;
  }
  return untouched;
}
