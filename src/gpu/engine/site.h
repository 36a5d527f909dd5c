// What observers may know about one decoded instruction. Events name a site by its index in the
// kernel's table, which also covers every function that the kernel calls.
#pragma once
#include "base/diag.h"

// The part of a card that would execute the instruction.
typedef enum {
  UNIT_NONE, // bookkeeping that a card does not execute, such as register moves
  UNIT_INTEGER,
  UNIT_FP32,
  UNIT_FP64,
  UNIT_SPECIAL, // division, roots, conversions and the fast transcendental functions
  UNIT_LIBRARY, // a whole call of the math library, printf or malloc
  UNIT_TENSOR,
  UNIT_MEMORY,
  UNIT_WARP, // shuffles, votes and __syncwarp
  UNIT_BARRIER,
  UNIT_FENCE,
  UNIT_BRANCH,
} Unit;

typedef enum { ACCESS_NONE, ACCESS_LOAD, ACCESS_STORE, ACCESS_ATOMIC } AccessKind;

// ORDER_WEAK is a plain access. `.volatile` and `.cg` are ORDER_VOLATILE.
typedef enum {
  ORDER_WEAK,
  ORDER_VOLATILE,
  ORDER_RELAXED,
  ORDER_ACQUIRE,
  ORDER_RELEASE,
  ORDER_ACQ_REL,
} MemoryOrder;

typedef enum { SCOPE_BLOCK, SCOPE_DEVICE } MemoryScope;

typedef struct {
  SourceLoc where;
  const char *spelling; // of the PTX instruction, or the name of the library function
  // A run is a stretch of sites that lanes execute from end to end. This is its first site.
  uint32_t run_start;
  uint16_t folded; // integer instructions that decoding merged into this site or moved away
  uint16_t flops;  // per lane
  uint8_t unit;    // Unit
  bool is_double;  // it computes in double precision
  // Accesses and fences:
  uint8_t access;               // AccessKind
  uint8_t order;                // MemoryOrder
  uint8_t scope;                // MemoryScope
  uint8_t bytes, element_bytes; // per lane: 16 and 4 for a float4
  uint32_t index_scale;         // the bytes by which a step of its index moves the address, or 1
  // Of a load: the store, later in its run, that goes to the same address.
  SourceLoc written_back_at;
  // Between the barriers around it, no access to shared memory could conflict with it.
  bool alone_in_shared;
  // It adds to the longest chain of instructions, each needing the one before, since the last
  // branch.
  bool lengthens_chain;
  // An atomic whose address a compiler can tell to be the same in every thread of a block.
  bool has_uniform_address;
  bool increments;  // an atomic that adds the constant 1
  bool uses_result; // an atomic whose old value the program looks at
  // A card overlaps this load with an earlier one that no branch separates from it.
  bool overlaps_earlier_load;
  // If it is not 0, a card's assembler merges this shared load with its neighbours into one of so
  // many bytes, provided that their address is aligned. This one's bytes start at `window_offset`.
  uint8_t window_bytes, window_offset;
  bool continues_earlier_load; // it is not the first of those
} Site;
