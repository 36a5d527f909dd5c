// Lowering: one PTX instruction at a time becomes steps in the graph. A rule takes the modifiers
// that it understands; one that is left over makes the instruction unsupported.
#pragma once
#include "gpu/ir/graph.h"

// Where a function's own variable is kept.
typedef struct {
  bool is_placed;
  uint32_t offset; // in the frame, or among the kernel's parameters
  Value value;     // instead, for an argument or result of a built-in function
} Storage;

typedef struct {
  Graph *graph;
  Diag *diag;
  bool failed;
  Map function_indices, shared_indices, variable_indices;
  bool has_indirect_targets, may_recurse;
  // The function being lowered:
  uint32_t function_index;
  const LinkedModule *module;
  const PtxFunction *function;
  Value first_register;
  Value carry;
  Storage *storage;     // by variable index
  uint32_t frame_bytes; // up to the arguments of its calls
  uint32_t *runs_at;    // by instruction index: the run that a label starts there, or 0
  uint32_t run;         // the one being filled
  const LocalVariable *local_variables; // the last that a `check` has declared
  // The instruction being lowered:
  const PtxInstruction *insn;
  uint64_t taken_modifiers;
  Site cost; // for the first step that is not a move
  bool is_rounding;
} Lowering;

typedef struct {
  const char *opcode;
  void (*lower)(Lowering *l);
  unsigned operands; // at least
} LoweringRule;

// Each ends with an empty rule.
extern const LoweringRule INTEGER_RULES[], FLOAT_RULES[], NARROW_RULES[], COMPARE_RULES[],
    CONVERT_RULES[], MEMORY_RULES[], WARP_RULES[], CONTROL_RULES[], MATRIX_RULES[], ASYNC_RULES[],
    PACKED_RULES[];

// Adds the kernel and all that it can call to an empty graph, as runs over registers. False if it
// needs something unsupported, which `diag` then names.
bool lower_kernel(Graph *graph, LinkedFunction kernel, Diag *diag);

// Only the first refusal is kept. Lowering may go on after it, with NO_VALUE for what is missing.
void refuse(Lowering *l, const char *format, ...) __attribute__((format(printf, 2, 3)));
void refuse_instruction(Lowering *l);
// For an instruction whose fragments are spread over PTX_WARP_SIZE lanes.
void require_ptx_warp(Lowering *l);

bool take(Lowering *l, const char *modifier);
// The index of the first of the space-separated `choices` that is present, or -1.
int take_one(Lowering *l, const char *choices);
// Takes every modifier that starts with `prefix`.
void take_all(Lowering *l, const char *prefix);
static inline bool is_opcode(const Lowering *l, const char *opcode) {
  return strcmp(l->insn->opcode, opcode) == 0;
}

Width width_of(PtxType type);
Value constant32(Lowering *l, uint64_t bits);
Value constant64(Lowering *l, uint64_t bits);
// Zero-extends or truncates.
Value resize(Lowering *l, Value value, Width width);
// Extends the low bits that `type` names to `width`, by the type's sign.
Value extend(Lowering *l, Value value, PtxType type, Width width);

Value read_operand(Lowering *l, const PtxOperand *operand, PtxType type);
Value source(Lowering *l, size_t index, PtxType type);
// A register wider than `type` gets the sign of a signed type. The value has it, or zeros, already.
void write_operand(Lowering *l, const PtxOperand *operand, Value value, PtxType type);
void result(Lowering *l, Value value);
// The address of a variable in its own space, and that space.
Value variable_address(Lowering *l, const PtxVariable *variable, PtxSpace *space);
Value special_register(Lowering *l, const char *name);

// The step stays where it is only until the next one is added.
Step *add_step(Lowering *l, Op op);
void add_input(Step *step, Value value);
Value add_output(Lowering *l, Step *step, Width width);
void move(Lowering *l, Value to, Value from);
// Adds a lanewise step and returns its result. Operands are resized to what the row takes.
Value compute_op(Lowering *l, Op op, const Value operands[4]);
#define COMPUTE(l, op, ...) compute_op(l, op, (const Value[4]){__VA_ARGS__})
#define COMPUTE_AS(l, name, type, ...) COMPUTE(l, op_find(name, type), __VA_ARGS__)
// The rule for an instruction of one type that is its row and nothing more.
void lower_as_row(Lowering *l);

// Makes the last step end the run, and continues in a new one, which becomes its `next`.
void continue_in_new_run(Lowering *l);
// Ends the run with a jump that a card does not execute.
void jump_to(Lowering *l, uint32_t run);
void branch_to(Lowering *l, Value condition, uint32_t run);
uint32_t run_of_label(Lowering *l, uint32_t instruction_index);
// Schedules a function for lowering, if it is new.
void require_function(Lowering *l, LinkedFunction linked);

// float.c: `.rn` and its like, as a mode of <fenv.h>; and steps that run under that mode.
int take_rounding(Lowering *l);
void set_rounding(Lowering *l, int mode);
Value flush_if(Lowering *l, bool ftz, Value value, PtxType type);
// The min or max of two floats, under the instruction's .NaN and .xorsign.abs.
Value float_extreme(Lowering *l, Value a, Value b, PtxType type);

// compare.c: the instruction's comparison, and its .and, .or or .xor with the last operand.
Value compare_values(Lowering *l, Value a, Value b, PtxType type);
Op take_combination(Lowering *l);
Value combine(Lowering *l, Op combination, Value outcome);

// convert.c: under the instruction's .rni and its like.
Value round_to_whole(Lowering *l, Value value, PtxType type, bool then_truncated);
Value float_to_integer(Lowering *l, Value value, PtxType to, PtxType from);

static inline bool is_narrow_float(PtxType type) { return type >= PTX_F16 && type <= PTX_BF16X2; }

// memory.c
typedef struct {
  Value start;
  uint64_t offset;
  PtxSpace space;
} LoweredAddress;

PtxSpace take_space(Lowering *l);
// `space` is the one that the instruction names. A variable brings its own.
LoweredAddress read_address(Lowering *l, const PtxOperand *operand, PtxSpace space);
// Adds the offset to the start, and returns that.
Value whole_address(Lowering *l, LoweredAddress *address);
// For an instruction that reaches only shared memory: a start of 32 bits there, and no offset.
LoweredAddress read_shared_address(Lowering *l, const PtxOperand *operand, PtxSpace space);
// A plain access that is complete but for its data.
Step access_at(Lowering *l, Op op, LoweredAddress address, unsigned element_bytes,
               unsigned elements);
Step *add_access(Lowering *l, Step access);
// Adds a plain load into `values`, or a store of them.
void access_values(Lowering *l, Op op, LoweredAddress address, unsigned element_bytes,
                   unsigned elements, Value *values);

// warp.c: ends the run with a step at which threads meet.
Step *meet(Lowering *l, Op op, int mode, const Value *inputs, size_t count);
// The step after that, whose outputs are the value and the predicate that each thread gets.
Step *collect_results(Lowering *l);

// check.c
void lower_check(Lowering *l);
void add_test(Lowering *l, Check check, Value fails, Value a, Value b);

// call.c
void place_variables(Lowering *l);
void lower_call(Lowering *l);
