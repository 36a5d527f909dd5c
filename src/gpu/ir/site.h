// What a step stands for in the user's program. Events name a step by its site: its index in a
// table that covers the kernel and every function that it calls.
#pragma once
#include "base/diag.h"

// The kind of instruction that a card would execute for the step.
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
  uint32_t run_start;   // the first site of its run
  uint16_t folded;      // further integer instructions that it stands for
  uint16_t flops;       // per lane
  uint8_t unit;         // Unit
  bool is_double;       // it computes in double precision
  // Accesses and fences:
  uint8_t access;               // AccessKind
  uint8_t order;                // MemoryOrder
  uint8_t scope;                // MemoryScope
  uint8_t texture;              // TextureShape: see texture.h. Of a fetch, the next two are 1
  uint8_t bytes, element_bytes; // per lane: 16 and 4 for a float4
  uint32_t index_scale;         // the bytes by which a step of its index moves the address, or 1
  bool uses_result;             // it is an atomic whose old value the program looks at
  bool is_atomic;               // or meant as one, as a flag or a guess is (pass/signals.c)
} Site;
