// The functions as a whole. The kernel's runs each stage for one group after another, and then goes
// to the stage for which they all arrived.
#include "gpu/engine/compile/write/writer.h"

enum { TRIPS_PER_PAUSE = 1 << 14, RECURSION_BYTES = 4096, NOBODY_ARRIVED = -1 };

void write_pause(IrWriter *w, const Step *step) {
  const char *place = ir_slot(w, "i32", "fuel"),
             *left = ir(w, "sub i32 %s, 1", ir_load(w, "i32", place));
  ir_store(w, "i32", left, place);
  const char *after = ir_if_rare(w, ir(w, "icmp eq i32 %s, 0", left));
  errand_run(w, ERRAND_PAUSE, errand_add(w, step));
  ir_store(w, "i32", words(w, "%d", TRIPS_PER_PAUSE), place);
  ir_go_on(w, after);
}

static unsigned group_lanes(const IrWriter *w) { return w->chunks * w->lanes; }

// The interpreter does what is invariant only once.
void write_metering(IrWriter *w) {
  if (!w->plan->options.is_metered) return;
  size_t steps = 0;
  FOR_EACH_RUN_OF(run, w->plan, w->node)
  VEC_FOR_EACH (step, &graph_run(w->graph, run)->steps)
    steps += !op_is_lanewise(step->op) || !is_invariant(w->plan->varies[step->out[0]]);
  const char *bits = masks_bits(w, w->masks), *work = ir_load(w, "i64", FRAME_FIELD(w, work));
  for (unsigned first = 0; first < group_lanes(w); first += w->graph->warp_size) {
    uint64_t warp = UINT64_MAX >> (64 - w->graph->warp_size) << first;
    const char *is_idle =
        ir(w, "icmp eq i64 %s, 0", ir(w, "and i64 %s, %" PRId64, bits, (int64_t)warp));
    work = ir(w, "add i64 %s, %s", work, ir(w, "select i1 %s, i64 0, i64 %zu", is_idle, steps));
  }
  ir_store(w, "i64", work, FRAME_FIELD(w, work));
}

static const char *alive_place(IrWriter *w) {
  const char *group = ir(w, "udiv exact i32 %s, %u", w->first_thread, group_lanes(w));
  return ir(w, "getelementptr i64, ptr %s, i32 %s",
            ir_slot(w, words(w, "[%u x i64]", w->plan->threads / group_lanes(w) + 1), "alive"),
            group);
}

// A stub is known by the run that leads to it.
void write_arrival(IrWriter *w, const StageNode *stub) {
  const char *place = ir_slot(w, "i32", "arrived");
  if (w->plan->is_ragged) {
    const char *known = ir_load(w, "i32", place);
    const char *is_other =
        ir(w, "and i1 %s, %s", ir(w, "icmp ne i32 %s, %d", known, NOBODY_ARRIVED),
           ir(w, "icmp ne i32 %s, %" PRIu32, known, stub->last));
    ir_end_if(w, is_other, BLOCK_ABANDONED);
    ir_store(w, "i64", masks_bits(w, w->masks), alive_place(w));
  }
  ir_store(w, "i32", words(w, "%" PRIu32, stub->last), place);
}

static void count_lanes_into(IrWriter *w, const char *name, Masks masks) {
  const char *place = ir_slot(w, "i32", name);
  ir_declare(w, "i64 @llvm.ctpop.i64(i64)");
  const char *count =
      ir_resize(w, ir(w, "call i64 @llvm.ctpop.i64(i64 %s)", masks_bits(w, masks)), 64, 32, false);
  ir_store(w, "i32", ir(w, "add i32 %s, %s", ir_load(w, "i32", place), count), place);
}

void write_barrier_vote(IrWriter *w, const Step *barrier) {
  ValueBundle votes = value_get(w, barrier->in[2]);
  Masks ayes = {0};
  FOR_EACH_CHUNK(u, w) ayes.part[u] = mask_and(w, w->masks.part[u], bundle_vector(w, &votes, u));
  count_lanes_into(w, "ayes", ayes);
  count_lanes_into(w, "voters", w->masks);
}

