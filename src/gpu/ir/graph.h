// The graph of a kernel and of the functions that it calls: runs of steps over values, in SSA form.
// It describes one thread. docs/architecture.md defines the terms.
#pragma once
#include "gpu/ir/kernel_info.h"
#include "gpu/ir/link.h"
#include "gpu/ir/step.h"

#define NO_RUN UINT32_MAX
#define NO_LOOP UINT32_MAX

// PRESET(enumerator, name in a dump)
#define PRESET_KINDS(PRESET)                                                                       \
  PRESET(CONSTANT, "")           /* `bits`; a predicate is 0 or 1 */                               \
  PRESET(UNSET, "unset")         /* a register that is read before anything is written to it */    \
  PRESET(PARAMETER, "parameter") /* `bytes` at the offset `bits` */                                \
  PRESET(VARIABLE, "variable")   /* the address of entry `bits` of Graph.variables */              \
  PRESET(BLOCK_DIM, "blockDim")  /* for these four, `bits` is the axis */                          \
  PRESET(GRID_DIM, "gridDim")                                                                      \
  PRESET(BLOCK_INDEX, "blockIdx")                                                                  \
  PRESET(THREAD_INDEX, "threadIdx")                                                                \
  PRESET(LANE, "lane")                                                                             \
  PRESET(WARP, "warp")                                                                             \
  PRESET(MULTIPROCESSOR, "multiprocessor")                                                         \
  PRESET(MULTIPROCESSORS, "multiprocessors")                                                       \
  PRESET(IS_COOPERATIVE, "is_cooperative")                                                         \
  PRESET(DYNAMIC_SHARED_BYTES, "dynamic_shared_bytes")                                             \
  PRESET(SHARED_BYTES, "shared_bytes")                                                             \
  PRESET(FRAME, "frame") /* where the running function's frame starts in the thread's stack */

typedef enum {
#define PRESET(enumerator, name) PRESET_##enumerator,
  PRESET_KINDS(PRESET)
#undef PRESET
} PresetKind;

// A value that no step computes.
typedef struct {
  PresetKind kind;
  uint32_t bytes;
  uint64_t bits;
} Preset;

typedef enum { DEFINED_NOWHERE, DEFINED_AS_PRESET, DEFINED_BY_PHI, DEFINED_BY_STEP } Definer;

typedef struct {
  Width width;
  Definer definer;
  uint32_t run, index; // of its phi or step
  Preset preset;
} ValueInfo;

typedef struct {
  Value out;
  Value *in; // one for each of the run's predecessors
} Phi;

typedef VEC(Step) Steps;

// A place in a tree. A run's descendants are those whose `begin` lies from its own up to its `end`.
typedef struct {
  uint32_t parent; // NO_RUN at a root
  uint32_t begin, end;
} TreeNode;

// A basic block. The last step is the only one that transfers control, or at which threads meet.
typedef struct {
  VEC(Phi) phis;
  Steps steps;
  uint32_t next, taken; // runs, or NO_RUN
  uint32_t function;
  // From analysis/control_flow.h:
  const uint32_t *predecessors; // in rising order, each once
  uint32_t predecessor_count;
  TreeNode dominators, post_dominators;
  uint32_t loop; // the innermost that it is in, or NO_LOOP
} Run;

// The runs from `head` to `latch`. Only the latch leads back to the head.
typedef struct {
  uint32_t head, latch;
  uint32_t parent; // or NO_LOOP
  uint32_t depth;  // 1 for an outermost loop
  bool is_natural; // it is entered only at its head
} Loop;

typedef struct {
  LinkedFunction linked;
  uint32_t entry; // a run, which nothing leads to
  uint32_t stack_bytes;
} DeviceFunction;

typedef struct {
  const char *name;
  uint32_t bytes;
  const PtxVariable *declared; // NULL for the dynamic array
} SharedVariable;

typedef struct {
  unsigned warp_size;
  KernelInfo *info;
  Arena *lasting; // holds `info` and every name
  VEC(ValueInfo) values;
  VEC(Run) runs;
  VEC(Loop) loops;               // by their heads
  VEC(DeviceFunction) functions; // the kernel first
  VEC(LinkedVariable) variables; // in global and constant memory
  VEC(SharedVariable) shared;    // entry DYNAMIC_SHARED is the dynamic array
  bool uses_dynamic_shared, may_recurse;
  bool is_ssa; // each value is defined once, before every use
  Map presets;
  Arena arena;
} Graph;

// A value that is yet to be defined.
Value graph_add_value(Graph *graph, Width width);
Value graph_preset(Graph *graph, Width width, Preset preset);
Value graph_constant(Graph *graph, Width width, uint64_t bits);
uint32_t graph_add_run(Graph *graph, uint32_t function);
// Ends a pass: drops the steps whose op is OP_NONE and the phis without a value, and notes where
// each value is defined.
void graph_tidy(Graph *graph);
// Makes whatever uses a value use its entry in `replacements` instead, unless that is NO_VALUE.
void graph_replace_uses(Graph *graph, const Value *replacements);
// A copy of the code to rework, which borrows all else from `graph`.
Graph graph_copy_code(const Graph *graph);
void graph_free_code(Graph *graph);
void graph_free(Graph *graph);

// Declares `step` as a pointer to each step in turn.
#define FOR_EACH_STEP(step, graph)                                                                 \
  VEC_FOR_EACH (step##_run, &(graph)->runs)                                                        \
    VEC_FOR_EACH (step, &step##_run->steps)

static inline ValueInfo *graph_value(const Graph *graph, Value value) {
  return &graph->values.items[value];
}
static inline Run *graph_run(const Graph *graph, uint32_t run) { return &graph->runs.items[run]; }
static inline Step *run_last_step(const Run *run) { return &VEC_LAST(&run->steps); }

static inline bool graph_is_preset(const Graph *graph, Value value, PresetKind kind) {
  const ValueInfo *info = graph_value(graph, value);
  return info->definer == DEFINED_AS_PRESET && info->preset.kind == kind;
}
static inline bool graph_is_constant(const Graph *graph, Value value) {
  return graph_is_preset(graph, value, PRESET_CONSTANT);
}
static inline bool graph_equals(const Graph *graph, Value value, uint64_t bits) {
  return graph_is_constant(graph, value) && graph_value(graph, value)->preset.bits == bits;
}

// What defines a value, or NULL if something else does.
static inline Step *graph_step_of(const Graph *graph, Value value) {
  const ValueInfo *info = graph_value(graph, value);
  if (info->definer != DEFINED_BY_STEP) return NULL;
  return &graph_run(graph, info->run)->steps.items[info->index];
}
static inline Phi *graph_phi_of(const Graph *graph, Value value) {
  const ValueInfo *info = graph_value(graph, value);
  if (info->definer != DEFINED_BY_PHI) return NULL;
  return &graph_run(graph, info->run)->phis.items[info->index];
}

// Puts the different runs that it leads to into `successors`, and returns how many there are.
static inline unsigned run_successors(const Run *run, uint32_t successors[2]) {
  successors[0] = run->next;
  successors[1] = run->taken;
  return run->next == NO_RUN ? 0 : run->taken == NO_RUN || run->taken == run->next ? 1 : 2;
}
