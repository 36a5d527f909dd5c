// Hides an array behind serial numbers. The host can hand those back, and the device then gets the
// array again, but it cannot compute with them. A zeroed Veil hides nothing.
#pragma once
#include <stdint.h>

#include "base/vec.h"

typedef struct {
  VEC(uint32_t) words; // by their numbers
} Veil;

void veil_draw(Veil *veil, uint8_t *bytes, size_t count);
// Restores each run of consecutive numbers. One by itself could be anything.
void veil_lift(const Veil *veil, uint8_t *bytes, size_t count);
