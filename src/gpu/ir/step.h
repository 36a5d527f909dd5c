// A step: one operation of the graph, with its operands and what else it needs to know.
#pragma once
#include "gpu/ir/check.h"
#include "gpu/ir/math_library.h"
#include "gpu/ir/matrix.h"
#include "gpu/ir/ops.h"
#include "gpu/ir/site.h"
#include "gpu/ir/texture.h"

typedef uint32_t Value; // an index into Graph.values
enum { NO_VALUE = 0 };

typedef enum {
  ATOMIC_ADD,
  ATOMIC_MIN,
  ATOMIC_MAX,
  ATOMIC_INC,
  ATOMIC_DEC,
  ATOMIC_AND,
  ATOMIC_OR,
  ATOMIC_XOR,
  ATOMIC_EXCH,
  ATOMIC_CAS,
  ATOMIC_MBARRIER,
} AtomicOp;

// A lane's address is window + ((base + index * scale + offset) & wrap). `base` is the same for
// a whole block, and `index` has 32 or 64 bits.
enum { ACCESS_INDEX, ACCESS_BASE, ACCESS_DATA };
typedef struct {
  uint64_t window, wrap, offset;
  uint32_t scale;
  uint8_t element_bytes, elements;
  bool signed_index, may_be_shared;
  uint8_t atomic_op, atomic_type; // AtomicOp and PtxType
  FetchDetail fetch;              // without a shape, unless it is a fetch from a texture
} AccessDetail;

// A block's barriers: those that PTX numbers, the grid's, and one for each tile of 64 threads or
// more. Tile i of n threads has GRID_BARRIER + 1024 / n + i.
enum { NAMED_BARRIERS = 16, GRID_BARRIER = NAMED_BARRIERS, BARRIER_COUNT = GRID_BARRIER + 32 };

enum { BARRIER_THREADS = 1 }; // the input that says how many take part, or 0 for all

typedef enum {
  BARRIER_SYNC,
  BARRIER_ARRIVE,
  BARRIER_POPC,
  BARRIER_AND,
  BARRIER_OR,
} BarrierMode;

typedef enum {
  WARP_SYNC,
  SHUFFLE_UP,
  SHUFFLE_DOWN,
  SHUFFLE_BFLY,
  SHUFFLE_IDX,
  VOTE_ALL,
  VOTE_ANY,
  VOTE_UNI,
  VOTE_BALLOT,
  MATCH_ANY,
  MATCH_ALL,
  REDUCE_ADD,
  REDUCE_MIN,
  REDUCE_MAX,
  REDUCE_AND,
  REDUCE_OR,
  REDUCE_XOR,
  MATRIX_MEET, // brings the lanes together, but unlike WARP_SYNC orders no accesses
} CollectiveMode;

typedef struct {
  uint32_t frame_bytes; // of a call: how far the callee's frame lies beyond the caller's
  uint8_t mode;         // BarrierMode or CollectiveMode
  bool is_signed;       // of a reduction
  bool is_wide;         // of a collective: its masks have 64 bits, and not those of PTX's 32 lanes
  bool is_plain;        // of a barrier: it is a __syncthreads()
  bool is_of_group;     // of a barrier: its number counts from GRID_BARRIER
  bool may_diverge;     // of a barrier that threads may reach in different places
} ControlDetail;

typedef struct {
  uint32_t element_bytes, row_bytes; // of wmma's tile
  uint32_t rows;                     // of ldmatrix
} TileDetail;

enum { MAX_COPY_BYTES = 16 };
typedef struct {
  uint32_t bytes;
  uint32_t least_age; // a wait ends the copies after which the thread committed so many groups
} CopyDetail;

// A clock with an output is read. One with an input sleeps for so many nanoseconds.
typedef struct {
  bool is_timer;   // it counts nanoseconds, and not cycles
  bool is_delay;   // a loop that polls no memory ends by this reading
  bool is_backoff; // a sleep in a loop that polls memory
} ClockDetail;

typedef union {
  ClockDetail clock;
  AccessDetail access;
  MatrixDetail matrix;
  TileDetail tile;
  CopyDetail copy;
  ControlDetail control;
  const MathFunction *math;
  const Check *check;
  const LocalVariable *variables; // of OP_UNSET: the last of its function's
  int rounding;                   // a mode of <fenv.h>
} Detail;

enum { MAX_OUTPUTS = 4, MAX_INPUTS = 6 };

typedef struct {
  Op op;
  Value out[MAX_OUTPUTS], in[MAX_INPUTS];
  uint8_t out_count, in_count;
  bool is_pinned;  // it runs under a rounding mode, so it must stay where it is
  bool polls;      // its result or its timing can show what other threads have done
  uint32_t number; // of its site, once the passes are done
  Detail detail;
  Site site;
} Step;

static inline Op move_op(Width width) {
  return width == WIDTH_64 ? OP_mov_u64 : width == WIDTH_32 ? OP_mov_u32 : OP_mov_pred;
}

static inline bool step_is_move(const Step *step) {
  return step->op == OP_mov_u32 || step->op == OP_mov_u64 || step->op == OP_mov_pred;
}

static inline bool steps_share_address(const Step *a, const Step *b) {
  return a->in[ACCESS_INDEX] == b->in[ACCESS_INDEX] && a->in[ACCESS_BASE] == b->in[ACCESS_BASE] &&
         a->detail.access.offset == b->detail.access.offset &&
         a->detail.access.scale == b->detail.access.scale;
}
