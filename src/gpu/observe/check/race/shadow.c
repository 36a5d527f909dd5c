#include "gpu/observe/check/race/shadow.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/memory/room.h"

// What is being asked for still comes out of the reserve.
static void note_growth(Shadows *all, size_t bytes) {
  if (!room_to_grow(all->memory, bytes)) all->lacks_room = true;
}

static void free_shadow(void *memory) {
  Shadow *shadow = memory;
  for (size_t i = 0; i < shadow->page_count; i++) {
    Line *page = shadow->pages[i];
    for (size_t k = 0; page && k < shadow->page_lines; k++) line_release(&page[k]);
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
  note_growth(all, shadow->page_lines * sizeof(Line));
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
  note_growth(all, line->capacity);
  line->stripes = alloc_resize(line->stripes, line->capacity, 1);
}

void line_release(Line *line) {
  for (unsigned i = 0; line->is_split && i < LINE_PARTS; i++) free(line->parts[i].stripes);
  free(line->stripes);
  line->stripes = NULL;
  line->used = line->capacity = line->words = 0;
  line->is_split = false;
}

static LaneMask lanes_in_part(const Stripe *stripe, unsigned part) {
  int begin = (int)part * PART_BYTES;
  if (stripe->end <= begin || stripe->begin >= begin + PART_BYTES) return 0;
  return lanes_touching(stripe, begin, PART_BYTES);
}

Stripe *line_offer_to_part(Shadows *all, Line *line, unsigned part, const Stripe *stripe) {
  Stripe piece = *stripe;
  if (!(piece.lanes = (PackedLanes)lanes_in_part(stripe, part))) return NULL;
  int first = stripe_offset(stripe, first_lane(piece.lanes)),
      last = stripe_offset(stripe, last_lane(piece.lanes));
  piece.begin = (uint8_t)(first < last ? first : last);
  piece.end = (uint8_t)((first < last ? last : first) + piece.bytes);
  Line *list = &line->parts[part];
  if (list->used + stripe_size(&piece) > list->capacity) line_grow(all, list);
  Stripe *copy = line_at(list, list->used);
  *copy = piece;
  if (piece.access == ACCESS_STORE)
    memcpy(stripe_value(copy, piece.begin), stripe_value(stripe, piece.begin),
           (size_t)(piece.end - piece.begin));
  return copy;
}

void line_split_if_crowded(Shadows *all, Line *line) {
  // More than a transpose leaves, with its store for each word.
  enum { CROWDED_BYTES = 40 * (sizeof(Stripe) + sizeof(float)), MOST_PIECES_PER_STRIPE = 2 };
  if (line->used < CROWDED_BYTES) return;
  size_t stripes = 0, pieces = 0;
  FOR_EACH_STRIPE (stripe, line) {
    stripes++;
    for (unsigned part = 0; part < LINE_PARTS; part++) pieces += lanes_in_part(stripe, part) != 0;
  }
  if (pieces > MOST_PIECES_PER_STRIPE * stripes) return;
  Line whole = {.used = line->used, .stripes = line->stripes};
  line->parts = alloc_zeroed(LINE_PARTS, sizeof(Line));
  line->used = line->capacity = 0;
  line->is_split = true;
  FOR_EACH_STRIPE (stripe, &whole)
    for (unsigned part = 0; part < LINE_PARTS; part++) {
      const Stripe *piece = line_offer_to_part(all, line, part, stripe);
      if (piece)
        line_append(&line->parts[part], stripe_size(piece),
                    words_between(piece->begin, piece->end));
    }
  free(whole.stripes);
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
