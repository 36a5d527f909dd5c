// The accesses that later ones could race with. Memory is cut into lines, and a line lists the
// stripes that touched it. A coalesced access is one stripe, so this is compact and exact at once.
#pragma once
#include "exec/memory.h"
#include "observe/check/race/knowledge.h"

enum { LINE_BYTES = 128, INLINE_STRIPES = 2 };

// Lanes of one warp that executed one access, at even distances inside one line.
typedef struct {
  uint32_t block;
  Time time;
  uint32_t site;
  LaneMask lanes;
  LaneMask overwritten; // of a store: the lanes whose values were since replaced by others
  int16_t origin;       // lane i is at origin + i * stride
  int8_t stride;
  uint8_t bytes;      // per lane
  uint8_t begin, end; // of what all lanes touch
  uint8_t warp;
  uint8_t access;    // AccessKind
  bool is_disturbed; // of a store: some byte of it has since been given another value
} Stripe;

static inline int stripe_offset(const Stripe *stripe, unsigned lane) {
  return stripe->origin + (int)lane * stripe->stride;
}

typedef struct {
  _Atomic bool locked;
  uint32_t era; // it is empty in any other
  uint32_t count, capacity;
  union {
    Stripe few[INLINE_STRIPES];
    Stripe *many; // if `capacity` is set
  };
} Line;

static inline Stripe *line_stripes(Line *line) { return line->capacity ? line->many : line->few; }

// Lines are aligned in the address space, so a region may start inside its first.
static inline uint64_t shadow_position(const Region *region, uint64_t offset) {
  return offset + region->address % LINE_BYTES;
}

// The line with that number, and the values last stored in it. Made when first asked for, by any
// thread.
Line *shadow_line(Region *region, uint64_t number, uint8_t **values);
void line_add(Line *line, const Stripe *stripe);
