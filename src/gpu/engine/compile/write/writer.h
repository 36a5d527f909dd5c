// What the files of this folder share. They write IR as text, and name its values by strings.
#pragma once
#include <inttypes.h>

#include "gpu/engine/compile/write/code.h"
#include "gpu/ir/windows.h"

#define ALL_TRUE "splat (i1 true)"
#define ZEROS "zeroinitializer"

// A value of the graph in every chunk: scalars if its shape is a pattern, and else vectors.
typedef struct {
  LaneShape shape;
  Width width;
  const char *part[MAX_CHUNKS];
} ValueBundle;

typedef struct {
  const char *part[MAX_CHUNKS];
} Masks;

// The places of a batch of loads, found at its first.
typedef struct {
  const Step *step;
  uint32_t errand;
  const char *const *pointers;
} BatchMember;

typedef struct {
  const Blueprint *plan;
  const Graph *graph;
  CompiledCode *code;
  unsigned chunks, lanes; // of a group, and of a chunk
  Arena arena;
  Text declarations;
  Map declared;
  uint64_t *stored_at; // by value: its place in the storage, plus 1

  // Of the function that is being written:
  uint32_t function;
  Text slots, body;
  Map slot_names;
  unsigned next_name;

  // Of the place in it:
  const Stage *stage;
  const char *first_thread;
  Masks alive,
      masks; // the group's lanes that have not ended before this stage, and the active ones
  uint32_t run;
  const StageNode *node;
  ValueBundle *bundles; // by value; valid if `bundle_node` is the node
  const StageNode **bundle_node;
  const char *node_hash; // or NULL
  VEC(BatchMember) batched;
} IrWriter;

#define FOR_EACH_CHUNK(u, w) for (unsigned u = 0; u < (w)->chunks; u++)
#define FRAME_FIELD(w, field) frame_place(w, offsetof(MachineFrame, field))
#define PRINTF_LIKE __attribute__((format(printf, 2, 3)))

// ---- text.c ----
PRINTF_LIKE const char *words(IrWriter *w, const char *format, ...);
// An instruction, and the name of its result.
PRINTF_LIKE const char *ir(IrWriter *w, const char *format, ...);
// An instruction without one.
PRINTF_LIKE void ir_do(IrWriter *w, const char *format, ...);
PRINTF_LIKE void ir_declare(IrWriter *w, const char *format, ...);
const char *ir_new_label(IrWriter *w);
void ir_begin(IrWriter *w, const char *label);
// Ends the block with a jump to `label`, and begins that.
void ir_go_on(IrWriter *w, const char *label);
// Begins a block that is seldom run, if `condition`. Returns the label at which both ways go on.
const char *ir_if_rare(IrWriter *w, const char *condition);
void ir_end_if(IrWriter *w, const char *condition, BlockEnding ending);
// A variable of the function, made at the first request.
const char *ir_slot(IrWriter *w, const char *type, const char *name);
const char *ir_load(IrWriter *w, const char *type, const char *place);
void ir_store(IrWriter *w, const char *type, const char *value, const char *place);
const char *ir_offset(IrWriter *w, const char *place, const char *bytes);
const char *scalar_type(Width width);
const char *vector_of(IrWriter *w, const char *type);
const char *ir_splat(IrWriter *w, const char *type, const char *scalar);
const char *ir_constants(IrWriter *w, const char *type, const int32_t *lanes);
// Lane i is lane `from[i]` of the two, one after the other; any if that is negative.
const char *ir_shuffle(IrWriter *w, const char *type, const char *a, const char *b,
                       const int32_t *from);
// From one size of integer to another, of scalars or of vectors.
const char *ir_resize(IrWriter *w, const char *value, unsigned from_bits, unsigned to_bits,
                      bool is_vector);
const char *mask_and(IrWriter *w, const char *a, const char *b);
const char *mask_any(IrWriter *w, const char *mask);
const char *masks_any(IrWriter *w, Masks masks);
// As an i64.
const char *masks_bits(IrWriter *w, Masks masks);
Masks masks_of_bits(IrWriter *w, const char *bits);
static inline bool mask_is_full(const char *mask) { return !strcmp(mask, ALL_TRUE); }

// ---- values.c ----
ValueBundle value_get(IrWriter *w, Value value);
// The same with the card's NaN.
ValueBundle value_get_bits(IrWriter *w, Value value);
// Whether it can be had here, though no step here has it as an operand.
bool value_is_at_hand(const IrWriter *w, Value value);
ValueBundle operand_get(IrWriter *w, const Step *step, unsigned k);
void value_set(IrWriter *w, Value value, ValueBundle bundle);
ValueBundle vector_bundle(Width width);
const char *bundle_vector(IrWriter *w, const ValueBundle *bundle, unsigned u);
// For the stage's start: takes over what all groups share from the stage before.
void values_begin_stage(IrWriter *w);
// On the way from the running node to `to`, for these lanes.
void phis_give(IrWriter *w, const StageNode *to, Masks masks);
void phis_take(IrWriter *w, const StageNode *node);
void storage_reserve(IrWriter *w, size_t bytes);

