#include "gpu/observe/check/race/shadow.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/memory/room.h"
#include "gpu/observe/check/race/crowds.h"

// What is being asked for still comes out of the reserve.
void shadows_note_growth(Shadows *all, size_t bytes) {
  if (!room_to_grow(all->memory, bytes)) all->lacks_room = true;
}

static void free_shadow(void *memory) {
  Shadow *shadow = memory;
  for (size_t i = 0; i < shadow->page_count; i++) {
    Line *page = shadow->pages[i];
    for (size_t k = 0; page && k < shadow->page_lines; k++) {
      line_release(&page[k]);
      if (page[k].crowds) crowds_release(&page[k]);
    }
    free(page);
  }
  free(shadow);
}

SideTable shadow_table(void) { return (SideTable){.free_entry = free_shadow}; }

static Shadow *add_shadow(SideTable *table, const Region *region) {
  // A piece of the heap may come back up to twice as large.
  uint64_t size = region->kind == REGION_HEAP ? 2 * region->size : region->size;
  size_t lines = shadow_position(region, size) / LINE_BYTES + 1, pages = lines / PAGE_LINES + 1;
  Shadow *shadow = alloc_zeroed(1, sizeof *shadow + pages * sizeof *shadow->pages);
  shadow->page_count = pages;
  shadow->page_lines = lines < PAGE_LINES ? lines : PAGE_LINES;
  return side_table_offer(table, region, shadow);
}

static Line *add_page(Shadows *all, Shadow *shadow, size_t number) {
  shadows_note_growth(all, shadow->page_lines * sizeof(Line));
  Line *page = alloc_zeroed(shadow->page_lines, sizeof(Line)), *other = NULL;
  if (atomic_compare_exchange_strong(&shadow->pages[number], &other, page)) return page;
  free(page);
  return other;
}

Line *shadow_add_line(Shadows *all, SideTable *table, const Region *region, uint64_t number) {
  Shadow *shadow = side_table_get(table, region);
  if (!shadow) shadow = add_shadow(table, region);
  Line *page = shadow->pages[number / PAGE_LINES];
  if (!page) page = add_page(all, shadow, number / PAGE_LINES);
  return page + number % PAGE_LINES;
}

void line_grow(Shadows *all, Line *line) {
  enum { USUAL_BYTES = 2 * sizeof(Stripe) + LINE_BYTES }; // a load and a store
  line->capacity = line->capacity ? 2 * line->capacity : USUAL_BYTES;
  shadows_note_growth(all, line->capacity);
  line->stripes = alloc_resize(line->stripes, line->capacity, 1);
}

void line_release(Line *line) {
  free(line->stripes);
  line->stripes = NULL;
  line->used = line->capacity = line->words = line->cell_bytes = 0;
}

void line_compact(Line *line) {
  size_t kept = 0;
  for (size_t at = 0, size; at < line->used; at += size) {
    const Stripe *stripe = line_at(line, at);
    size = stripe_size(stripe);
    if (!stripe->lanes) continue;
    if (kept != at) memmove(line_at(line, kept), stripe, size);
    kept += size;
  }
  line->used = (uint32_t)kept;
}
