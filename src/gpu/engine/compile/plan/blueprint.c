#include "gpu/engine/compile/plan/blueprint.h"

#include "gpu/ir/windows.h"

#include "gpu/ir/analysis/control_flow.h"

// Of steps times chunks: beyond the first, fewer chunks compile sooner; beyond the second, never.
enum { PLENTY_OF_CODE = 3000, MOST_CODE = 60000 };

static void note_use(Blueprint *plan, const Stage *stage, Value value, uint32_t run) {
  const ValueInfo *info = graph_value(plan->graph, value);
  if (info->definer == DEFINED_AS_PRESET) return;
  ValuePlan *own = &plan->values[value];
  bool has_left = has_left_loop(plan, value, run);
  own->leaves_loop |= has_left;
  own->leaves_stage |= stage->node_of[info->run] == NO_NODE;
  own->leaves_node |= !has_left && stage->node_of[info->run] != stage->node_of[run] &&
                      stage->node_of[info->run] != NO_NODE;
}

// Returns how much code it makes.
static size_t note_uses(Blueprint *plan, const Stage *stage, uint32_t r) {
  enum { COST_OF_LOAD = 3, COST_OF_STORE = 8, COST_OF_RUN = 3 };
  size_t cost = COST_OF_RUN;
  const Run *run = graph_run(plan->graph, r);
  VEC_FOR_EACH (step, &run->steps) {
    if (plan->is_proved[step->number]) continue;
    for (unsigned k = 0; k < step->in_count; k++) note_use(plan, stage, step->in[k], r);
    cost += step->op == OP_LOAD ? COST_OF_LOAD : op_is_access(step->op) ? COST_OF_STORE : 1;
  }
  uint32_t successors[2];
  for (unsigned k = live_successors(plan, r, successors); k-- > 0;) {
    const Run *next = graph_run(plan->graph, successors[k]);
    VEC_FOR_EACH (phi, &next->phis)
      note_use(plan, stage, phi->in[run_predecessor_index(next, r)], r);
  }
  return cost;
}

static unsigned registers_of(const Blueprint *plan, Value value) {
  Width width = graph_value(plan->graph, value)->width;
  if (plan->values[value].shape.kind != SHAPE_VECTOR || width == WIDTH_PREDICATE) return 0;
  return width == WIDTH_64 ? 2 : 1;
}

// The vector registers that a chunk needs for what its greediest loop carries from trip to trip.
static unsigned most_carried_registers(const Blueprint *plan) {
  unsigned most = 0;
  for (size_t i = 0; i < plan->graph->loops.count; i++) {
    unsigned carried = 0;
    VEC_FOR_EACH (phi, &graph_run(plan->graph, plan->graph->loops.items[i].head)->phis)
      carried += registers_of(plan, phi->out);
    if (carried > most) most = carried;
  }
  return most;
}

// A volatile access counts, since code that uses it in shared memory expects a warp to run in step.
static bool needs_whole_warps(const Blueprint *plan) {
  if (plan->options.is_metered) return true;
  FOR_EACH_STEP (step, plan->graph) {
    if (step->op == OP_COLLECTIVE || step->op == OP_ACTIVE_MASK || step->op == OP_MATRIX ||
        step->op == OP_MATRIX_ORDER || step->site.order == ORDER_VOLATILE)
      return true;
  }
  return false;
}

// Where a warp runs in step, plain accesses may rest on that too. With checks on, a screen finds
// those and leaves their blocks to the interpreter.
static bool has_unscreened_lockstep(const Blueprint *plan) {
  return plan->options.is_lockstep && !plan->options.is_checked;
}

static bool reads_what_it_writes(const Blueprint *plan, const Stage *stage) {
  uint64_t roots[2] = {0};
  bool is_shared[2] = {false};
  VEC_FOR_EACH (node, &stage->nodes) FOR_EACH_RUN_OF(run, plan, node)
  VEC_FOR_EACH (step, &graph_run(plan->graph, run)->steps) {
    if (!op_is_access(step->op)) continue;
    const AccessDetail *detail = &step->detail.access;
    roots[step->op != OP_LOAD] |= roots_of_step(plan->roots, step);
    is_shared[step->op != OP_LOAD] |= detail->window == SHARED_WINDOW || detail->may_be_shared;
  }
  return roots[0] & roots[1] || (is_shared[0] && is_shared[1]);
}