static void close_vote(IrWriter *w, const char *name) {
  const char *place = ir_slot(w, "i32", name);
  ir_store(w, "i32", ir_load(w, "i32", place), ir_slot(w, "i32", words(w, "counted_%s", name)));
  ir_store(w, "i32", "0", place);
}

static void leave_out_padding(IrWriter *w) {
  ValueBundle columns = {.shape.kind = SHAPE_PATTERN, .width = WIDTH_32};
  for (unsigned lane = 0; lane < w->lanes; lane++) columns.shape.pattern[lane] = (int32_t)lane;
  FOR_EACH_CHUNK(u, w) {
    uint32_t padded = w->plan->options.block[0];
    columns.part[u] = group_lanes(w) % padded
                          ? ir(w, "urem i32 %s, %" PRIu32,
                               ir(w, "add i32 %s, %u", w->first_thread, u * w->lanes), padded)
                          : words(w, "%u", u * w->lanes % padded);
    const char *exists = ir(w, "icmp ult %s %s, splat (i32 %" PRIu32 ")", vector_of(w, "i32"),
                            bundle_vector(w, &columns, u), w->plan->row_threads);
    w->alive.part[u] = mask_and(w, w->alive.part[u], exists);
  }
}

// Leaves for `next_group` if the group has no lanes left.
static void find_alive_lanes(IrWriter *w, bool is_first_stage, const char *next_group) {
  FOR_EACH_CHUNK(u, w) w->alive.part[u] = ALL_TRUE;
  if (w->plan->is_ragged && !is_first_stage) {
    const char *bits = ir_load(w, "i64", alive_place(w)), *some = ir_new_label(w);
    ir_do(w, "br i1 %s, label %%%s, label %%%s", ir(w, "icmp eq i64 %s, 0", bits), next_group,
          some);
    ir_begin(w, some);
    w->alive = masks_of_bits(w, bits);
  } else if (w->plan->threads % group_lanes(w)) {
    const char *is_whole = ir(w, "icmp ult i32 %s, %u", w->first_thread,
                              w->plan->threads / group_lanes(w) * group_lanes(w));
    w->alive = masks_of_bits(w, ir(w, "select i1 %s, i64 -1, i64 %" PRIu64, is_whole,
                                   (UINT64_C(1) << w->plan->threads % group_lanes(w)) - 1));
  }
  if (w->plan->row_threads < w->plan->options.block[0] && (is_first_stage || !w->plan->is_ragged))
    leave_out_padding(w);
  if (w->plan->is_ragged) ir_store(w, "i64", "0", alive_place(w));
}

// Without a barrier, one group's stacks serve the next.
static void point_at_stacks(IrWriter *w) {
  if (!w->code->stack_bytes) return;
  const char *stacks = "%storage";
  if (w->code->all_stacks_bytes > (size_t)w->code->stack_bytes * group_lanes(w))
    stacks = ir(w, "getelementptr [%" PRIu32 " x i8], ptr %%storage, i32 %s", w->code->stack_bytes,
                w->first_thread);
  ir_store(w, "ptr", stacks, ir_slot(w, "ptr", "stacks"));
  ir_store(w, "ptr", stacks, FRAME_FIELD(w, stacks));
}

static void pass_stub(IrWriter *w, const StageNode *stub) {
  const Step *last = run_last_step(graph_run(w->graph, stub->last));
  if (stub->first <= stub->last) write_pause(w, last);
  if (stub->is_barrier && w->plan->options.is_checked) {
    hash_mix(w, words(w, "%" PRIu32, stub->last));
    const char *after =
        ir_if_rare(w, ir(w, "icmp ne i8 %s, 0", ir_load(w, "i8", FRAME_FIELD(w, hears_barriers))));
    errand_run(w, ERRAND_BARRIER, errand_add(w, last));
    ir_go_on(w, after);
  }
  if (stub->is_barrier && last->in_count > 2) close_vote(w, "ayes"), close_vote(w, "voters");
  ir_do(w, "br label %%stage%" PRIu32, stub->first);
}