// ---- presets.c ----
ValueBundle preset_get(IrWriter *w, Value value);
// As an i32.
const char *stack_frame(IrWriter *w);

// ---- errands.c ----
const char *frame_place(IrWriter *w, size_t offset);
uint32_t errand_add(IrWriter *w, const Step *step);
// The field of the errand's Aim at that offset.
const char *aim_field(IrWriter *w, uint32_t errand, const char *type, size_t field);
// Abandons the block if it fails.
void errand_run(IrWriter *w, ErrandKind kind, uint32_t errand);
void frame_put(IrWriter *w, size_t offset, const ValueBundle *bundle);
ValueBundle frame_take(IrWriter *w, size_t offset, Width width);
// The inputs of the step from `first` on.
void frame_put_operands(IrWriter *w, const Step *step, unsigned first);
static inline size_t values_offset(unsigned k) {
  return offsetof(MachineFrame, values) + k * sizeof(GroupValues);
}
// Where ways part and meet again, each leaves its results in variables.
void results_put(IrWriter *w, const Step *step, unsigned k, const ValueBundle *bundle);
void results_take(IrWriter *w, const Step *step);

// ---- batches.c ----
enum { LONGEST_SPAN = 8192 };
// The errand of an access that spans so many bytes by itself, and of the loads that join it.
uint32_t batch_add(IrWriter *w, const Step *step, uint32_t step_span, uint32_t most_steps);
// Lets the errand's later steps find their batch.
void batch_keep(IrWriter *w, uint32_t errand, const char *const *pointers);
// Its `step` is NULL if it has joined none.
BatchMember batch_of(const IrWriter *w, const Step *step);

// ---- The steps ----
void write_lanewise(IrWriter *w, const Step *step);
// Abandons the block if an active lane has `condition` as `is_bad`.
void write_guard(IrWriter *w, Value condition, bool is_bad);
void write_math(IrWriter *w, const Step *step);
void write_copy(IrWriter *w, const Step *step);
void write_call(IrWriter *w, const Step *step);
// Of the steps in which a warp acts as one. `live` are the lanes that have not ended.
void write_warp_step(IrWriter *w, const Step *step, Masks live);
void write_collect(IrWriter *w, const Step *step);

void write_access(IrWriter *w, const Step *step);
// False, with nothing written, unless the lanes lie in a pattern that it can serve.
bool write_patterned_access(IrWriter *w, const Step *step);
// Where each chunk's span begins.
const char *const *aim_batch(IrWriter *w, uint32_t errand, const ValueBundle *index);
void write_scattered_access(IrWriter *w, const Step *step);
// Serves a batch of loads, and goes on at `after`, if all lanes turn out to have one pointer.
void write_common_loads(IrWriter *w, uint32_t errand, const char *after);
void write_local_access(IrWriter *w, const Step *step);
// Adds an i64 to the hash of what the block does in shared memory.
void hash_mix(IrWriter *w, const char *value);
// The same for an address of the running node, which is mixed in with its masks when it ends.
void hash_add(IrWriter *w, const char *value);
void hash_end_node(IrWriter *w);
static inline bool is_hashed(const IrWriter *w, const Step *step) {
  return w->plan->options.is_checked && w->function == 0 &&
         step->detail.access.window == SHARED_WINDOW && step->op != OP_ATOMIC &&
         w->plan->covers[step->number] != IS_COVERED;
}
// The element's type in memory, as "i8".
const char *element_type(IrWriter *w, const Step *step);
// Between that and its register's width.
const char *element_loaded(IrWriter *w, const Step *step, const char *value, bool is_vector);
const char *element_to_store(IrWriter *w, const Step *step, const ValueBundle *bundle, unsigned u);
const char *masked_load(IrWriter *w, const char *type, const char *place, const char *mask);
void masked_store(IrWriter *w, const char *type, const char *value, const char *place,
                  const char *mask);
// At `place` plus `indices` times `unit` bytes.
const char *gather(IrWriter *w, const char *type, const char *place, unsigned unit,
                   const char *indices, const char *mask);
void scatter(IrWriter *w, const char *type, const char *value, const char *place, unsigned unit,
             const char *indices, const char *mask);

// ---- nodes.c ----
// Writes the stage's nodes for one group, and leaves the block of its end open.
void write_nodes(IrWriter *w);
// ---- code.c ----
// The active lanes arrive for the stage that the stub leads to.
void write_arrival(IrWriter *w, const StageNode *stub);
void write_barrier_vote(IrWriter *w, const Step *barrier);
// Counts the running node's instructions, if the code is metered.
void write_metering(IrWriter *w);
void write_pause(IrWriter *w, const Step *step);
