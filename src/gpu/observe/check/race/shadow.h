// The accesses that later ones could race with. Memory is cut into lines, and a line lists the
// stripes that touched it. A coalesced access is one stripe, so this is compact and exact at once.
#pragma once
#include "base/alloc.h"
#include "gpu/ir/site.h"
#include "gpu/memory/memory.h"
#include "gpu/memory/side_table.h"
#include "gpu/observe/check/race/knowledge.h"

enum { LINE_BYTES = 128 };

// Lanes of one warp that executed one access, at even distances inside one line.
typedef struct {
  uint32_t block;
  Time time;
  uint32_t site;
  PackedLanes lanes;
  PackedLanes overwritten; // of a store: the lanes whose site has since stored another value there
  int16_t origin;          // lane i is at origin + i * stride
  int8_t stride;
  uint8_t bytes;      // per lane
  uint8_t begin, end; // of what all lanes touch
  uint8_t warp;
  uint8_t access; // AccessKind
} Stripe;

// For a stripe outside its line.
typedef struct {
  Stripe stripe;
  uint8_t values[LINE_BYTES];
} StripeRoom;

static inline int stripe_stride(const Stripe *stripe) { return (int)stripe->stride; }

static inline int stripe_offset(const Stripe *stripe, unsigned lane) {
  return stripe->origin + (int)lane * stripe->stride;
}

static inline Moment stripe_moment(const Stripe *stripe, unsigned lane) {
  return (Moment){stripe->block, stripe->time, stripe->warp, (uint8_t)lane};
}

static inline int floor_divide(int a, int b) { return a >= 0 ? a / b : -((b - 1 - a) / b); }

// The lanes of `stripe` whose offset lies from `low` to `high`.
static inline LaneMask lanes_between(const Stripe *stripe, int low, int high) {
  int from = low - stripe->origin, to = high - stripe->origin, stride = stripe_stride(stripe);
  if (!stride) return from <= 0 && to >= 0 ? stripe->lanes : 0;
  int first = stride > 0 ? -floor_divide(-from, stride) : -floor_divide(to, -stride);
  int last = stride > 0 ? floor_divide(to, stride) : floor_divide(-from, -stride);
  if (last < 0 || last < first) return 0;
  return stripe->lanes & first_lanes((unsigned)last + 1) &
         ~first_lanes(first < 0 ? 0 : (unsigned)first);
}

static inline LaneMask lanes_touching(const Stripe *stripe, int offset, int bytes) {
  return lanes_between(stripe, offset - stripe->bytes + 1, offset + bytes - 1);
}

// A store's stripe is followed by its values, from `begin` to `end`.
static inline size_t stripe_size_for(AccessKind access, int span) {
  return sizeof(Stripe) + align_up(access == ACCESS_STORE ? (size_t)span : 0, _Alignof(Stripe));
}

static inline size_t stripe_size(const Stripe *stripe) {
  return stripe_size_for(stripe->access, stripe->end - stripe->begin);
}

static inline uint8_t *stripe_value(const Stripe *stripe, int offset) {
  return (uint8_t *)(stripe + 1) + (offset - stripe->begin);
}

static inline Stripe *stripe_after(const Stripe *stripe) {
  return (Stripe *)((const char *)stripe + stripe_size(stripe));
}

// Its stripes are in the order of their accesses. Scattered accesses, as to a byte for each thread,
// would leave hundreds for every new one to pass. Such a line holds cells instead (cells.h).
typedef struct {
  _Atomic bool locked;
  uint8_t cell_bytes; // 0 if it holds stripes
  uint32_t era;       // it is empty in any other
  union {
    uint32_t used;  // bytes of stripes
    uint32_t depth; // room for records in each cell
  };
  uint32_t capacity;      // bytes
  uint32_t words;         // a bit for each word that its stripes span, or once did
  uint32_t crowded_words; // the same for those of its crowds that are not atomic
  union {
    char *stripes;
    struct CellRecord *records;
  };
  struct Crowds *crowds; // or NULL
} Line;

static inline Stripe *line_at(const Line *line, size_t offset) {
  return (Stripe *)(line->stripes + offset);
}

static inline uint32_t words_between(unsigned begin, unsigned end) {
  enum { WORD_BYTES = LINE_BYTES / (8 * sizeof(uint32_t)) };
  return UINT32_MAX << begin / WORD_BYTES & UINT32_MAX >> (LINE_BYTES - end) / WORD_BYTES;
}

// Counts in the stripe that lies after the last.
static inline void line_append(Line *line, size_t size, uint32_t words) {
  line->used += (uint32_t)size;
  line->words |= words;
}

// Lines get their memory in the order of their first use, so what lies beyond this line's is likely
// to be needed soon.
static inline void line_prefetch_later(const Line *line) {
  enum { BYTES_AHEAD = 2048, BYTES = 4 * CACHE_LINE_BYTES };
  for (uintptr_t at = BYTES_AHEAD; at < BYTES_AHEAD + BYTES; at += CACHE_LINE_BYTES)
    __builtin_prefetch((void *)((uintptr_t)line->stripes + at), 1);
}

#define FOR_EACH_STRIPE(stripe, line)                                                              \
  for (Stripe *stripe = (Stripe *)(line)->stripes; stripe && stripe < line_at(line, (line)->used); \
       stripe = stripe_after(stripe))

// Lines are aligned in the address space, so a region may start inside its first.
static inline uint64_t shadow_position(const Region *region, uint64_t offset) {
  return offset + region->address % LINE_BYTES;
}

enum { PAGE_LINES = 1024 };

typedef struct {
  size_t page_count, page_lines;
  Line *_Atomic pages[];
} Shadow;

// The shadows of an address space's regions.
typedef struct {
  AddressSpace *memory;
  SideTable by_region;
  _Atomic bool lacks_room; // the host is nearly out of memory: no more lines should be asked for
} Shadows;

// An empty table of Shadow.
SideTable shadow_table(void);
Line *shadow_add_line(Shadows *all, SideTable *table, const Region *region, uint64_t number);

// The line with that number. It is made when first asked for, by any thread.
static inline Line *shadow_line(Shadows *all, SideTable *table, const Region *region,
                                uint64_t number) {
  Shadow *shadow = side_table_get(table, region);
  Line *page = shadow ? shadow->pages[number / PAGE_LINES] : NULL;
  return page ? page + number % PAGE_LINES : shadow_add_line(all, table, region, number);
}

// To be called before the shadow takes so much more memory.
void shadows_note_growth(Shadows *all, size_t bytes);
// Makes room for at least one more stripe.
void line_grow(Shadows *all, Line *line);
// Frees what it holds, and leaves it empty and without cells.
void line_release(Line *line);
// Removes the stripes that have no lanes left.
void line_compact(Line *line);
