// Where the graph's values are kept. Within a node one is a name. Another node of its stage finds
// it in variables, and a later stage in the storage.
#include "gpu/engine/compile/write/writer.h"
#include "gpu/ir/analysis/control_flow.h"

ValueBundle vector_bundle(Width width) {
  return (ValueBundle){.shape.kind = SHAPE_VECTOR, .width = width};
}

const char *bundle_vector(IrWriter *w, const ValueBundle *bundle, unsigned u) {
  if (bundle->shape.kind != SHAPE_PATTERN) return bundle->part[u];
  const char *type = scalar_type(bundle->width), *same = ir_splat(w, type, bundle->part[u]);
  if (shape_is_flat(&bundle->shape)) return same;
  return ir(w, "add %s %s, %s", vector_of(w, type), same,
            ir_constants(w, type, bundle->shape.pattern));
}

static unsigned part_count(const IrWriter *w, const ValueBundle *bundle) {
  return bundle->shape.is_common ? 1 : w->chunks;
}

static const char *part_type(IrWriter *w, const ValueBundle *bundle) {
  const char *type = scalar_type(bundle->width);
  return bundle->shape.kind == SHAPE_PATTERN ? type : vector_of(w, type);
}

static void share_parts(const IrWriter *w, ValueBundle *bundle) {
  for (unsigned u = part_count(w, bundle); u < w->chunks; u++) bundle->part[u] = bundle->part[0];
}

static ValueBundle empty_bundle(const IrWriter *w, Value value, bool has_left) {
  ValueBundle bundle = vector_bundle(graph_value(w->graph, value)->width);
  if (!has_left && w->plan->values[value].shape.kind == SHAPE_PATTERN)
    bundle.shape = w->plan->values[value].shape;
  return bundle;
}

// `to` is no more regular than `from`.
static ValueBundle conform(IrWriter *w, const ValueBundle *from, ValueBundle to) {
  for (unsigned u = 0; u < part_count(w, &to); u++)
    to.part[u] = to.shape.kind == SHAPE_PATTERN ? from->part[u]
                 : u && from->shape.is_common   ? to.part[0]
                                                : bundle_vector(w, from, u);
  share_parts(w, &to);
  return to;
}

// `kind` tells apart a value's variables: 'v' its own, 'p' a phi's next, and 'x' as it left a loop.
static const char *variable_of(IrWriter *w, char kind, Value value, const ValueBundle *bundle,
                               unsigned u) {
  return ir_slot(w, part_type(w, bundle), words(w, "%c%" PRIu32 ".%u", kind, value, u));
}

static ValueBundle load_variables(IrWriter *w, char kind, Value value, ValueBundle bundle) {
  for (unsigned u = 0; u < part_count(w, &bundle); u++)
    bundle.part[u] = ir_load(w, part_type(w, &bundle), variable_of(w, kind, value, &bundle, u));
  share_parts(w, &bundle);
  return bundle;
}

static void store_variables(IrWriter *w, char kind, Value value, const ValueBundle *bundle) {
  for (unsigned u = 0; u < part_count(w, bundle); u++)
    ir_store(w, part_type(w, bundle), bundle->part[u], variable_of(w, kind, value, bundle, u));
}

static ValueBundle blend_variables(IrWriter *w, char kind, Value value, ValueBundle bundle,
                                   Masks masks) {
  const char *type = part_type(w, &bundle);
  ValueBundle old = load_variables(w, kind, value, bundle);
  FOR_EACH_CHUNK(u, w)
  bundle.part[u] = ir(w, "select %s %s, %s %s, %s %s", vector_of(w, "i1"), masks.part[u], type,
                      bundle.part[u], type, old.part[u]);
  store_variables(w, kind, value, &bundle);
  return bundle;
}

void storage_reserve(IrWriter *w, size_t bytes) {
  w->code->storage_bytes += align_up(bytes, CACHE_LINE_BYTES);
}

static const char *storage_of(IrWriter *w, Value value, const ValueBundle *bundle, unsigned u) {
  size_t bytes = bundle->width == WIDTH_64 ? 8 : bundle->width == WIDTH_32 ? 4 : 1;
  if (bundle->shape.kind != SHAPE_PATTERN) bytes *= w->lanes;
  if (!w->stored_at[value]) {
    w->stored_at[value] = w->code->storage_bytes + 1;
    // One line more keeps the values of a chunk from all falling into one set of the cache.
    storage_reserve(w, (align_up(w->plan->threads, MAX_GROUP_LANES) / w->lanes) * bytes + 1);
  }
  const char *chunk = ir(w, "udiv exact i32 %s, %u", w->first_thread, w->lanes);
  const char *first = ir(w, "mul i64 %s, %zu", ir_resize(w, chunk, 32, 64, false), bytes);
  return ir_offset(w, ir_offset(w, "%storage", first),
                   words(w, "%" PRIu64, w->stored_at[value] - 1 + u * bytes));
}

// What all groups share has one variable that a stage writes, 's', and one that it reads, 'c'.
static void store_for_later(IrWriter *w, Value value, const ValueBundle *bundle) {
  if (bundle->shape.is_common) return store_variables(w, 's', value, bundle);
  FOR_EACH_CHUNK(u, w)
  ir_store(w, part_type(w, bundle), bundle->part[u], storage_of(w, value, bundle, u));
}

static ValueBundle load_from_earlier(IrWriter *w, Value value, ValueBundle bundle) {
  if (bundle.shape.is_common) return load_variables(w, 'c', value, bundle);
  FOR_EACH_CHUNK(u, w)
  bundle.part[u] = ir_load(w, part_type(w, &bundle), storage_of(w, value, &bundle, u));
  return bundle;
}

