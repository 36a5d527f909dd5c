// Passes operands to the engine and takes results back, and writes the steps that need no more.
#include "gpu/engine/compile/write/writer.h"
#include "gpu/ir/link.h"

// The host's stack holds a called function's registers.

const char *frame_place(IrWriter *w, size_t offset) {
  return ir_offset(w, "%frame", words(w, "%zu", offset));
}

uint32_t errand_add(IrWriter *w, const Step *step) {
  VEC_PUSH(&w->code->errands,
           (Errand){.steps = arena_copy(&w->code->arena, (const void *)&step, sizeof(Step *)),
                    .step_count = 1});
  return (uint32_t)w->code->errands.count - 1;
}

const char *aim_field(IrWriter *w, uint32_t errand, const char *type, size_t field) {
  return ir_load(w, type,
                 frame_place(w, offsetof(MachineFrame, aims) + errand * sizeof(Aim) + field));
}

static const char *stack_top(IrWriter *w) {
  return ir(w, "add i32 %s, %" PRIu32, stack_frame(w),
            w->graph->functions.items[w->function].stack_bytes);
}

void errand_run(IrWriter *w, ErrandKind kind, uint32_t errand) {
  if (kind != ERRAND_BARRIER && kind != ERRAND_PAUSE) {
    ir_store(w, "i64", masks_bits(w, w->masks), FRAME_FIELD(w, lanes));
    ir_store(w, "i32", w->first_thread, FRAME_FIELD(w, first_thread));
  }
  if (w->code->stack_bytes && (kind == ERRAND_ACCESS || kind == ERRAND_ATOMIC))
    ir_store(w, "i32", stack_top(w), FRAME_FIELD(w, stack_top));
  const char *place =
      frame_place(w, offsetof(MachineFrame, runners) + kind * sizeof(ErrandRunner *));
  const char *is_done = ir(w, "call zeroext i1 %s(ptr %%frame, i32 %" PRIu32 ") nounwind",
                           ir_load(w, "ptr", place), errand);
  ir_end_if(w, ir(w, "xor i1 %s, true", is_done), BLOCK_ABANDONED);
}

static size_t lane_bytes(Width width) { return width == WIDTH_64 ? 8 : 4; }

// A predicate goes as 0 or 1.
void frame_put(IrWriter *w, size_t offset, const ValueBundle *bundle) {
  const char *type = vector_of(w, bundle->width == WIDTH_64 ? "i64" : "i32");
  FOR_EACH_CHUNK(u, w) {
    const char *vector = bundle_vector(w, bundle, u);
    if (bundle->width == WIDTH_PREDICATE) vector = ir_resize(w, vector, 1, 32, true);
    ir_store(w, type, vector, frame_place(w, offset + u * w->lanes * lane_bytes(bundle->width)));
  }
}

ValueBundle frame_take(IrWriter *w, size_t offset, Width width) {
  ValueBundle bundle = vector_bundle(width);
  FOR_EACH_CHUNK(u, w)
  bundle.part[u] = ir_load(w, vector_of(w, scalar_type(width)),
                           frame_place(w, offset + u * w->lanes * lane_bytes(width)));
  return bundle;
}

void frame_put_operands(IrWriter *w, const Step *step, unsigned first) {
  for (unsigned k = first; k < step->in_count; k++) {
    ValueBundle operand = value_get_bits(w, step->in[k]);
    frame_put(w, values_offset(k - first), &operand);
  }
}

static const char *result_variable(IrWriter *w, Value value, unsigned u) {
  const char *type = vector_of(w, scalar_type(graph_value(w->graph, value)->width));
  return ir_slot(w, type, words(w, "r%" PRIu32 ".%u", value, u));
}

void results_put(IrWriter *w, const Step *step, unsigned k, const ValueBundle *bundle) {
  FOR_EACH_CHUNK(u, w)
  ir_store(w, vector_of(w, scalar_type(bundle->width)), bundle_vector(w, bundle, u),
           result_variable(w, step->out[k], u));
}

