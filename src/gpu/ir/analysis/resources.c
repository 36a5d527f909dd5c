// From the pressure on registers to what ptxas would make of it.
#include "gpu/ir/analysis/resources.h"

#include <math.h>

#include "device/occupancy.h"
#include "gpu/ir/analysis/edges.h"
#include "gpu/ir/analysis/pressure.h"
#include "gpu/ir/analysis/tail_calls.h"
#include "gpu/ir/analysis/unrolling.h"
#include "gpu/ir/pass/passes.h"

enum {
  OVERHEAD = 5,           // with a stack pointer, and the gaps that aligned pairs leave
  FEWEST_WITH_CALLS = 24, // the calling convention's; nor does ptxas accept a lower bound
  MOST_RESIDENT_THREADS = 2048,
  RETURN_ADDRESS_BYTES = 8,
  FRAME_GRANULE = 8,
};

static uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }
static uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

// `.maxnreg` is __maxnreg__ or -maxrregcount, and __launch_bounds__ overrides it.
static uint32_t bound_of(const Graph *graph) {
  const PtxFunction *kernel = graph->functions.items[0].linked.function;
  uint32_t threads = graph->info->max_threads, bound = NVIDIA_THREAD_REGISTERS;
  if (kernel->max_registers) bound = smaller(bound, kernel->max_registers);
  if (threads) bound = occupancy_most_registers(threads, 1);
  // ptxas ignores a number of blocks that no SM holds.
  if (threads && kernel->min_blocks && kernel->min_blocks <= MOST_RESIDENT_THREADS / threads)
    bound = occupancy_most_registers(threads, kernel->min_blocks);
  return larger(bound, FEWEST_WITH_CALLS);
}

// ptxas starts loads early, until more registers would cost the SM a warp.
static float with_early_loads(float needed, float eager) {
  static const float STEPS[] = {32, 40, 48, 56, 64, 72, 80, 96, 128, 168};
  float wanted = needed + eager, bearable = needed + fminf(eager / 8, 3);
  for (size_t i = 0; i < COUNT_OF(STEPS); i++)
    if (bearable <= STEPS[i]) return fminf(wanted, STEPS[i]);
  return bearable;
}

// The registers that a run would like, if nothing bounded them. A function's come on top of those
// that the kernel keeps across a call.
static Pressure demand_of(const Graph *graph, uint32_t run, Pressure pressure, float kept_by_kernel,
                          const uint32_t *array_words) {
  uint32_t function = graph_run(graph, run)->function;
  if (array_words[function])
    pressure = (Pressure){.needed = fmaxf(pressure.needed, (float)array_words[function] + 2)};
  pressure.needed += OVERHEAD + (function ? kept_by_kernel : 0);
  return pressure;
}

// By function: the words of the arrays that only nvcc gets out of memory.
static uint32_t *find_array_words(const Graph *graph) {
  uint32_t *words = alloc_zeroed(graph->functions.count, sizeof *words);
  bool *is_unrollable = find_unrollable_frames(graph);
  for (size_t f = 0; f < graph->functions.count; f++) {
    uint32_t own = is_unrollable[f] ? function_local_bytes(&graph->functions.items[f]) / 4 : 0;
    words[f] = own < NVIDIA_THREAD_REGISTERS - OVERHEAD ? own : 0;
  }
  free(is_unrollable);
  return words;
}

// Before it spills, ptxas finds room for some of what is not unavoidable.
static uint32_t spills_of(float needed, uint32_t unavoidable, uint32_t bound) {
  float slack = fmaxf(0, needed - OVERHEAD - (float)unavoidable);
  return (uint32_t)fmaxf(0, needed - (float)bound - fminf(slack / 2, (float)bound / 8));
}

static void count_registers(const Graph *graph, const Pressures *pressures, float kept_by_kernel,
                            Resources *resources) {
  uint32_t bound = bound_of(graph), *array_words = find_array_words(graph);
  float most = graph->functions.count > 1 ? FEWEST_WITH_CALLS : 0;
  uint16_t *spills = NULL;
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    Pressure demand = demand_of(graph, r, pressures->of_run[r], kept_by_kernel, array_words);
    most = fmaxf(most, with_early_loads(demand.needed, demand.eager));
    uint32_t spilled = spills_of(demand.needed, pressures->unavoidable, bound);
    if (!spilled) continue;
    if (!spills) spills = ARENA_NEW(graph->lasting, uint16_t, graph->runs.count);
    spills[r] = (uint16_t)smaller(spilled, UINT16_MAX);
    resources->spilled_registers = larger(resources->spilled_registers, spills[r]);
  }
  free(array_words);
  resources->spills = spills;
  resources->registers = smaller((uint32_t)ceilf(most / 2) * 2, bound);
  // Even with no bound, ptxas may spill a few to make room for another warp.
  resources->least_registers = smaller(pressures->unavoidable * 15 / 16, resources->registers);
}

// A function that calls saves where it returns to, one register more, and those that it keeps.
// nvcc may do with fewer of those, and with fewer variables in memory.
static CardFrame frame_of(const DeviceFunction *function, bool saves, float kept) {
  uint32_t locals = function_local_bytes(function), saved = saves ? 4 * (uint32_t)kept : 0;
  uint32_t link = saves ? RETURN_ADDRESS_BYTES : 0;
  return (CardFrame){(uint32_t)align_up(locals + saved + link + link / 2, FRAME_GRANULE),
                     link + (locals + saved) / 2};
}

