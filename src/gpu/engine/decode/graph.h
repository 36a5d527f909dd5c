// The decoder's working form: runs of steps over values, and the passes that rework it.
#pragma once
#include "base/map.h"
#include "base/vec.h"
#include "gpu/engine/link.h"
#include "gpu/engine/program.h"

typedef uint32_t Value; // an index into Graph.values
enum { NO_VALUE = 0 };
#define NO_RUN UINT32_MAX

// What a value depends on.
enum { VARIES_BY_THREAD = 1, VARIES_BY_BLOCK = 2, VARIES_FREELY = 7 };

typedef struct {
  Width width;
  bool is_preset;
  Preset preset;
  // From graph_survey:
  uint32_t definitions, uses;
  uint32_t run, step; // of the last definition
  bool is_single;     // a preset, or defined once and before every use
  uint8_t varies;
  // From hoisting and assignment:
  bool is_hoisted, is_steady;
  bool is_lasting; // it outlives a run
  Slot slot;
} ValueInfo;

typedef struct {
  Op op;
  Value out[MAX_OUTPUTS], in[MAX_INPUTS];
  uint8_t out_count, in_count;
  bool is_pinned; // it runs under a rounding mode, so it must stay where it is
  bool polls;     // its result or its timing can show what other threads have done
  Detail detail;
  Site site;
} Step;

typedef VEC(Step) Steps;

// The last step is the only one that transfers control.
typedef struct {
  Steps steps;
  uint32_t next, taken; // runs, or NO_RUN
  uint32_t function;
  uint32_t dominator; // the nearest run through which every way here leads
} Run;

typedef struct {
  LinkedFunction linked;
  uint32_t entry; // a run
  uint32_t stack_bytes;
} Function;

typedef struct {
  Arena *arena; // outlives the graph
  Kernel *kernel;
  VEC(ValueInfo) values;
  Map presets;
  VEC(Run) runs;
  VEC(Function) functions; // the kernel first
  VEC(SharedVariable) shared;
  Steps setup[SETUP_COUNT];
  Value stack_pointer;
  bool may_recurse;
} Graph;

Value graph_register(Graph *graph, Width width);
Value graph_preset(Graph *graph, Width width, Preset preset);
Value graph_constant(Graph *graph, Width width, uint64_t bits);
uint32_t graph_add_run(Graph *graph, uint32_t function);
// Drops the steps whose op is OP_NONE, and recomputes what ValueInfo says of the rest.
void graph_survey(Graph *graph);
void graph_free(Graph *graph);

static inline ValueInfo *graph_value(const Graph *graph, Value value) {
  return &graph->values.items[value];
}
static inline bool graph_is_constant(const Graph *graph, Value value) {
  const ValueInfo *info = graph_value(graph, value);
  return info->is_preset && info->preset.kind == PRESET_CONSTANT;
}
// The step that defines a single value, or NULL.
static inline Step *graph_definition(const Graph *graph, Value value) {
  const ValueInfo *info = graph_value(graph, value);
  if (!info->is_single || info->is_preset) return NULL;
  return &graph->runs.items[info->run].steps.items[info->step];
}
static inline bool step_is_move(const Step *step) {
  return step->op == OP_mov_u32 || step->op == OP_mov_u64 || step->op == OP_mov_pred;
}

// Whether the run is where a failed test of an array's bounds leads.
bool reports_bad_index(const Graph *graph, uint32_t run);
// Part of simplify_steps.
void narrow_addresses(Graph *graph);
// Part of analyze_steps: finds the steps that a card would overlap or merge.
void relate_steps(Graph *graph);
// Part of analyze_steps: fills in each Reach of the kernel.
void find_reaches(Graph *graph);

// The passes, in the order in which they run.
bool lower_kernel(Graph *graph, LinkedFunction kernel, Diag *diag);
void order_runs(Graph *graph);
void simplify_steps(Graph *graph);
void analyze_steps(Graph *graph);
void hoist_invariants(Graph *graph);
void find_steady_values(Graph *graph);
void assign_slots(Graph *graph);
void emit_code(Graph *graph);
