// The steps in which the lanes of a warp act together. The usual shuffles and votes of whole warps
// are written out, and the rest are errands.
#include "gpu/engine/compile/write/writer.h"
#include "gpu/engine/interpret/collective.h"

// Here a *warp* is the lanes that a mask of that width has bits for.
static unsigned span_of(Width width) { return mask_span(width == WIDTH_64); }
static Width mask_width(const Step *step) {
  return step->detail.control.is_wide ? WIDTH_64 : WIDTH_32;
}

static unsigned warp_count(const IrWriter *w, Width width) {
  return w->chunks * w->lanes / span_of(width);
}

static const char *warp_bits(IrWriter *w, Width width, const char *group_bits, unsigned warp) {
  if (width == WIDTH_64) return group_bits;
  return ir_resize(w, ir(w, "lshr i64 %s, %u", group_bits, warp * PTX_WARP_SIZE), 64, 32, false);
}

static const char *has_partial_warp(IrWriter *w, Width width) {
  const char *bits = masks_bits(w, w->masks), *found = "false", *type = scalar_type(width);
  for (unsigned warp = 0; warp < warp_count(w, width); warp++) {
    const char *next = ir(w, "add %s %s, 1", type, warp_bits(w, width, bits, warp));
    found = ir(w, "or i1 %s, %s", found, ir(w, "icmp ugt %s %s, 1", type, next));
  }
  return found;
}

// Gives each lane its warp's scalar.
static ValueBundle spread_over_warps(IrWriter *w, Width of_mask, Width width,
                                     const char *const *scalars) {
  ValueBundle bundle = {.shape.kind = SHAPE_PATTERN, .width = width};
  FOR_EACH_CHUNK(u, w) bundle.part[u] = scalars[u * w->lanes / span_of(of_mask)];
  return bundle;
}

static void tell_of_warp_barrier(IrWriter *w, const Step *step) {
  const char *after =
      ir_if_rare(w, ir(w, "icmp ne i8 %s, 0", ir_load(w, "i8", FRAME_FIELD(w, hears_barriers))));
  errand_run(w, ERRAND_WARP_BARRIER, errand_add(w, step));
  ir_go_on(w, after);
}

static void write_fixed_shuffle(IrWriter *w, const Step *step, const Step *collect,
                                uint32_t operand, uint32_t clamp) {
  ValueBundle in = value_get_bits(w, step->in[1]), out = vector_bundle(WIDTH_32),
              in_range = vector_bundle(WIDTH_PREDICATE);
  int32_t lanes = (int32_t)w->lanes, from[MAX_CHUNK_LANES], is_in_range[MAX_CHUNK_LANES];
  unsigned span = span_of(mask_width(step));
  FOR_EACH_CHUNK(u, w) {
    unsigned first = u * w->lanes % span, warp_start = u - first / w->lanes;
    out.part[u] = "poison";
    for (int32_t lane = 0; lane < lanes; lane++) from[lane] = -1;
    for (unsigned source = 0; source < span / w->lanes; source++) {
      for (int32_t lane = 0; lane < lanes; lane++) {
        ShuffleSource own =
            shuffle_source(step->detail.control.mode, span, first + (unsigned)lane, operand, clamp);
        is_in_range[lane] = own.is_in_range;
        if (from[lane] >= 0) from[lane] = lane;
        if (own.lane / w->lanes == source) from[lane] = lanes + (int32_t)(own.lane % w->lanes);
      }
      out.part[u] =
          ir_shuffle(w, "i32", out.part[u], bundle_vector(w, &in, warp_start + source), from);
    }
    in_range.part[u] = ir_constants(w, "i1", is_in_range);
  }
  results_put(w, collect, 0, &out);
  results_put(w, collect, 1, &in_range);
}