// From each function to those that it may call. A call through a pointer leads to one further node,
// and that to every function whose address is taken.
static Edges find_calls(const Graph *graph, const bool *is_tail_call) {
  uint32_t count = (uint32_t)graph->functions.count;
  Edges calls = {0};
  Map by_address = {0};
  VEC_FOR_EACH (function, &graph->functions) {
    uint64_t address = link_function_address(function->linked.module, function->linked.function);
    *map_slot(&by_address, &address, sizeof address) = function;
  }
  VEC_FOR_EACH (run, &graph->runs) {
    const Step *call = run_last_step(run);
    if (call->op != OP_CALL || is_tail_call[call->number]) continue;
    const Preset *preset = &graph_value(graph, call->in[0])->preset;
    const DeviceFunction *callee = graph_is_constant(graph, call->in[0])
                                       ? map_get(&by_address, &preset->bits, sizeof preset->bits)
                                       : NULL;
    edges_add(&calls, run->function, callee ? (uint32_t)(callee - graph->functions.items) : count);
  }
  LinkedFunctions targets = link_indirect_targets(graph->functions.items->linked.module->linker);
  VEC_FOR_EACH (target, &targets) {
    uint64_t address = link_function_address(target->module, target->function);
    const DeviceFunction *callee = map_get(&by_address, &address, sizeof address);
    if (callee) edges_add(&calls, count, (uint32_t)(callee - graph->functions.items));
  }
  VEC_FREE(&targets);
  map_free(&by_address);
  edges_index(&calls, count + 1);
  return calls;
}

// If calls form a cycle, some function is never without a caller that is yet to be settled.
static uint32_t deepest_chain(const Graph *graph, const CardFrame *frames,
                              const bool *is_tail_call) {
  Edges calls = find_calls(graph, is_tail_call);
  uint32_t count = (uint32_t)graph->functions.count + 1, settled = 0, bytes = 0;
  uint32_t *callers = alloc_zeroed(count, sizeof *callers);
  uint32_t *above = alloc_zeroed(count, sizeof *above);
  VEC(uint32_t) ready = {0};
  for (uint32_t f = 0; f < count; f++)
    FOR_EACH_EDGE (callee, &calls, f) callers[*callee]++;
  for (uint32_t f = 0; f < count; f++)
    if (!callers[f]) VEC_PUSH(&ready, f);
  for (; ready.count; settled++) {
    uint32_t f = ready.items[--ready.count];
    uint32_t depth = smaller(above[f] + frames[f].likely, INT32_MAX);
    bytes = larger(bytes, depth);
    FOR_EACH_EDGE (callee, &calls, f) {
      above[*callee] = larger(above[*callee], depth);
      if (!--callers[*callee]) VEC_PUSH(&ready, *callee);
    }
  }
  edges_free(&calls);
  VEC_FREE(&ready);
  free(callers);
  free(above);
  return settled == count ? bytes : UNBOUNDED_STACK;
}

static Resources measure(const Graph *graph, const Variation *varies) {
  size_t count = graph->functions.count;
  Pressures pressures = analyze_pressure(graph, varies);
  const bool *is_tail_call = count > 1 ? find_tail_calls(graph) : NULL;
  float *kept = alloc_zeroed(count, sizeof *kept);
  bool *calls = alloc_zeroed(count, sizeof *calls);
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    const Run *run = graph_run(graph, r);
    kept[run->function] = fmaxf(kept[run->function], pressures.of_run[r].kept);
    calls[run->function] |= run_last_step(run)->op == OP_CALL;
  }
  CardFrame *frames = ARENA_NEW(graph->lasting, CardFrame, count + 1);
  for (size_t f = 0; f < count; f++)
    frames[f] = frame_of(&graph->functions.items[f], f && calls[f], kept[f]);
  Resources resources = {.frames = frames,
                         .is_tail_call = is_tail_call,
                         .stack_bytes = count > 1 ? deepest_chain(graph, frames, is_tail_call)
                                                  : frames->likely,
                         .shared_places = analyze_placement(graph)};
  for (size_t f = 1; f < count; f++)
    resources.largest_frame = larger(resources.largest_frame, frames[f].likely);
  count_registers(graph, &pressures, kept[0], &resources);
  free(pressures.of_run);
  free(kept);
  free(calls);
  return resources;
}

static Graph without_checks(const Graph *graph) {
  Graph code = graph_copy_code(graph);
  FOR_EACH_STEP (step, &code) {
    if (step->op == OP_CHECK) step->op = OP_NONE;
    if (step->op != OP_UNSET) continue;
    step->op = move_op(graph_value(graph, step->out[0])->width);
    step->in[0] = step->in[CHECK_A];
  }
  propagate_copies(&code);
  graph_tidy(&code);
  remove_dead_code(&code);
  graph_tidy(&code);
  return code;
}

Resources analyze_resources(const Graph *graph, const Variation *varies) {
  Graph code = without_checks(graph);
  Resources resources = measure(&code, varies);
  graph_free_code(&code);
  return resources;
}

uint64_t resources_safe_depth(const Resources *resources, uint64_t stack_bytes) {
  uint32_t own = resources->frames->likely;
  if (resources->stack_bytes != UNBOUNDED_STACK) return UINT64_MAX;
  return own < stack_bytes ? (stack_bytes - own) / larger(resources->largest_frame, 1) : 0;
}
