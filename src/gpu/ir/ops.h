// The operations of steps: the rows of ops.def, and those with hand-written handlers.
#pragma once
#include "gpu/ptx/module.h"

// SPECIAL(enumerator, name). Those from JUMP on end a run, and those from RETURN on lead nowhere.
#define SPECIAL_OPS(SPECIAL)                                                                       \
  SPECIAL(SET_ROUNDING, set_rounding) /* until the next one */                                     \
  SPECIAL(ACTIVE_MASK, active_mask)                                                                \
  SPECIAL(CLOCK, clock)                                                                            \
  SPECIAL(FENCE, fence)                                                                            \
  SPECIAL(COLLECT, collect) /* the value and predicate that a collective or barrier left */        \
  SPECIAL(MATH, math)                                                                              \
  SPECIAL(PRINTF, printf)                                                                          \
  SPECIAL(ASSERT_FAIL, assert_fail)                                                                \
  SPECIAL(MALLOC, malloc)                                                                          \
  SPECIAL(FREE, free)                                                                              \
  SPECIAL(DEVICE_CALL, device_call)   /* of the device's runtime */                                \
  SPECIAL(CHECK, check)               /* see gpu/ir/check.h */                                     \
  SPECIAL(UNSET, unset)               /* gives in[CHECK_A], undefined where it fails */            \
  SPECIAL(MATRIX_ORDER, matrix_order) /* the whole warp must be here */                            \
  SPECIAL(MATRIX_TILE, matrix_tile)   /* checks in: address, stride */                             \
  SPECIAL(MATRIX_ROWS, matrix_rows)   /* checks in: the addresses of rows */                       \
  SPECIAL(COPY_START, copy_start)     /* in: the address in shared memory */                       \
  SPECIAL(COPY_COMMIT, copy_commit)                                                                \
  SPECIAL(COPY_WAIT, copy_wait)                                                                    \
  SPECIAL(JUMP, jump)                                                                              \
  SPECIAL(BRANCH, branch)         /* to `taken` where in[0] holds, else to `next` */               \
  SPECIAL(CALL, call)             /* of the function at address in[0] */                           \
  SPECIAL(BARRIER, barrier)       /* in: number, thread count or 0, predicate */                   \
  SPECIAL(COLLECTIVE, collective) /* in: member mask, value, lane, clamp */                        \
  SPECIAL(RETURN, return )                                                                         \
  SPECIAL(EXIT, exit)                                                                              \
  SPECIAL(TRAP, trap)

typedef enum {
  OP_NONE,
#define ROW(name, type, ...) OP_##name##_##type,
#include "gpu/ir/ops.def"
  OP_LOAD,   // in: index, base; out: the elements
  OP_STORE,  // in: index, base, the elements
  OP_ATOMIC, // in: index, base, one or two operands; out: the old value, if it is wanted
  OP_MATRIX, // a tensor core's product, as gpu/ir/matrix.h lays it out
#define SPECIAL(enumerator, name) OP_##enumerator,
  SPECIAL_OPS(SPECIAL)
#undef SPECIAL
      OP_COUNT
} Op;

static inline bool op_is_lanewise(Op op) { return op > OP_NONE && op < OP_LOAD; }
static inline bool op_is_access(Op op) { return op >= OP_LOAD && op <= OP_ATOMIC; }

// How a register is kept: 8- and 16-bit values are kept like 32-bit ones.
typedef enum { WIDTH_NONE, WIDTH_PREDICATE, WIDTH_32, WIDTH_64 } Width;
enum { WIDTH_COUNT = WIDTH_64 + 1 };

// For the types of ops.def.
#define WIDTH_OF_none WIDTH_NONE
#define WIDTH_OF_pred WIDTH_PREDICATE
#define WIDTH_OF_mask WIDTH_PREDICATE
#define WIDTH_OF_u8 WIDTH_32
#define WIDTH_OF_s8 WIDTH_32
#define WIDTH_OF_u16 WIDTH_32
#define WIDTH_OF_s16 WIDTH_32
#define WIDTH_OF_u32 WIDTH_32
#define WIDTH_OF_s32 WIDTH_32
#define WIDTH_OF_f32 WIDTH_32
#define WIDTH_OF_u64 WIDTH_64
#define WIDTH_OF_s64 WIDTH_64
#define WIDTH_OF_f64 WIDTH_64

// What undefined bits in an operand do to the result.
typedef enum {
  FLOW_COMPUTES,    // all of it is undefined, and it is no copy
  FLOW_MOVES_BITS,  // only the bits that depend on them are undefined
  FLOW_SHIFTS_BITS, // likewise, but unless whole bytes move it is no copy
} BitFlow;

typedef struct {
  const char *name, *type;
  Width result, operands[4];
  BitFlow flow;
} OpRow;

// As "add.u32" or "load".
const char *op_name(Op op);
// For a lanewise operation.
const OpRow *op_row(Op op);
// OP_NONE if there is no such row.
Op op_find(const char *name, PtxType type);
// A processor multiplies several times faster than it divides. For a division or remainder, these
// are the op that inverts the divisor, and the one that takes the inverse as a third operand.
bool op_divides_by_inverse(Op op, Op *inverting, Op *by_inverse);