static void write_any_shuffle(IrWriter *w, const Step *step, const Step *collect) {
  ValueBundle in = value_get_bits(w, step->in[1]), operands = value_get(w, step->in[2]),
              clamps = value_get(w, step->in[3]);
  ValueBundle out = vector_bundle(WIDTH_32), in_range = vector_bundle(WIDTH_PREDICATE);
  const char *vector = vector_of(w, "i32"), *slots[4];
  for (unsigned k = 0; k < COUNT_OF(slots); k++)
    slots[k] = ir_slot(w, vector, words(w, "shuffle.%u", k));
  ir_declare(w, "void @shuffle%u(ptr, ptr, i32, i32, i32, ptr, ptr)", w->lanes);
  frame_put(w, values_offset(0), &in);
  unsigned span = span_of(mask_width(step));
  FOR_EACH_CHUNK(u, w) {
    unsigned first = u * w->lanes % span;
    ir_store(w, vector, bundle_vector(w, &operands, u), slots[2]);
    ir_store(w, vector, bundle_vector(w, &clamps, u), slots[3]);
    ir_do(w, "call void @shuffle%u(ptr %s, ptr %s, i32 %u, i32 %u, i32 %u, ptr %s, ptr %s)",
          w->lanes, slots[0], slots[1], step->detail.control.mode, span, first, slots[2], slots[3]);
    const char *warp = frame_place(w, values_offset(0) + (u * w->lanes - first) * sizeof(uint32_t));
    out.part[u] =
        gather(w, "i32", warp, sizeof(uint32_t), ir_load(w, vector, slots[0]), w->masks.part[u]);
    in_range.part[u] = ir(w, "icmp ne %s %s, " ZEROS, vector, ir_load(w, vector, slots[1]));
  }
  results_put(w, collect, 0, &out);
  results_put(w, collect, 1, &in_range);
}

static void write_vote(IrWriter *w, const Step *step, const Step *collect) {
  ValueBundle in = value_get(w, step->in[1]);
  Masks yes = {0};
  FOR_EACH_CHUNK(u, w) yes.part[u] = bundle_vector(w, &in, u);
  const char *bits = masks_bits(w, yes), *ballots[MAX_CHUNKS], *holds[MAX_CHUNKS];
  Width width = mask_width(step);
  for (unsigned warp = 0; warp < warp_count(w, width); warp++) {
    ballots[warp] = warp_bits(w, width, bits, warp);
    holds[warp] =
        ir(w, step->detail.control.mode == VOTE_ANY ? "icmp ne %s %s, 0" : "icmp eq %s %s, -1",
           scalar_type(width), ballots[warp]);
  }
  ValueBundle value = spread_over_warps(w, width, width, ballots),
              predicate = spread_over_warps(w, width, WIDTH_PREDICATE, holds);
  results_put(w, collect, 0, &value);
  results_put(w, collect, 1, &predicate);
}

// False, with nothing written, if it is none of the usual ones.
static bool write_for_whole_warps(IrWriter *w, const Step *step, const Step *collect) {
  CollectiveMode mode = step->detail.control.mode;
  uint64_t operand, clamp;
  if (mode == WARP_SYNC) return tell_of_warp_barrier(w, step), true;
  if (mode == MATRIX_MEET || !collect) return true;
  if (mode == VOTE_ALL || mode == VOTE_ANY || mode == VOTE_BALLOT)
    return write_vote(w, step, collect), true;
  if (mode > SHUFFLE_IDX) return false;
  if (known_bits(w->plan, step->in[2], &operand) && known_bits(w->plan, step->in[3], &clamp))
    write_fixed_shuffle(w, step, collect, (uint32_t)operand, (uint32_t)clamp);
  else
    write_any_shuffle(w, step, collect);
  return true;
}

static void leave_to_engine(IrWriter *w, const Step *step, const Step *collect, Masks live) {
  frame_put_operands(w, step, 0);
  ir_store(w, "i64", masks_bits(w, live), FRAME_FIELD(w, live));
  errand_run(w, ERRAND_COLLECTIVE, errand_add(w, step));
  if (!collect) return;
  ValueBundle value = frame_take(w, offsetof(MachineFrame, index),
                                 graph_value(w->graph, collect->out[0])->width),
              predicate = vector_bundle(WIDTH_PREDICATE);
  Masks holds = masks_of_bits(w, ir_load(w, "i64", FRAME_FIELD(w, live)));
  memcpy((void *)predicate.part, (void *)holds.part, sizeof holds.part);
  results_put(w, collect, 0, &value);
  results_put(w, collect, 1, &predicate);
}

static const Step *collect_after(const IrWriter *w) {
  VEC_FOR_EACH (step, &graph_run(w->graph, graph_run(w->graph, w->run)->next)->steps)
    if (step->op == OP_COLLECT) return step;
  return NULL;
}

