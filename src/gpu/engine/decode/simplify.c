// Removes the steps that cost the interpreter time and a card nothing: copies, loads of parameters,
// and the arithmetic that an access can do for itself.
#include "gpu/engine/decode/graph.h"
#include "gpu/memory/address.h"

static void delete_step(Step *step) { step->op = OP_NONE; }

static Value original_of(const Graph *graph, Value value) {
  for (const Step *copy; (copy = graph_definition(graph, value)) && step_is_move(copy);) {
    if (!graph_value(graph, copy->in[0])->is_single) break;
    value = copy->in[0];
  }
  return value;
}

static void propagate_copies(Graph *graph) {
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (step, &run->steps) {
      for (unsigned k = 0; k < step->in_count; k++) step->in[k] = original_of(graph, step->in[k]);
    }
  }
}

static bool among(const Value *values, unsigned count, Value value) {
  for (unsigned k = 0; k < count; k++)
    if (values[k] == value) return true;
  return false;
}

// Whether `value`, an input of `definition`, is still the same at `use`, a step of `run`.
static bool is_unchanged(const Graph *graph, Value value, const Step *definition, const Run *run,
                         const Step *use) {
  if (graph_value(graph, value)->is_single) return true;
  if (run != &graph->runs.items[graph_value(graph, definition->out[0])->run]) return false;
  for (const Step *step = definition; step < use; step++)
    if (among(step->out, step->out_count, value)) return false;
  return true;
}

static bool is_uniform(const Graph *graph, Value value) {
  return !(graph_value(graph, value)->varies & VARIES_BY_THREAD);
}

// Moves `other`, an operand of the step that computes an index, into the access itself.
static bool absorb(const Graph *graph, Step *access, Op op, Value other) {
  enum { LARGEST_SCALE = 1 << 24 };
  AccessDetail *detail = &access->detail.access;
  bool constant = graph_is_constant(graph, other);
  uint64_t bits = graph_value(graph, other)->preset.bits;
  bool has_base = !graph_is_constant(graph, access->in[ACCESS_BASE]) ||
                  graph_value(graph, access->in[ACCESS_BASE])->preset.bits;
  switch (op) {
  case OP_add_u64:
    if (constant && !(bits >= SHARED_WINDOW && bits <= INT64_MAX))
      detail->offset += bits * detail->scale;
    else if (is_uniform(graph, other) && detail->scale == 1 && !has_base)
      access->in[ACCESS_BASE] = other;
    else
      return false;
    return true;
  case OP_shl_u64: bits = bits < 32 ? UINT64_C(1) << bits : 0; break;
  case OP_mul_lo_u64:
  case OP_mul_wide_s32:
  case OP_mul_wide_u32: break;
  default: return false;
  }
  if (!constant || !bits || bits > LARGEST_SCALE / detail->scale) return false;
  detail->scale *= (uint32_t)bits;
  return true;
}

static bool fuse_once(const Graph *graph, const Run *run, Step *access) {
  const Step *step = graph_definition(graph, access->in[ACCESS_INDEX]);
  if (!step || graph_value(graph, step->out[0])->width != WIDTH_64) return false;
  bool widens = step->op == OP_widen_s32 || step->op == OP_widen_u32;
  if (!widens && step->in_count != 2) return false;
  // A pointer comes first in a sum, so it becomes the base even if the index is uniform too.
  for (int kept = step->op == OP_add_u64 && !graph_is_constant(graph, step->in[1]); kept >= 0;
       kept--) {
    if (!is_unchanged(graph, step->in[kept], step, run, access)) continue;
    if (!widens && !absorb(graph, access, step->op, step->in[1 - kept])) continue;
    access->in[ACCESS_INDEX] = step->in[kept];
    access->detail.access.signed_index = step->op == OP_widen_s32 || step->op == OP_mul_wide_s32;
    return true;
  }
  return false;
}

static void fuse_address(Graph *graph, const Run *run, Step *access) {
  while (fuse_once(graph, run, access)) continue;
  Value index = access->in[ACCESS_INDEX];
  if (graph_value(graph, index)->width == WIDTH_64 && absorb(graph, access, OP_add_u64, index))
    access->in[ACCESS_INDEX] = graph_constant(graph, WIDTH_32, 0);
  AccessDetail *detail = &access->detail.access;
  access->site.index_scale = detail->scale;
  detail->can_be_contiguous = access->site.bytes % detail->scale == 0;
  if (detail->can_be_contiguous)
    detail->step_shift = (uint8_t)__builtin_ctz(access->site.bytes / detail->scale);
}

