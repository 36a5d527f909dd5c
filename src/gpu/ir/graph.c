#include "gpu/ir/graph.h"

Value graph_add_value(Graph *graph, Width width) {
  return (Value)VEC_PUSH(&graph->values, (ValueInfo){.width = width});
}

Value graph_preset(Graph *graph, Width width, Preset preset) {
  uint64_t key[] = {width, preset.kind, preset.bytes, preset.bits};
  Value **known = (Value **)map_slot(&graph->presets, key, sizeof key);
  if (*known) return **known;
  ValueInfo info = {.width = width, .definer = DEFINED_AS_PRESET, .preset = preset};
  Value value = (Value)VEC_PUSH(&graph->values, info);
  *known = arena_copy(&graph->arena, &value, sizeof value);
  return value;
}

Value graph_constant(Graph *graph, Width width, uint64_t bits) {
  if (width == WIDTH_32) bits = (uint32_t)bits;
  if (width == WIDTH_PREDICATE) bits = bits != 0;
  return graph_preset(graph, width, (Preset){.kind = PRESET_CONSTANT, .bits = bits});
}

uint32_t graph_add_run(Graph *graph, uint32_t function) {
  Run run = {.next = NO_RUN, .taken = NO_RUN, .function = function, .loop = NO_LOOP};
  return (uint32_t)VEC_PUSH(&graph->runs, run);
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
  kept = 0;
  VEC_FOR_EACH (phi, &run->phis) {
    if (phi->out) run->phis.items[kept++] = *phi;
  }
  run->phis.count = kept;
}

static void define(Graph *graph, Value value, Definer definer, uint32_t run, uint32_t index) {
  ValueInfo *info = graph_value(graph, value);
  info->definer = definer;
  info->run = run;
  info->index = index;
}

void graph_tidy(Graph *graph) {
  VEC_FOR_EACH (info, &graph->values) {
    if (info->definer != DEFINED_AS_PRESET) info->definer = DEFINED_NOWHERE;
  }
  for (uint32_t r = 0; r < graph->runs.count; r++) {
    Run *run = graph_run(graph, r);
    drop_deleted(run);
    for (uint32_t i = 0; i < run->phis.count; i++)
      define(graph, run->phis.items[i].out, DEFINED_BY_PHI, r, i);
    for (uint32_t i = 0; i < run->steps.count; i++)
      for (unsigned k = 0; k < run->steps.items[i].out_count; k++)
        define(graph, run->steps.items[i].out[k], DEFINED_BY_STEP, r, i);
  }
}

static void replace(Value *values, size_t count, const Value *replacements) {
  for (size_t k = 0; k < count; k++)
    if (replacements[values[k]]) values[k] = replacements[values[k]];
}

void graph_replace_uses(Graph *graph, const Value *replacements) {
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FOR_EACH (phi, &run->phis) replace(phi->in, run->predecessor_count, replacements);
    VEC_FOR_EACH (step, &run->steps) replace(step->in, step->in_count, replacements);
  }
}

// Gives a vector that was copied as a struct items of its own.
#define UNSHARE(vec)                                                                               \
  ((vec)->items = copy_items((vec)->items, (vec)->count, sizeof *(vec)->items),                    \
   (vec)->capacity = (vec)->count)

static void *copy_items(const void *items, size_t count, size_t bytes) {
  return count ? memcpy(alloc_resize(NULL, count, bytes), items, count * bytes) : NULL;
}

Graph graph_copy_code(const Graph *graph) {
  Graph copy = *graph;
  copy.presets = (Map){0};
  copy.arena = (Arena){0};
  UNSHARE(&copy.values);
  UNSHARE(&copy.runs);
  VEC_FOR_EACH (run, &copy.runs) {
    UNSHARE(&run->steps);
    UNSHARE(&run->phis);
    VEC_FOR_EACH (phi, &run->phis)
      phi->in = arena_copy(&copy.arena, phi->in, run->predecessor_count * sizeof(Value));
  }
  return copy;
}

void graph_free_code(Graph *graph) {
  VEC_FOR_EACH (run, &graph->runs) {
    VEC_FREE(&run->steps);
    VEC_FREE(&run->phis);
  }
  VEC_FREE(&graph->runs);
  VEC_FREE(&graph->values);
  map_free(&graph->presets);
  arena_free(&graph->arena);
}

void graph_free(Graph *graph) {
  graph_free_code(graph);
  VEC_FREE(&graph->loops);
  VEC_FREE(&graph->functions);
  VEC_FREE(&graph->variables);
  VEC_FREE(&graph->shared);
}