void results_take(IrWriter *w, const Step *step) {
  for (unsigned k = 0; k < step->out_count; k++) {
    ValueBundle bundle = vector_bundle(graph_value(w->graph, step->out[k])->width);
    FOR_EACH_CHUNK(u, w)
    bundle.part[u] =
        ir_load(w, vector_of(w, scalar_type(bundle.width)), result_variable(w, step->out[k], u));
    value_set(w, step->out[k], bundle);
  }
}

void write_math(IrWriter *w, const Step *step) {
  frame_put_operands(w, step, 0);
  errand_run(w, ERRAND_MATH, errand_add(w, step));
  Width width = graph_value(w->graph, step->out[0])->width;
  value_set(w, step->out[0], frame_take(w, offsetof(MachineFrame, index), width));
}

// A kernel with an mbarrier, whose steps have other inputs, is never compiled.
void write_copy(IrWriter *w, const Step *step) {
  if (!w->plan->options.is_checked) return;
  if (w->function)
    w->code->hash_misses_order = true;
  else if (step->op != OP_COPY_START)
    hash_mix(w, ir(w, "add i64 %s, %" PRIu32, masks_bits(w, w->masks), step->number));
  const char *hears = ir_load(w, "i8", FRAME_FIELD(w, hears_barriers));
  const char *after = ir_if_rare(w, ir(w, "icmp ne i8 %s, 0", hears));
  frame_put_operands(w, step, 0);
  errand_run(w, ERRAND_COPY, errand_add(w, step));
  ir_go_on(w, after);
}

static void call_function(IrWriter *w, const Step *step, uint32_t function, Masks masks) {
  const char *frame =
      ir(w, "add i32 %s, %" PRIu32, stack_frame(w), step->detail.control.frame_bytes);
  const char *depth = ir(w, "add i32 %s, 1", w->function ? "%depth" : "0");
  uint32_t room = w->code->stack_bytes - w->graph->functions.items[function].stack_bytes;
  ir_end_if(
      w,
      ir(w, "or i1 %s, %s", ir(w, "icmp ugt i32 %s, %" PRIu32, frame, room),
         ir(w, "icmp ugt i32 %s, %s", depth, ir_load(w, "i32", FRAME_FIELD(w, deepest_call)))),
      BLOCK_ABANDONED);
  const char *ending = ir(w,
                          "call i32 @function%" PRIu32
                          "(ptr %%frame, ptr %%presets, i32 %s, i64 %s, i32 %s, i32 %s)",
                          function, w->first_thread, masks_bits(w, masks), frame, depth);
  const char *after = ir_if_rare(w, ir(w, "icmp ne i32 %s, %d", ending, BLOCK_DONE));
  ir_do(w, "ret i32 %s", ending);
  ir_begin(w, after);
}

// Through a pointer, each function that some lanes name is called in turn.
void write_call(IrWriter *w, const Step *step) {
  ValueBundle address = value_get(w, step->in[0]);
  Masks left = w->masks;
  uint64_t named = 0;
  bool is_direct = known_bits(w->plan, step->in[0], &named);
  for (uint32_t f = 1; f < w->graph->functions.count; f++) {
    const DeviceFunction *callee = &w->graph->functions.items[f];
    uint64_t own = link_function_address(callee->linked.module, callee->linked.function);
    if ((is_direct && own != named) || !w->plan->runs[callee->entry].is_live) continue;
    if (is_direct) return call_function(w, step, f, w->masks);
    Masks callers = {0};
    FOR_EACH_CHUNK(u, w) {
      const char *is_named = ir(w, "icmp eq %s %s, splat (i64 %" PRIu64 ")", vector_of(w, "i64"),
                                bundle_vector(w, &address, u), own);
      callers.part[u] = mask_and(w, left.part[u], is_named);
      left.part[u] = ir(w, "xor %s %s, %s", vector_of(w, "i1"), left.part[u], callers.part[u]);
    }
    const char *after = ir_if_rare(w, masks_any(w, callers));
    call_function(w, step, f, callers);
    ir_go_on(w, after);
  }
  ir_end_if(w, masks_any(w, left), BLOCK_ABANDONED);
}