static void fold_parameter(Graph *graph, Step *load) {
  const AccessDetail *detail = &load->detail.access;
  Value zero = graph_constant(graph, WIDTH_32, 0), no_base = graph_constant(graph, WIDTH_64, 0);
  uint64_t offset = detail->offset - PARAMETER_BASE;
  uint32_t limit = graph->kernel->info.parameter_bytes;
  if (load->in[ACCESS_INDEX] != zero || load->in[ACCESS_BASE] != no_base || offset >= limit ||
      limit - offset < detail->element_bytes)
    return;
  Width width = graph_value(graph, load->out[0])->width;
  Preset preset = {.kind = PRESET_PARAMETER, .bytes = detail->element_bytes, .bits = offset};
  *load = (Step){.op = width == WIDTH_64 ? OP_mov_u64 : OP_mov_u32,
                 .out = {load->out[0]},
                 .in = {graph_preset(graph, width, preset)},
                 .out_count = 1,
                 .in_count = 1,
                 .site = {.where = load->site.where, .spelling = load->site.spelling}};
}

static void fold_parameters(Graph *graph) {
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (step, &run->steps) {
      if (step->op != OP_LOAD || step->detail.access.window != PARAMETER_WINDOW) continue;
      fuse_address(graph, run, step);
      fold_parameter(graph, step);
    }
  }
}

static void fuse_addresses(Graph *graph) {
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (step, &run->steps) {
      if (op_is_access(step->op)) fuse_address(graph, run, step);
    }
  }
}

static void remove_unused(Graph *graph) {
  for (size_t r = graph->runs.count; r-- > 0;) {
    Steps *steps = &graph->runs.items[r].steps;
    for (size_t i = steps->count; i-- > 0;) {
      Step *step = &steps->items[i];
      if (!step->out_count || graph_value(graph, step->out[0])->uses) continue;
      if (step->op == OP_ATOMIC) {
        step->out_count = 0;
        step->polls = false;
      }
      if (!op_is_lanewise(step->op)) continue;
      for (unsigned k = 0; k < step->in_count; k++) graph_value(graph, step->in[k])->uses--;
      delete_step(step);
    }
  }
}

// `t = a + b; ...; x = t` becomes `x = a + b`, if nothing else reads t or minds x changing early.
static void retarget(const Graph *graph, Run *run, Step *copy) {
  Value from = copy->in[0], to = copy->out[0];
  ValueInfo *info = graph_value(graph, from);
  Step *definition = graph_definition(graph, from);
  if (!definition || run != &graph->runs.items[info->run]) return;
  uint32_t uses = 1;
  for (const Step *step = definition; step < copy; step++) {
    if (step->op == OP_NONE) continue;
    if (among(step->out, step->out_count, to)) return;
    if (step == definition) continue;
    if (among(step->in, step->in_count, to)) return;
    if (op_is_access(step->op) && step->in[ACCESS_BASE] == from) return; // x may differ by lane
    for (unsigned k = 0; k < step->in_count; k++) uses += step->in[k] == from;
  }
  if (uses != info->uses) return;
  for (Step *step = definition + 1; step < copy; step++)
    for (unsigned k = 0; k < step->in_count; k++)
      if (step->in[k] == from) step->in[k] = to;
  for (unsigned k = 0; k < definition->out_count; k++)
    if (definition->out[k] == from) definition->out[k] = to;
  graph_value(graph, to)->uses += uses - 1;
  graph_value(graph, to)->step = info->step;
  delete_step(copy);
}

static void retarget_copies(Graph *graph) {
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (step, &run->steps) {
      if (step_is_move(step)) retarget(graph, run, step);
    }
  }
}

void simplify_steps(Graph *graph) {
  void (*const passes[])(Graph *) = {retarget_copies,  propagate_copies, fold_parameters,
                                     propagate_copies, fuse_addresses,   remove_unused,
                                     narrow_addresses, retarget_copies};
  for (size_t i = 0; i < COUNT_OF(passes); i++) {
    graph_survey(graph);
    passes[i](graph);
  }
  graph_survey(graph);
}
