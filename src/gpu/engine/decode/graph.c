// Builds the decoder's graph, and surveys where its values are defined and used.
#include "gpu/engine/decode/graph.h"

Value graph_register(Graph *graph, Width width) {
  return (Value)VEC_PUSH(&graph->values, (ValueInfo){.width = width});
}

Value graph_preset(Graph *graph, Width width, Preset preset) {
  uint64_t key[] = {width, preset.kind, preset.bytes, preset.bits};
  Value **known = (Value **)map_slot(&graph->presets, key, sizeof key);
  if (*known) return **known;
  Value value = graph_register(graph, width);
  ValueInfo *info = graph_value(graph, value);
  info->is_preset = info->is_single = true;
  info->preset = preset;
  PresetKind kind = preset.kind;
  if (kind == PRESET_THREAD_INDEX || kind == PRESET_LANE || kind == PRESET_WARP)
    info->varies = VARIES_BY_THREAD;
  if (kind == PRESET_BLOCK_INDEX || kind == PRESET_MULTIPROCESSOR) info->varies = VARIES_BY_BLOCK;
  *known = arena_copy(&graph->presets.keys, &value, sizeof value);
  return value;
}

Value graph_constant(Graph *graph, Width width, uint64_t bits) {
  if (width == WIDTH_32) bits = (uint32_t)bits;
  if (width == WIDTH_PREDICATE) bits = bits ? ALL_LANES : 0;
  return graph_preset(graph, width, (Preset){.kind = PRESET_CONSTANT, .bits = bits});
}

uint32_t graph_add_run(Graph *graph, uint32_t function) {
  Run run = {.next = NO_RUN, .taken = NO_RUN, .function = function};
  return (uint32_t)VEC_PUSH(&graph->runs, run);
}

void graph_free(Graph *graph) {
  VEC_FOR_EACH (run, &graph->runs) VEC_FREE(&run->steps);
  for (int level = 0; level < SETUP_COUNT; level++) VEC_FREE(&graph->setup[level]);
  VEC_FREE(&graph->runs);
  VEC_FREE(&graph->values);
  VEC_FREE(&graph->functions);
  VEC_FREE(&graph->shared);
  map_free(&graph->presets);
}

// A card would still execute a dropped integer instruction, so the next step stands for it.
static void drop_deleted(Run *run) {
  size_t kept = 0;
  unsigned folded = 0;
  VEC_FOR_EACH (step, &run->steps) {
    folded += step->site.folded;
    if (step->op == OP_NONE) {
      folded += step->site.unit == UNIT_INTEGER;
      continue;
    }
    step->site.folded = (uint16_t)(folded < UINT16_MAX ? folded : UINT16_MAX);
    folded = 0;
    run->steps.items[kept++] = *step;
  }
  run->steps.count = kept;
}

static void count_definitions(Graph *graph, uint32_t run) {
  const Steps *steps = &graph->runs.items[run].steps;
  for (uint32_t i = 0; i < steps->count; i++)
    for (unsigned k = 0; k < steps->items[i].out_count; k++) {
      ValueInfo *info = graph_value(graph, steps->items[i].out[k]);
      info->is_single = ++info->definitions == 1;
      info->run = run;
      info->step = i;
    }
}

static bool is_defined_before(const Graph *graph, const ValueInfo *info, uint32_t run,
                              uint32_t step) {
  if (info->run == run) return info->step < step;
  while (run > info->run && graph->runs.items[run].dominator != run)
    run = graph->runs.items[run].dominator;
  return run == info->run;
}

static void count_uses(Graph *graph, uint32_t run) {
  const Steps *steps = &graph->runs.items[run].steps;
  for (uint32_t i = 0; i < steps->count; i++)
    for (unsigned k = 0; k < steps->items[i].in_count; k++) {
      ValueInfo *info = graph_value(graph, steps->items[i].in[k]);
      info->uses++;
      if (info->is_single && !info->is_preset)
        info->is_single = is_defined_before(graph, info, run, i);
    }
}

// Floating-point arithmetic counts as varying, so that it stays where the profile expects it.
static void find_variation(Graph *graph, const Step *step) {
  if (!op_is_lanewise(step->op) || step->is_pinned || step->site.flops) return;
  ValueInfo *result = graph_value(graph, step->out[0]);
  if (!result->is_single) return;
  unsigned varies = 0;
  for (unsigned k = 0; k < step->in_count; k++) varies |= graph_value(graph, step->in[k])->varies;
  result->varies = (uint8_t)(varies > VARIES_BY_BLOCK ? VARIES_FREELY : varies);
}

void graph_survey(Graph *graph) {
  VEC_FOR_EACH (info, &graph->values) {
    info->definitions = info->uses = 0;
    info->is_single = info->is_preset;
    if (!info->is_preset && !info->is_hoisted) info->varies = VARIES_FREELY;
  }
  VEC_FOR_EACH (run, &graph->runs) drop_deleted(run);
  for (uint32_t run = 0; run < graph->runs.count; run++) count_definitions(graph, run);
  for (uint32_t run = 0; run < graph->runs.count; run++) count_uses(graph, run);
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (step, &run->steps) find_variation(graph, step);
  }
}