static bool knows_its_warp(const Blueprint *plan) {
  const Graph *graph = plan->graph;
  for (Value value = 1; value < graph->values.count; value++)
    if (graph_is_preset(graph, value, PRESET_LANE) || graph_is_preset(graph, value, PRESET_WARP))
      return true;
  return needs_whole_warps(plan) || has_unscreened_lockstep(plan);
}

// Only within one row of the block do the lanes of a chunk reach neighbouring addresses.
static void lay_out_rows(Blueprint *plan) {
  enum { NARROW_CHUNK = 8 };
  CodeOptions *options = &plan->options;
  uint32_t width = plan->row_threads = options->block[0],
           rows = options->block[1] * options->block[2];
  uint32_t lanes = width > NARROW_CHUNK ? options->chunk_lanes : NARROW_CHUNK,
           padded = (uint32_t)align_up(width, lanes);
  if (rows > 1 && padded < 2 * width && padded * rows <= MAX_BLOCK_WARPS * WARP_SIZE &&
      !knows_its_warp(plan)) {
    options->chunk_lanes = (uint8_t)lanes;
    options->block[0] = padded;
  } else if (rows > 1 && width % MAX_CHUNK_LANES == NARROW_CHUNK) {
    options->chunk_lanes = NARROW_CHUNK;
  }
  plan->threads = options->block[0] * rows;
}

// A group has more only where a warp needs them.
enum { USUAL_CHUNKS = 4 };

// Several chunks hide each other's latency and share their scalars, while their registers last.
static unsigned choose_chunks(const Blueprint *plan, size_t steps) {
  unsigned lanes = plan->options.chunk_lanes, chunks = USUAL_CHUNKS;
  bool is_whole = needs_whole_warps(plan);
  VEC_FOR_EACH (stage, &plan->stages)
    is_whole |= has_unscreened_lockstep(plan) && reads_what_it_writes(plan, stage);
  unsigned least = is_whole ? plan->graph->warp_size / lanes : 1;
  unsigned registers = most_carried_registers(plan) + 2;
  unsigned all_chunks = (plan->threads + lanes - 1) / lanes;
  // All chunks go round a loop until the last lane leaves it.
  for (size_t i = 0; i < plan->graph->loops.count; i++)
    if (plan->loop_diverges[i]) chunks = USUAL_CHUNKS / 2;
  if (chunks < least) return least;
  while (chunks > least &&
         (chunks * registers > plan->options.vector_registers || chunks * steps > PLENTY_OF_CODE ||
          4 * align_up(all_chunks, chunks) > 5 * all_chunks))
    chunks /= 2;
  return chunks;
}

bool blueprint_draw(Blueprint *plan, const Kernel *kernel, CodeOptions options) {
  const Graph *graph = &kernel->graph;
  *plan = (Blueprint){
      .graph = graph, .varies = kernel->varies, .roots = &kernel->roots, .options = options};
  lay_out_rows(plan);
  plan->runs = ARENA_NEW(&plan->arena, RunPlan, graph->runs.count);
  plan->values = ARENA_NEW(&plan->arena, ValuePlan, graph->values.count);
  plan->loop_is_cut = ARENA_NEW(&plan->arena, bool, graph->loops.count);
  plan->loop_diverges = ARENA_NEW(&plan->arena, bool, graph->loops.count);
  if (graph->info->site_count > MOST_CODE || !plan_stages(plan)) return false;
  for (bool learned = true; learned;) {
    plan_shapes(plan);
    learned = false;
    VEC_FOR_EACH (stage, &plan->stages) learned |= plan_waits(plan, stage);
  }
  plan_nans(plan);
  plan_covers(plan);
  plan_proofs(plan);
  size_t steps = 0;
  VEC_FOR_EACH (stage, &plan->stages)
    VEC_FOR_EACH (node, &stage->nodes)
      FOR_EACH_RUN_OF(run, plan, node) steps += note_uses(plan, stage, run);
  plan->chunks = choose_chunks(plan, steps);
  FOR_EACH_STEP (step, graph)
    if (step->op == OP_LOAD && steps < PLENTY_OF_CODE / USUAL_CHUNKS)
      plan->updated_roots |= roots_of_step(plan->roots, step) & plan->roots->written;
  return plan->chunks * steps <= MOST_CODE;
}

void blueprint_free(Blueprint *plan) {
  VEC_FOR_EACH (stage, &plan->stages) VEC_FREE(&stage->nodes);
  VEC_FREE(&plan->stages);
  arena_free(&plan->arena);
}
