// The host memory behind a region or its marks.
#pragma once
#include <stdint.h>

// Zeroed, or NULL. Large ones cost nothing until they are touched.
uint8_t *backing_get(uint64_t size);
void backing_put(uint8_t *bytes, uint64_t size);
// The part that Linux has yet to provide.
uint64_t backing_untouched_bytes(const uint8_t *bytes, uint64_t size);
