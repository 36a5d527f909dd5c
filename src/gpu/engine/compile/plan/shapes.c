// Finds each value's shape. All start unknown, and only ever become less regular.
#include "gpu/engine/compile/plan/blueprint.h"
#include "gpu/ir/analysis/control_flow.h"
#include "gpu/ir/windows.h"

static const LaneShape VECTOR = {.kind = SHAPE_VECTOR};

static uint8_t zero_bits_of(uint64_t bits) { return bits ? (uint8_t)__builtin_ctzll(bits) : 64; }

bool thread_formula(const Blueprint *plan, Preset preset, uint32_t *divisor, uint32_t *modulus) {
  const uint32_t *block = plan->options.block, warp_size = plan->graph->warp_size;
  *divisor = preset.kind == PRESET_WARP ? warp_size : 1;
  *modulus = preset.kind == PRESET_LANE ? warp_size : 0;
  if (preset.kind != PRESET_THREAD_INDEX)
    return preset.kind == PRESET_LANE || preset.kind == PRESET_WARP;
  for (uint64_t axis = 0; axis < preset.bits; axis++) *divisor *= block[axis];
  if (*divisor * block[preset.bits] < plan->threads) *modulus = block[preset.bits];
  return true;
}

bool known_bits(const Blueprint *plan, Value value, uint64_t *bits) {
  const ValueInfo *info = graph_value(plan->graph, value);
  if (info->definer != DEFINED_AS_PRESET) return false;
  switch (info->preset.kind) {
  case PRESET_CONSTANT: *bits = info->preset.bits; break;
  case PRESET_BLOCK_DIM:
    *bits = info->preset.bits ? plan->options.block[info->preset.bits] : plan->row_threads;
    break;
  case PRESET_THREAD_INDEX: *bits = 0; return plan->options.block[info->preset.bits] == 1;
  default: return false;
  }
  return true;
}

static LaneShape shape_of_formula(const Blueprint *plan, uint32_t divisor, uint32_t modulus) {
  LaneShape shape = {.kind = SHAPE_PATTERN};
  uint32_t lanes = plan->options.chunk_lanes, scalars = 0;
  if (!modulus) modulus = UINT32_MAX;
  for (uint32_t thread = 0; thread < align_up(plan->threads, lanes); thread++) {
    uint32_t scalar = (thread - thread % lanes) / divisor % modulus;
    int32_t beyond = (int32_t)(thread / divisor % modulus - scalar);
    if (thread < lanes) shape.pattern[thread] = beyond;
    if (thread < plan->threads && shape.pattern[thread % lanes] != beyond) return VECTOR;
    scalars |= scalar;
  }
  shape.is_common = !scalars;
  shape.zero_bits = zero_bits_of(scalars);
  return shape;
}

static LaneShape shape_of_preset(const Blueprint *plan, Value value) {
  uint32_t divisor, modulus;
  uint64_t bits = 1;
  if (!known_bits(plan, value, &bits)) {
    if (thread_formula(plan, graph_value(plan->graph, value)->preset, &divisor, &modulus))
      return shape_of_formula(plan, divisor, modulus);
    bits = 1;
  }
  return (LaneShape){.kind = SHAPE_PATTERN, .is_common = true, .zero_bits = zero_bits_of(bits)};
}

bool has_left_loop(const Blueprint *plan, Value value, uint32_t run) {
  const Graph *graph = plan->graph;
  const ValueInfo *info = graph_value(graph, value);
  if (info->definer == DEFINED_AS_PRESET || is_invariant(plan->varies[value])) return false;
  for (uint32_t i = graph_run(graph, info->run)->loop;
       i != NO_LOOP && !loop_contains(&graph->loops.items[i], run);
       i = graph->loops.items[i].parent)
    if (plan->loop_diverges[i]) return true;
  return false;
}

LaneShape shape_at(const Blueprint *plan, Value value, uint32_t run) {
  return has_left_loop(plan, value, run) ? VECTOR : plan->values[value].shape;
}