static void choose_next_stage(IrWriter *w) {
  const char *arrived = ir_load(w, "i32", ir_slot(w, "i32", "arrived"));
  VEC_FOR_EACH (stub, &w->stage->nodes) {
    if (stub->kind != NODE_STUB) continue;
    const char *here = ir_new_label(w), *elsewhere = ir_new_label(w);
    ir_do(w, "br i1 %s, label %%%s, label %%%s",
          ir(w, "icmp eq i32 %s, %" PRIu32, arrived, stub->last), here, elsewhere);
    ir_begin(w, here);
    pass_stub(w, stub);
    ir_begin(w, elsewhere);
  }
  ir_do(w, "br label %%done");
}

static void write_stage(IrWriter *w, const Stage *stage) {
  const char *group = ir_new_label(w), *next_group = ir_new_label(w), *after = ir_new_label(w);
  const char *counter = ir_slot(w, "i32", "first_thread");
  w->stage = stage;
  ir_begin(w, words(w, "stage%" PRIu32, stage->start));
  values_begin_stage(w);
  ir_store(w, "i32", words(w, "%d", NOBODY_ARRIVED), ir_slot(w, "i32", "arrived"));
  ir_store(w, "i32", "0", counter);
  ir_go_on(w, group);
  w->first_thread = ir_load(w, "i32", counter);
  find_alive_lanes(w, stage == w->plan->stages.items, next_group);
  point_at_stacks(w);
  size_t errands = w->code->errands.count;
  write_nodes(w);
  bool is_hashed = false;
  for (; errands < w->code->errands.count; errands++)
    is_hashed |= w->code->errands.items[errands].is_hashed;
  if (is_hashed) hash_mix(w, "1");
  ir_go_on(w, next_group);
  const char *next = ir(w, "add nuw nsw i32 %s, %u", w->first_thread, group_lanes(w));
  ir_store(w, "i32", next, counter);
  ir_do(w, "br i1 %s, label %%%s, label %%%s", ir(w, "icmp ult i32 %s, %u", next, w->plan->threads),
        group, after);
  ir_begin(w, after);
  choose_next_stage(w);
}

static void begin_function(IrWriter *w, uint32_t function) {
  w->function = function;
  ir_store(w, "i32", words(w, "%d", TRIPS_PER_PAUSE), ir_slot(w, "i32", "fuel"));
}

static void end_function(IrWriter *w, const char *heading) {
  for (BlockEnding ending = BLOCK_DONE; ending <= BLOCK_MISJUDGED; ending++) {
    if (ending != BLOCK_DONE) ir_begin(w, words(w, "ending%d", ending));
    ir_do(w, "ret i32 %d", ending);
  }
  text_format(&w->code->ir, "define %s #0 {\n%s%s}\n\n", heading, text_string(&w->slots),
              text_string(&w->body));
  text_free(&w->slots);
  text_free(&w->body);
  map_free(&w->slot_names);
}

static void finish_hash(IrWriter *w) {
  const char *hashes =
      ir_load(w, vector_of(w, "i32"), ir_slot(w, vector_of(w, "i32"), "lane_hashes"));
  const char *type = words(w, "<%u x i64>", w->lanes / 2);
  const char *pairs = ir(w, "bitcast %s %s to %s", vector_of(w, "i32"), hashes, type);
  bool has_lane_hashes = false;
  VEC_FOR_EACH (errand, &w->code->errands)
    has_lane_hashes |= errand->is_hashed && errand->is_scattered;
  for (unsigned i = 0; has_lane_hashes && i < w->lanes / 2; i++)
    hash_mix(w, ir(w, "extractelement %s %s, i32 %u", type, pairs, i));
  ir_store(w, "i64", ir_load(w, "i64", ir_slot(w, "i64", "hash")), FRAME_FIELD(w, hash));
}