// Whether the mask is full whenever all lanes are here.
static bool names_all_present(const IrWriter *w, const Step *step) {
  VEC_FOR_EACH (before, &graph_run(w->graph, w->run)->steps)
    if (before->op == OP_ACTIVE_MASK && before->out[0] == step->in[0]) return true;
  return graph_equals(w->graph, step->in[0], first_lanes(span_of(mask_width(step))));
}

static void write_collective(IrWriter *w, const Step *step, Masks live) {
  const Step *collect = collect_after(w);
  if (step->detail.control.mode == WARP_SYNC && w->plan->options.is_checked && !w->function) {
    ValueBundle members = value_get(w, step->in[0]);
    hash_mix(w, masks_bits(w, w->masks));
    if (!members.shape.is_common || !shape_is_flat(&members.shape))
      w->code->hash_misses_order = true;
    else
      hash_mix(w, ir_resize(w, members.part[0], span_of(mask_width(step)), 64, false));
  }
  const char *after = ir_new_label(w), *otherwise = ir_new_label(w), *whole = ir_new_label(w);
  const char *is_odd = names_all_present(w, step) ? has_partial_warp(w, mask_width(step)) : "true";
  ir_do(w, "br i1 %s, label %%%s, label %%%s, !prof !0", is_odd, otherwise, whole);
  ir_begin(w, whole);
  ir_do(w, "br label %%%s", write_for_whole_warps(w, step, collect) ? after : otherwise);
  ir_begin(w, otherwise);
  // The many shuffles that make up a tile's load would each double in size, for a case that is a
  // bug.
  if (text_starts_with(step->site.spelling, "wmma.") && step->detail.control.mode != WARP_SYNC) {
    ir_do(w, "br label %%ending%d", BLOCK_ABANDONED);
    return ir_begin(w, after);
  }
  leave_to_engine(w, step, collect, live);
  ir_go_on(w, after);
}

void write_collect(IrWriter *w, const Step *step) {
  const Step *met = collected_step(w->plan, w->run);
  if (met->op == OP_COLLECTIVE) return results_take(w, step);
  const char *ayes = ir_load(w, "i32", ir_slot(w, "i32", "counted_ayes"));
  const char *holds = met->detail.control.mode == BARRIER_AND
                          ? ir(w, "icmp eq i32 %s, %s", ayes,
                               ir_load(w, "i32", ir_slot(w, "i32", "counted_voters")))
                          : ir(w, "icmp ne i32 %s, 0", ayes);
  for (unsigned k = 0; k < step->out_count; k++) {
    ValueBundle out = {.shape = {.kind = SHAPE_PATTERN, .is_common = true},
                       .width = k ? WIDTH_PREDICATE : WIDTH_32};
    FOR_EACH_CHUNK(u, w) out.part[u] = k ? holds : ayes;
    value_set(w, step->out[k], out);
  }
}

static void write_active_mask(IrWriter *w, const Step *step) {
  const char *bits = masks_bits(w, w->masks), *warps[MAX_CHUNKS];
  Width width = graph_value(w->graph, step->out[0])->width;
  for (unsigned warp = 0; warp < warp_count(w, width); warp++)
    warps[warp] = warp_bits(w, width, bits, warp);
  value_set(w, step->out[0], spread_over_warps(w, width, width, warps));
}

void write_warp_step(IrWriter *w, const Step *step, Masks live) {
  if (step->op == OP_COLLECTIVE) return write_collective(w, step, live);
  if (step->op == OP_ACTIVE_MASK) return write_active_mask(w, step);
  if (step->op == OP_MATRIX_TILE && !w->plan->options.is_checked) return;
  ir_end_if(w, has_partial_warp(w, WIDTH_32), BLOCK_ABANDONED);
  if (step->op == OP_MATRIX_ORDER) {
    if (w->plan->options.is_checked && !w->function) hash_mix(w, masks_bits(w, w->masks));
    return tell_of_warp_barrier(w, step);
  }
  frame_put_operands(w, step, 0);
  errand_run(w, ERRAND_MATRIX, errand_add(w, step));
  for (unsigned k = 0; k < step->out_count; k++)
    value_set(w, step->out[k], frame_take(w, values_offset(k), WIDTH_32));
}