static bool is_phi_of_start(const IrWriter *w, Value value) {
  const ValueInfo *info = graph_value(w->graph, value);
  return info->definer == DEFINED_BY_PHI && info->run == w->stage->start;
}

void values_begin_stage(IrWriter *w) {
  for (Value value = 1; value < w->graph->values.count; value++) {
    const ValuePlan *own = &w->plan->values[value];
    bool comes_in =
        own->leaves_stage && w->stage->node_of[graph_value(w->graph, value)->run] == NO_NODE;
    if (!own->shape.is_common || !(comes_in || is_phi_of_start(w, value))) continue;
    ValueBundle bundle = load_variables(w, 's', value, empty_bundle(w, value, false));
    store_variables(w, 'c', value, &bundle);
  }
}

ValueBundle value_get(IrWriter *w, Value value) {
  const ValueInfo *info = graph_value(w->graph, value);
  bool has_left = has_left_loop(w->plan, value, w->run);
  if (w->bundle_node[value] == w->node && !has_left) return w->bundles[value];
  ValueBundle bundle = empty_bundle(w, value, has_left);
  if (info->definer == DEFINED_AS_PRESET)
    bundle = preset_get(w, value);
  else if (w->stage->node_of[info->run] == NO_NODE)
    bundle = load_from_earlier(w, value, bundle);
  else
    bundle = load_variables(w, has_left ? 'x' : 'v', value, bundle);
  return bundle;
}

bool value_is_at_hand(const IrWriter *w, Value value) {
  const ValueInfo *info = graph_value(w->graph, value);
  const ValuePlan *own = &w->plan->values[value];
  if (has_left_loop(w->plan, value, w->run)) return false;
  return info->definer == DEFINED_AS_PRESET || w->bundle_node[value] == w->node ||
         (w->stage->node_of[info->run] == NO_NODE ? own->leaves_stage : own->leaves_node);
}

ValueBundle value_get_bits(IrWriter *w, Value value) {
  ValueBundle bundle = value_get(w, value);
  if (!w->plan->values[value].has_raw_nan) return bundle;
  bool is_vector = bundle.shape.kind != SHAPE_PATTERN;
  const char *type = part_type(w, &bundle), *real = is_vector ? vector_of(w, "float") : "float";
  for (unsigned u = 0; u < part_count(w, &bundle); u++) {
    const char *number = ir(w, "bitcast %s %s to %s", type, bundle.part[u], real);
    const char *is_nan = ir(w, "fcmp uno %s %s, %s", real, number, number);
    bundle.part[u] =
        ir(w, "select %s %s, %s %s, %s %s", is_vector ? vector_of(w, "i1") : "i1", is_nan, type,
           is_vector ? ir_splat(w, "i32", "2147483647") : "2147483647", type, bundle.part[u]);
  }
  share_parts(w, &bundle);
  return bundle;
}

ValueBundle operand_get(IrWriter *w, const Step *step, unsigned k) {
  return (step_shows_nan(w->plan, step, k) ? value_get_bits : value_get)(w, step->in[k]);
}

// Returns it as a later stage sees it.
static ValueBundle define(IrWriter *w, Value value, ValueBundle bundle) {
  const ValuePlan *own = &w->plan->values[value];
  w->bundles[value] = bundle = conform(w, &bundle, empty_bundle(w, value, false));
  w->bundle_node[value] = w->node;
  if (own->leaves_node) store_variables(w, 'v', value, &bundle);
  if (!own->leaves_loop) return bundle;
  return blend_variables(w, 'x', value, conform(w, &bundle, empty_bundle(w, value, true)),
                         w->masks);
}

void value_set(IrWriter *w, Value value, ValueBundle bundle) {
  bundle = define(w, value, bundle);
  if (w->plan->values[value].leaves_stage) store_for_later(w, value, &bundle);
}

void phis_give(IrWriter *w, const StageNode *to, Masks masks) {
  if (to->kind == NODE_END) return;
  const Run *run = graph_run(w->graph, to->first);
  bool mixes = to->kind == NODE_RUNS && to->first > w->run && !w->plan->runs[to->first].continues &&
               w->plan->runs[to->first].mixes_lanes;
  VEC_FOR_EACH (phi, &run->phis) {
    const ValuePlan *own = &w->plan->values[phi->out];
    Value in = phi->in[run_predecessor_index(run, w->run)];
    ValueBundle bundle = (own->has_raw_nan || own->hides_nan ? value_get : value_get_bits)(w, in);
    bundle = conform(w, &bundle, empty_bundle(w, phi->out, false));
    if (mixes)
      blend_variables(w, 'p', phi->out, bundle, masks);
    else
      store_variables(w, 'p', phi->out, &bundle);
  }
}

void phis_take(IrWriter *w, const StageNode *node) {
  VEC_FOR_EACH (phi, &graph_run(w->graph, node->first)->phis) {
    ValueBundle bundle = empty_bundle(w, phi->out, false);
    if (node->kind == NODE_RUNS && node->first == w->stage->start) {
      define(w, phi->out, load_from_earlier(w, phi->out, bundle));
      continue;
    }
    bundle = load_variables(w, 'p', phi->out, bundle);
    if (node->kind == NODE_STUB)
      store_for_later(w, phi->out, &bundle);
    else
      value_set(w, phi->out, bundle);
    if (!w->plan->runs[node->first].mixes_lanes) continue;
    // Or the old contents would seem to live on, around any loop.
    FOR_EACH_CHUNK(u, w) bundle.part[u] = ZEROS;
    store_variables(w, 'p', phi->out, &bundle);
  }
}
