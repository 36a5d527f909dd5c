// The addresses that a kernel's code knows by itself: where its shared, local and parameter spaces
// lie among generic addresses.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#define TERABYTE (UINT64_C(1) << 40)

// Shared, local and parameter addresses have 32 bits. Adding a window's base makes one generic.
// A window reaches half a terabyte to each side, so even a wild index stays inside it.
#define SHARED_WINDOW (41 * TERABYTE)
#define LOCAL_WINDOW (42 * TERABYTE)
#define PARAMETER_WINDOW (43 * TERABYTE)
#define CONSTANT_WINDOW (44 * TERABYTE)
#define FUNCTION_WINDOW (45 * TERABYTE)

static inline bool in_window(uint64_t address, uint64_t window) {
  return address - (window - TERABYTE / 2) < TERABYTE;
}

// Inside their windows:
#define STACK_BASE UINT32_C(0x40000000)
#define PARAMETER_BASE UINT32_C(0x40000000)
// Not a power of two, so that a wild index is unlikely to hit another variable.
#define SHARED_SPACING UINT32_C(0xf10000)
enum { MAX_SHARED_VARIABLES = 256, DYNAMIC_SHARED = 0 };

static inline uint32_t shared_variable_address(uint32_t index) {
  return (index + 1) * SHARED_SPACING;
}

// Whether a constant lies where the windows and all memory do, and so is no mere offset.
static inline bool is_generic_address(uint64_t bits) {
  return bits >= SHARED_WINDOW && bits <= INT64_MAX;
}
