// The parts of a card that a kernel can wait for.
#pragma once

typedef enum {
#define PART(name, ...) BOUND_##name,
#include "device/parts.def"
#undef PART
  BOUND_COUNT
} Bound;

// Its key in reports, its title on the page, and what a kernel is then "bound by".
extern const char *const bound_names[BOUND_COUNT], *const bound_titles[BOUND_COUNT],
                                                       *const bound_phrases[BOUND_COUNT];

// A number for each part of the card.
typedef struct {
  double of[BOUND_COUNT];
} Parts;

void parts_add(Parts *sum, const Parts *more);
double parts_sum(const Parts *parts);
// The first, if several are equal.
Bound parts_largest(const Parts *parts);
