// Writes the graph out as the interpreter's instructions and tables.
#include "gpu/engine/decode/graph.h"

static Insn instruction_for(const Graph *graph, const Step *step) {
  Insn in = {.op = (uint16_t)step->op,
             .out_count = step->out_count,
             .in_count = step->in_count,
             .detail = step->detail};
  for (unsigned k = 0; k < step->in_count; k++) in.in[k] = graph_value(graph, step->in[k])->slot;
  for (unsigned k = 0; k < step->out_count; k++) {
    const ValueInfo *output = graph_value(graph, step->out[k]);
    in.out[k] = output->slot;
    in.is_steady = output->is_steady;
    if (output->is_lasting) in.keeps_idle = ALL_LANES;
  }
  if (op_is_access(step->op)) {
    unsigned varies = graph_value(graph, step->in[ACCESS_INDEX])->varies |
                      graph_value(graph, step->in[ACCESS_BASE])->varies;
    in.detail.access.target = graph->kernel->access_count++;
    if (varies <= VARIES_BY_THREAD) in.detail.access.memo = ++graph->kernel->last_memo;
  }
  choose_handlers(&in);
  return in;
}

static void emit_setup(const Graph *graph, SetupLevel level, unsigned varies) {
  const Steps *steps = &graph->setup[level];
  Insn *code = ARENA_NEW(graph->arena, Insn, steps->count);
  for (size_t i = 0; i < steps->count; i++) code[i] = instruction_for(graph, &steps->items[i]);

  VEC(Preset) presets = {0};
  VEC_FOR_EACH (info, &graph->values) {
    if (!info->is_preset || !info->slot || info->varies != varies) continue;
    VEC_PUSH(&presets, info->preset);
    VEC_LAST(&presets).slot = info->slot;
  }
  graph->kernel->setup[level] =
      (Setup){arena_copy(graph->arena, presets.items, presets.count * sizeof(Preset)),
              presets.count, code, steps->count};
  VEC_FREE(&presets);
}

// A function that can be active twice saves every register of its own that outlives a run.
static void list_saved_slots(const Graph *graph, uint32_t function, Routine *routine) {
  VEC(Slot) saved = {0};
  VEC_FOR_EACH (info, &graph->values) {
    if (info->definitions && info->is_lasting && graph->runs.items[info->run].function == function)
      VEC_PUSH(&saved, info->slot);
  }
  routine->saved = arena_copy(graph->arena, saved.items, saved.count * sizeof(Slot));
  routine->saved_count = saved.count;
  VEC_FREE(&saved);
}

static int by_address(const void *a, const void *b) {
  uint64_t left = ((const Routine *)a)->address, right = ((const Routine *)b)->address;
  return (left > right) - (left < right);
}

static void emit_routines(const Graph *graph, const uint32_t *starts) {
  Routine *routines = ARENA_NEW(graph->arena, Routine, graph->functions.count);
  for (uint32_t i = 0; i < graph->functions.count; i++) {
    const Function *function = &graph->functions.items[i];
    routines[i].address = link_function_address(function->linked.module, function->linked.function);
    routines[i].entry = starts[function->entry];
    routines[i].stack_bytes = function->stack_bytes;
    if (graph->may_recurse) list_saved_slots(graph, i, &routines[i]);
  }
  qsort(routines + 1, graph->functions.count - 1, sizeof *routines, by_address);
  graph->kernel->routines = routines;
  graph->kernel->routine_count = graph->functions.count;
}

static void emit_runs(const Graph *graph, const uint32_t *starts, Insn *code, Site *sites) {
  uint32_t pc = 0, after_last_poll = 0;
  VEC_FOR_EACH (run, &graph->runs) {
    uint32_t start = pc;
    VEC_FOR_EACH (step, &run->steps) {
      code[pc] = instruction_for(graph, step);
      code[pc].site = pc;
      sites[pc] = step->site;
      sites[pc++].run_start = start;
      if (step->polls || (step->op == OP_CALL && graph->kernel->info.polls)) after_last_poll = pc;
    }
    // A loop is in one piece, so it polls if anything since its head does.
    ControlDetail *control = &code[pc - 1].detail.control;
    control->next = run->next == NO_RUN ? UINT32_MAX : starts[run->next];
    control->taken = run->taken == NO_RUN ? UINT32_MAX : starts[run->taken];
    control->next_at = run->next == NO_RUN ? NULL : code + control->next;
    control->taken_at = run->taken == NO_RUN ? NULL : code + control->taken;
    control->polls = control->next < after_last_poll || control->taken < after_last_poll;
    control->work = pc - start;
  }
}

static void excuse_polling_loops(Insn *code, const Site *sites, uint32_t count) {
  uint32_t loop_head = UINT32_MAX; // the lowest of the polling loops that end at or after `end`
  for (uint32_t end = count; end > 0; end = sites[end - 1].run_start) {
    ControlDetail *control = &code[end - 1].detail.control;
    if (control->polls && control->next < loop_head) loop_head = control->next;
    if (control->polls && control->taken < loop_head) loop_head = control->taken;
    if (loop_head < end) control->work = 0;
  }
}

void emit_code(Graph *graph) {
  Kernel *kernel = graph->kernel;
  uint32_t *starts = alloc_zeroed(graph->runs.count, sizeof *starts), count = 0;
  for (size_t run = 0; run < graph->runs.count; run++) {
    starts[run] = count;
    count += (uint32_t)graph->runs.items[run].steps.count;
  }
  Insn *code = ARENA_NEW(graph->arena, Insn, count);
  Site *sites = ARENA_NEW(graph->arena, Site, count);
  emit_runs(graph, starts, code, sites);
  excuse_polling_loops(code, sites, count);
  emit_routines(graph, starts);
  emit_setup(graph, SETUP_LAUNCH, 0);
  emit_setup(graph, SETUP_WARP, VARIES_BY_THREAD);
  emit_setup(graph, SETUP_BLOCK, VARIES_BY_BLOCK);
  kernel->code = code;
  kernel->info.sites = sites;
  kernel->info.site_count = count;
  kernel->shared_count = graph->shared.count;
  kernel->shared =
      arena_copy(graph->arena, graph->shared.items, graph->shared.count * sizeof(SharedVariable));
  free(starts);
}
