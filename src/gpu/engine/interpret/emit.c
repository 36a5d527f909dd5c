// Writes a translation out as the interpreter's instructions and tables.
#include "gpu/engine/interpret/translation.h"
#include "gpu/ir/analysis/edges.h"

static Shortcuts shortcuts_for(const Translation *t, const Step *access) {
  Shortcuts shortcuts = {.target = t->program->access_count++};
  Variation varies =
      home_of(t, access->in[ACCESS_INDEX])->varies | home_of(t, access->in[ACCESS_BASE])->varies;
  if (!(varies & ~VARIES_BY_THREAD)) shortcuts.memo = ++t->program->last_memo;
  uint32_t bytes = access->site.bytes, scale = access->detail.access.scale;
  shortcuts.can_be_contiguous = bytes % scale == 0;
  if (shortcuts.can_be_contiguous) shortcuts.step_shift = (uint8_t)__builtin_ctz(bytes / scale);
  return shortcuts;
}

static Insn instruction_for(const Translation *t, const Step *step, uint32_t pc) {
  Insn in = {.pc = pc,
             .site = step->number,
             .op = (uint16_t)step->op,
             .out_count = step->out_count,
             .in_count = step->in_count,
             .detail = step->detail};
  for (unsigned k = 0; k < step->in_count; k++) in.in[k] = home_of(t, step->in[k])->slot;
  for (unsigned k = 0; k < step->out_count; k++) {
    const Home *output = home_of(t, step->out[k]);
    in.out[k] = output->slot;
    in.is_steady = output->is_steady;
    if (output->is_lasting) in.keeps_idle = ALL_LANES;
  }
  if (op_is_access(step->op)) in.shortcuts = shortcuts_for(t, step);
  return in;
}

static void emit_setup(const Translation *t, SetupLevel level) {
  const Steps *steps = &t->setup[level];
  Insn *code = ARENA_NEW(t->arena, Insn, steps->count);
  for (uint32_t i = 0; i < steps->count; i++) code[i] = instruction_for(t, &steps->items[i], i);
  choose_handlers(code, steps->count);

  VEC(PresetSlot) presets = {0};
  for (Value value = 0; value < t->homes.count; value++) {
    const ValueInfo *info = graph_value(&t->code, value);
    const Home *home = home_of(t, value);
    if (info->definer == DEFINED_AS_PRESET && home->slot && home->is_set_up &&
        setup_level(home) == level)
      VEC_PUSH(&presets, (PresetSlot){home->slot, info->preset});
  }
  t->program->setup[level] =
      (Setup){arena_copy(t->arena, presets.items, presets.count * sizeof(PresetSlot)),
              presets.count, code, steps->count};
  VEC_FREE(&presets);
}

// A function that can be active twice saves every register of its own that outlives a run.
static void list_saved_slots(const Translation *t, Routine *routines) {
  const Graph *code = &t->code;
  Edges saved = {0};
  for (Value value = 0; value < t->homes.count; value++) {
    const ValueInfo *info = graph_value(code, value);
    if (info->definer == DEFINED_BY_STEP && home_of(t, value)->is_lasting)
      edges_add(&saved, graph_run(code, info->run)->function, home_of(t, value)->slot);
  }
  edges_index(&saved, code->functions.count);
  for (size_t i = 0; i < code->functions.count; i++) {
    routines[i].saved_count = saved.starts[i + 1] - saved.starts[i];
    routines[i].saved = arena_copy(t->arena, saved.targets + saved.starts[i],
                                   routines[i].saved_count * sizeof(Slot));
  }
  edges_free(&saved);
}

static int by_address(const void *a, const void *b) {
  uint64_t left = ((const Routine *)a)->address, right = ((const Routine *)b)->address;
  return (left > right) - (left < right);
}

static void emit_routines(const Translation *t, const uint32_t *starts) {
  size_t count = t->code.functions.count;
  Routine *routines = ARENA_NEW(t->arena, Routine, count);
  for (size_t i = 0; i < count; i++) {
    const DeviceFunction *function = &t->code.functions.items[i];
    routines[i].address = link_function_address(function->linked.module, function->linked.function);
    routines[i].function = (uint32_t)i;
    routines[i].entry = starts[function->entry];
    routines[i].stack_bytes = function->stack_bytes;
  }
  if (t->code.may_recurse) list_saved_slots(t, routines);
  qsort(routines + 1, count - 1, sizeof *routines, by_address);
  t->program->routines = routines;
  t->program->routine_count = count;
}

static void emit_runs(const Translation *t, const uint32_t *starts, Insn *code) {
  uint32_t pc = 0, after_last_poll = 0;
  VEC_FOR_EACH (run, &t->code.runs) {
    VEC_FOR_EACH (step, &run->steps) {
      code[pc] = instruction_for(t, step, pc);
      pc++;
      if (step->polls || (step->op == OP_CALL && t->code.info->polls)) after_last_poll = pc;
    }
    // A loop is in one piece, so it polls if anything since its head does.
    Route *route = &code[pc - 1].route;
    route->next = run->next == NO_RUN ? UINT32_MAX : starts[run->next];
    route->taken = run->taken == NO_RUN ? UINT32_MAX : starts[run->taken];
    route->next_at = run->next == NO_RUN ? NULL : code + route->next;
    route->taken_at = run->taken == NO_RUN ? NULL : code + route->taken;
    route->polls = route->next < after_last_poll || route->taken < after_last_poll;
    route->work = (uint32_t)run->steps.count;
  }
}

static void excuse_polling_loops(Insn *code, const uint32_t *starts, size_t run_count) {
  uint32_t loop_head = UINT32_MAX; // the lowest of the polling loops that end at or after `end`
  for (size_t run = run_count; run > 0; run--) {
    uint32_t end = starts[run];
    Route *route = &code[end - 1].route;
    if (route->polls && route->next < loop_head) loop_head = route->next;
    if (route->polls && route->taken < loop_head) loop_head = route->taken;
    if (loop_head < end) route->work = 0;
  }
}

void emit_program(Translation *t) {
  size_t run_count = t->code.runs.count;
  uint32_t *starts = alloc_zeroed(run_count + 1, sizeof *starts);
  for (uint32_t run = 0; run < run_count; run++)
    starts[run + 1] = starts[run] + (uint32_t)graph_run(&t->code, run)->steps.count;
  Insn *code = ARENA_NEW(t->arena, Insn, starts[run_count]);
  emit_runs(t, starts, code);
  excuse_polling_loops(code, starts, run_count);
  choose_handlers(code, starts[run_count]);
  t->program->code = code;
  t->program->code_count = starts[run_count];
  emit_routines(t, starts);
  for (SetupLevel level = 0; level < SETUP_COUNT; level++) emit_setup(t, level);
  free(starts);
}
