// A kernel's graph and a block's shape come in, and what the writer of its code must know goes out.
//
// Barriers cut a function into *stages*, and so does each way back to the head of a loop that holds
// one. A stage runs for one group after another. Within it, *nodes* of straight code run in order,
// each for the lanes that came to it; lanes that branch ahead *wait* at a later node.
#pragma once
#include "gpu/engine/compile/frame.h"
#include "gpu/engine/kernel.h"

#define NO_NODE UINT32_MAX

typedef struct {
  uint32_t block[AXES];
  uint8_t chunk_lanes, vector_registers; // of the processor
  bool is_checked;
  bool is_lockstep; // see Launch
  bool is_metered;  // it counts the instructions of each warp
  bool is_cautious; // it assumes nothing of indices
} CodeOptions;

// How a value lies in the lanes of a chunk.
typedef struct {
  enum { SHAPE_UNKNOWN, SHAPE_PATTERN, SHAPE_VECTOR } kind;
  // A pattern is a scalar plus a constant for each lane.
  bool is_common;    // all chunks have the same scalar
  uint8_t zero_bits; // the scalar ends in so many
  int32_t pattern[MAX_CHUNK_LANES];
} LaneShape;

// How a step's scalar comes from those of its operands.
typedef enum {
  SCALAR_NONE,
  SCALAR_SAME_OP,
  SCALAR_HIGH_BITS,    // likewise, without the low `zero_bits` of a constant
  SCALAR_SIGN_OF_LANE, // 0, on the bet that no lane is negative
  SCALAR_WIDENED,      // by the signed form of the op, on the bet that no lane wraps
} ScalarRule;

typedef enum { NODE_RUNS, NODE_STUB, NODE_END } NodeKind;

// A stub is where a stage's lanes arrive for the next. The last node is the end of the function.
typedef struct {
  NodeKind kind;
  uint32_t first, last;   // runs. Of a stub: where the next stage starts, and the run before that
  uint32_t successors[2]; // as its last run's `next` and `taken`; the second may be NO_NODE
  uint32_t first_waiting; // the first node at which other lanes may be waiting, or NO_NODE
  bool is_divergent, may_be_empty, is_waited_at;
  bool is_barrier; // of a stub
} StageNode;

typedef struct {
  uint32_t start; // a run
  VEC(StageNode) nodes;
  uint32_t *node_of; // by run; NO_NODE for one that is not in this stage
} Stage;

typedef struct {
  bool is_live;     // the code can come to it, and has all that it needs
  bool continues;   // it is in the node of the run before
  bool mixes_lanes; // they may come to its phis by several ways at once
  uint32_t stage;   // that starts here, or NO_NODE
} RunPlan;

typedef struct {
  LaneShape shape;
  bool leaves_node, leaves_stage;
  bool leaves_loop; // from which lanes depart at different times
  bool has_raw_nan; // a float that may be any NaN where it should be the card's
  bool hides_nan;   // which NaN it is never shows
} ValuePlan;

typedef struct {
  const Graph *graph;
  const Variation *varies;
  const Roots *roots;
  uint64_t updated_roots; // those both read and written, in a kernel that is short
  // The block's rows may be padded to whole chunks, and then only `row_threads` of each exist.
  CodeOptions options;
  uint32_t row_threads;
  unsigned threads, chunks; // of a block, and of a group
  RunPlan *runs;
  ValuePlan *values;
  uint8_t *covers; // by site: see covers.c
  bool *is_proved; // by site: see proofs.c
  bool *loop_is_cut, *loop_diverges;
  VEC(Stage) stages; // a called function is one
  bool is_ragged;    // some threads may have ended while others go on to a stage
  Arena arena;
} Blueprint;

// False if the kernel cannot be compiled. Either way the caller frees it.
bool blueprint_draw(Blueprint *plan, const Kernel *kernel, CodeOptions options);
void blueprint_free(Blueprint *plan);

// stages.c
bool plan_stages(Blueprint *plan);
// Puts the live runs that it leads to into `successors`, and returns how many there are.
unsigned live_successors(const Blueprint *plan, uint32_t run, uint32_t successors[2]);
// waits.c. Returns whether it learned anything that shapes depend on.
bool plan_waits(Blueprint *plan, Stage *stage);
// covers.c
enum { COVERS_STORE = 1, IS_COVERED };
void plan_covers(Blueprint *plan);
// proofs.c
void plan_proofs(Blueprint *plan);
// nans.c
void plan_nans(Blueprint *plan);
bool step_shows_nan(const Blueprint *plan, const Step *step, unsigned operand);

// shapes.c
void plan_shapes(Blueprint *plan);
// Whether the run sees the value as each lane left its loop.
bool has_left_loop(const Blueprint *plan, Value value, uint32_t run);
LaneShape shape_at(const Blueprint *plan, Value value, uint32_t run);
// False unless it is known when the code is written.
bool known_bits(const Blueprint *plan, Value value, uint64_t *bits);
// A preset that follows from a thread's number is that number / divisor % modulus, if that is not
// 0.
bool thread_formula(const Blueprint *plan, Preset preset, uint32_t *divisor, uint32_t *modulus);
// Whether an address means the same bytes to every lane, as one on the stack does not, and plain
// loads and stores can move them.
bool access_has_one_place(const Blueprint *plan, const Step *step);
// What a collect takes its results from.
const Step *collected_step(const Blueprint *plan, uint32_t run);

// patterns.c: the shape of a lanewise step's result.
ScalarRule pattern_of_step(const Blueprint *plan, const Step *step, uint32_t run, LaneShape *out);

static inline bool shape_is_flat(const LaneShape *shape) {
  static const int32_t none[MAX_CHUNK_LANES];
  return shape->kind == SHAPE_PATTERN && !memcmp(shape->pattern, none, sizeof none);
}

typedef struct {
  int32_t least, most;
} PatternRange;

// It includes 0, so that the scalar lies within it too.
static inline PatternRange shape_range(const LaneShape *shape) {
  PatternRange range = {0, 0};
  for (unsigned lane = 0; lane < MAX_CHUNK_LANES; lane++) {
    if (shape->pattern[lane] < range.least) range.least = shape->pattern[lane];
    if (shape->pattern[lane] > range.most) range.most = shape->pattern[lane];
  }
  return range;
}

// Declares `run` as each live run of a node in turn.
#define FOR_EACH_RUN_OF(run, plan, node)                                                           \
  for (uint32_t run = (node)->first; (node)->kind == NODE_RUNS && run <= (node)->last; run++)      \
    if ((plan)->runs[run].is_live)