const Step *collected_step(const Blueprint *plan, uint32_t run) {
  return run_last_step(graph_run(plan->graph, graph_run(plan->graph, run)->predecessors[0]));
}

bool access_has_one_place(const Blueprint *plan, const Step *step) {
  uint64_t window = step->detail.access.window, roots = roots_of_step(plan->roots, step);
  if (step->op == OP_ATOMIC || window == LOCAL_WINDOW || step->detail.access.fetch.shape)
    return false;
  if (window) return true;
  if (step->site.order != ORDER_WEAK) return false;
  bool has_stack = plan->graph->functions.count > 1 || plan->graph->info->local_bytes;
  for (unsigned i = 0; i < plan->roots->count; i++)
    if (plan->roots->presets[i].kind != PRESET_CONSTANT) roots &= ~(UINT64_C(1) << i);
  return !has_stack || !roots;
}

static LaneShape shape_of_step(const Blueprint *plan, const Step *step, uint32_t run) {
  LaneShape shape = {.kind = SHAPE_PATTERN, .is_common = true};
  for (unsigned k = 0; k < step->in_count; k++)
    if (shape_at(plan, step->in[k], run).kind == SHAPE_UNKNOWN) return (LaneShape){0};
  if (op_is_lanewise(step->op)) return pattern_of_step(plan, step, run, &shape), shape;
  if (step->op == OP_UNSET) return shape_at(plan, step->in[CHECK_A], run);
  if (step->op == OP_COLLECT) return collected_step(plan, run)->op == OP_BARRIER ? shape : VECTOR;
  if (step->op != OP_LOAD || !access_has_one_place(plan, step)) return VECTOR;
  for (unsigned k = 0; k < ACCESS_DATA; k++) {
    LaneShape part = shape_at(plan, step->in[k], run);
    if (!shape_is_flat(&part)) return VECTOR;
    shape.is_common &= part.is_common;
  }
  return shape;
}

// Returns whether it changed.
static bool widen_shape(LaneShape *shape, LaneShape more) {
  LaneShape old = *shape;
  if (more.kind == SHAPE_UNKNOWN || old.kind == SHAPE_VECTOR) return false;
  if (old.kind == SHAPE_UNKNOWN) return *shape = more, true;
  if (more.kind == SHAPE_VECTOR || memcmp(old.pattern, more.pattern, sizeof old.pattern) != 0)
    return *shape = VECTOR, true;
  shape->is_common &= more.is_common;
  if (more.zero_bits < old.zero_bits) shape->zero_bits = more.zero_bits;
  return shape->is_common != old.is_common || shape->zero_bits != old.zero_bits;
}

static bool update_run(Blueprint *plan, uint32_t r) {
  const Run *run = graph_run(plan->graph, r);
  bool changed = false;
  VEC_FOR_EACH (phi, &run->phis)
    for (uint32_t k = 0; k < run->predecessor_count; k++) {
      uint32_t from = run->predecessors[k];
      if (!plan->runs[from].is_live) continue;
      LaneShape in = plan->runs[r].mixes_lanes ? VECTOR : shape_at(plan, phi->in[k], from);
      changed |= widen_shape(&plan->values[phi->out].shape, in);
    }
  VEC_FOR_EACH (step, &run->steps)
    for (unsigned k = 0; k < step->out_count; k++)
      changed |= widen_shape(&plan->values[step->out[k]].shape, shape_of_step(plan, step, r));
  return changed;
}

void plan_shapes(Blueprint *plan) {
  for (Value value = 1; value < plan->graph->values.count; value++)
    if (graph_value(plan->graph, value)->definer == DEFINED_AS_PRESET)
      plan->values[value].shape = shape_of_preset(plan, value);
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t r = 0; r < plan->graph->runs.count; r++)
      if (plan->runs[r].is_live) changed |= update_run(plan, r);
  }
}
