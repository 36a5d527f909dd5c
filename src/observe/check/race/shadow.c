#include "observe/check/race/shadow.h"

#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

enum { PAGE_LINES = 1024 };

// A page is its lines, then their values, which stay untouched where nothing is stored.
typedef struct {
  size_t page_count, page_lines;
  Line *_Atomic pages[];
} Shadow;

static void free_shadow(void *memory) {
  Shadow *shadow = memory;
  for (size_t i = 0; i < shadow->page_count; i++) {
    Line *page = shadow->pages[i];
    for (size_t k = 0; page && k < shadow->page_lines; k++)
      if (page[k].capacity) free(page[k].many);
    free(page);
  }
  free(shadow);
}

static Shadow *add_shadow(Region *region) {
  // A piece of the heap may come back up to twice as large.
  uint64_t size = region->kind == REGION_HEAP ? 2 * region->size : region->size;
  size_t lines = shadow_position(region, size) / LINE_BYTES + 1, pages = lines / PAGE_LINES + 1;
  Shadow *shadow = alloc_zeroed(1, sizeof *shadow + pages * sizeof *shadow->pages);
  shadow->page_count = pages;
  shadow->page_lines = lines < PAGE_LINES ? lines : PAGE_LINES;
  void *other = NULL;
  if (atomic_compare_exchange_strong(&region->shadow, &other, shadow)) {
    region->free_shadow = free_shadow;
    return shadow;
  }
  free(shadow);
  return other;
}

static Line *add_page(Shadow *shadow, size_t number) {
  Line *page = alloc_zeroed(shadow->page_lines, sizeof(Line) + LINE_BYTES), *other = NULL;
  if (atomic_compare_exchange_strong(&shadow->pages[number], &other, page)) return page;
  free(page);
  return other;
}

Line *shadow_line(Region *region, uint64_t number, uint8_t **values) {
  Shadow *shadow = region->shadow;
  if (!shadow) shadow = add_shadow(region);
  Line *page = shadow->pages[number / PAGE_LINES];
  if (!page) page = add_page(shadow, number / PAGE_LINES);
  *values = (uint8_t *)(page + shadow->page_lines) + number % PAGE_LINES * LINE_BYTES;
  return page + number % PAGE_LINES;
}

void line_add(Line *line, const Stripe *stripe) {
  if (!line->capacity && line->count == INLINE_STRIPES) {
    Stripe *many = alloc_resize(NULL, 4 * INLINE_STRIPES, sizeof *many);
    line->many = memcpy(many, line->few, sizeof line->few);
    line->capacity = 4 * INLINE_STRIPES;
  } else if (line->capacity && line->count == line->capacity) {
    line->capacity *= 2;
    line->many = alloc_resize(line->many, line->capacity, sizeof(Stripe));
  }
  line_stripes(line)[line->count++] = *stripe;
}