static uint32_t function_of(const IrWriter *w, const Stage *stage) {
  return graph_run(w->graph, stage->start)->function;
}

static void write_kernel(IrWriter *w) {
  begin_function(w, 0);
  ir_store(w, "i64", "0", ir_slot(w, "i64", "hash"));
  ir_store(w, vector_of(w, "i32"), ZEROS, ir_slot(w, vector_of(w, "i32"), "lane_hashes"));
  ir_store(w, "i32", "0", ir_slot(w, "i32", "ayes"));
  ir_store(w, "i32", "0", ir_slot(w, "i32", "voters"));
  ir_do(w, "br label %%stage%" PRIu32, w->plan->stages.items[0].start);
  VEC_FOR_EACH (stage, &w->plan->stages)
    if (function_of(w, stage) == 0) write_stage(w, stage);
  ir_begin(w, "done");
  finish_hash(w);
  end_function(w, "i32 @" BLOCK_RUNNER_NAME
                  "(ptr noalias %frame, ptr noalias %presets, ptr %storage)");
}

static void write_called_function(IrWriter *w, const Stage *stage) {
  begin_function(w, function_of(w, stage));
  w->stage = stage;
  w->first_thread = "%first_thread";
  w->alive = masks_of_bits(w, "%lanes");
  ir_store(w, "ptr", ir_load(w, "ptr", FRAME_FIELD(w, stacks)), ir_slot(w, "ptr", "stacks"));
  write_nodes(w);
  end_function(w, words(w,
                        "internal i32 @function%" PRIu32
                        "(ptr noalias %%frame, ptr noalias %%presets, "
                        "i32 %%first_thread, i64 %%lanes, i32 %%stack_frame, i32 %%depth)",
                        w->function));
}

static void reserve_stacks(IrWriter *w) {
  CompiledCode *code = w->code;
  size_t bytes = w->graph->may_recurse ? RECURSION_BYTES : 0, threads = group_lanes(w);
  VEC_FOR_EACH (function, &w->graph->functions) bytes += align_up(function->stack_bytes, 16);
  VEC_FOR_EACH (stage, &w->plan->stages)
    if (function_of(w, stage) == 0 && stage != w->plan->stages.items)
      threads = align_up(w->plan->threads, group_lanes(w));
  code->stack_bytes = (uint32_t)bytes;
  code->all_stacks_bytes = bytes * threads;
  storage_reserve(w, code->all_stacks_bytes);
}

void code_write(CompiledCode *code, const Blueprint *plan) {
  size_t values = plan->graph->values.count;
  IrWriter w = {.plan = plan, .graph = plan->graph, .code = code};
  code->chunks = w.chunks = plan->chunks;
  code->chunk_lanes = w.lanes = plan->options.chunk_lanes;
  w.stored_at = ARENA_NEW(&w.arena, uint64_t, values);
  w.bundles = ARENA_NEW(&w.arena, ValueBundle, values);
  w.bundle_node = ARENA_NEW(&w.arena, const StageNode *, values);
  code->covers = arena_copy(&code->arena, plan->covers, plan->graph->info->site_count);
  reserve_stacks(&w);
  write_kernel(&w);
  VEC_FOR_EACH (stage, &plan->stages)
    if (function_of(&w, stage) != 0) write_called_function(&w, stage);
  text_format(&code->ir,
              "%s\nattributes #0 = { nounwind \"min-legal-vector-width\"=\"512\" "
              "\"prefer-vector-width\"=\"512\" }\n"
              "!0 = !{!\"branch_weights\", i32 1, i32 100000}\n!1 = !{}\n",
              text_string(&w.declarations));
  text_free(&w.declarations);
  map_free(&w.declared);
  VEC_FREE(&w.batched);
  arena_free(&w.arena);
}

void code_free(CompiledCode *code) {
  text_free(&code->ir);
  VEC_FREE(&code->errands);
  VEC_FREE(&code->presets);
  arena_free(&code->arena);
}
