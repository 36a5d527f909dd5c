// What the toolchain's private `check` instructions say of themselves. src/tool/toolchain/ir/checks
// makes them, for what PTX does not show.
#pragma once
#include "base/diag.h"

typedef enum { VARIABLE_SCALAR, VARIABLE_ARRAY, VARIABLE_STRUCT } VariableKind;

// One of a thread's own.
typedef struct LocalVariable {
  const char *name;
  SourceLoc where; // its declaration
  VariableKind kind;
  bool is_sum;     // a loop adds to it in a register, which starts at 0 here
  uint32_t number; // in its function
  const struct LocalVariable *earlier;
} LocalVariable;

// Each has two operands, a and b.
typedef enum {
  CHECK_INDEX, // the index a is below the length b
  CHECK_READ,  // the access's last byte a is below the variable's size b
  CHECK_WRITE,
  CHECK_ADD, // the result fits into an int
  CHECK_SUBTRACT,
  CHECK_MULTIPLY,
  CHECK_BARRIER, // a threads came to a barrier, of the block's b
  CHECK_ANGLE,   // the float a is small enough for a fast sine or cosine; lowering adds this one
  // These hold code to the width of a warp:
  CHECK_BALLOT,        // the ballot a fits into 32 bits
  CHECK_LANE_BIT,      // a bit of 32 is shifted by a, which is less than 32
  CHECK_SHUFFLE_WIDTH, // the width a is at most b
  CHECK_HALF_MASK,     // a mask of 64 bits is not 0xffffffff
} CheckKind;

typedef struct {
  CheckKind kind;
  bool is_signed;
  const char *array_type; // of an index, as "'float[16][16]'"
  LocalVariable variable; // of an access
  uint32_t element_bytes; // likewise
  SourceLoc condition;    // of a barrier: the `if` or the loop that it stands in
} Check;

// The inputs of OP_CHECK. Those of OP_UNSET are the predicate, the value and its *shadow*: the
// number of its variable, above some flags.
enum { CHECK_FAILS, CHECK_A, CHECK_B };
enum { SHADOW_IS_COPY = 1, SHADOW_NUMBER_SHIFT = 2 };
