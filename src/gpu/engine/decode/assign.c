// Gives every value a slot. One that lives only inside a run is a temporary: it shares its slot
// with others, and its idle lanes need no care, since no other lanes run before it is dead.
#include "gpu/engine/decode/graph.h"

typedef struct {
  bool is_used, is_lasting;
  uint32_t run;       // where it first appears
  uint32_t last_step; // where it last appears
} Life;

static Slot add_slot(Kernel *kernel, unsigned file, Width width) {
  uint32_t offset = kernel->file_bytes[file];
  kernel->file_bytes[file] += width_bytes(width);
  return slot_make(file, width, offset);
}

static void note_appearance(Life *life, uint32_t run, uint32_t step, bool is_read) {
  if (!life->is_used) *life = (Life){.is_used = true, .is_lasting = is_read, .run = run};
  life->is_lasting |= life->run != run;
  life->last_step = step;
}

static void trace_lives(const Steps *steps, uint32_t run, Life *lives) {
  for (uint32_t i = 0; i < steps->count; i++) {
    const Step *step = &steps->items[i];
    for (unsigned k = 0; k < step->in_count; k++)
      note_appearance(&lives[step->in[k]], run, i, true);
    for (unsigned k = 0; k < step->out_count; k++)
      note_appearance(&lives[step->out[k]], run, i, false);
  }
}

// The free slots of temporaries, by tag.
typedef VEC(Slot) Slots;

static unsigned file_of(const ValueInfo *info) {
  return info->is_steady ? STEADY_FILE : info->varies & VARIES_BY_THREAD ? WARP_FILE : BLOCK_FILE;
}

static void release_dead(const Graph *graph, const Value *values, unsigned count, uint32_t step,
                         Life *lives, Slots *spare) {
  for (unsigned k = 0; k < count; k++) {
    Life *life = &lives[values[k]];
    if (life->is_lasting || life->last_step != step) continue;
    life->last_step = UINT32_MAX;
    const ValueInfo *info = graph_value(graph, values[k]);
    VEC_PUSH(&spare[slot_tag(info->slot)], info->slot);
  }
}

static void assign_temporaries(Graph *graph, const Run *run, Life *lives, Slots *spare) {
  for (uint32_t i = 0; i < run->steps.count; i++) {
    const Step *step = &run->steps.items[i];
    for (unsigned k = 0; k < step->out_count; k++) {
      ValueInfo *info = graph_value(graph, step->out[k]);
      if (info->slot) continue;
      Slots *fitting = &spare[slot_make(file_of(info), info->width, 0)];
      info->slot = fitting->count ? fitting->items[--fitting->count]
                                  : add_slot(graph->kernel, file_of(info), info->width);
    }
    release_dead(graph, step->in, step->in_count, i, lives, spare);
    release_dead(graph, step->out, step->out_count, i, lives, spare);
  }
}

void assign_slots(Graph *graph) {
  Kernel *kernel = graph->kernel;
  Life *lives = alloc_zeroed(graph->values.count, sizeof *lives);
  lives[graph->stack_pointer] = (Life){.is_used = true, .is_lasting = true};
  for (int level = 0; level < SETUP_COUNT; level++)
    trace_lives(&graph->setup[level], NO_RUN, lives);
  for (uint32_t run = 0; run < graph->runs.count; run++)
    trace_lives(&graph->runs.items[run].steps, run, lives);

  for (Value value = 0; value < graph->values.count; value++) {
    ValueInfo *info = graph_value(graph, value);
    info->is_lasting = lives[value].is_lasting |= info->is_hoisted;
    if (info->is_lasting) info->slot = add_slot(kernel, file_of(info), info->width);
  }
  kernel->stack_pointer = graph_value(graph, graph->stack_pointer)->slot;

  Slots spare[SLOT_TAGS] = {0};
  VEC_FOR_EACH (run, &graph->runs) assign_temporaries(graph, run, lives, spare);
  for (size_t tag = 0; tag < COUNT_OF(spare); tag++) VEC_FREE(&spare[tag]);
  free(lives);
}
