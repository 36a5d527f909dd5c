// Gives every value a slot. One that lives only inside a run is a temporary: it shares its slot
// with others, and its idle lanes need no care, since no other lanes run before it is dead.
#include "gpu/engine/interpret/translation.h"

typedef struct {
  bool is_used, is_lasting;
  uint32_t run;       // where it first appears
  uint32_t last_step; // where it last appears
} Life;

static Slot add_slot(Program *program, unsigned file, Width width) {
  uint32_t offset = program->file_bytes[file];
  program->file_bytes[file] += width_bytes(width);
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

static unsigned file_of(const Home *home) {
  if (home->is_steady) return STEADY_FILE;
  return home->is_set_up && setup_level(home) != SETUP_WARP ? BLOCK_FILE : WARP_FILE;
}

static void release_dead(const Translation *t, const Value *values, unsigned count, uint32_t step,
                         Life *lives, Slots *spare) {
  for (unsigned k = 0; k < count; k++) {
    Life *life = &lives[values[k]];
    if (life->is_lasting || life->last_step != step) continue;
    life->last_step = UINT32_MAX;
    Slot slot = home_of(t, values[k])->slot;
    VEC_PUSH(&spare[slot_tag(slot)], slot);
  }
}

static void assign_temporaries(Translation *t, const Run *run, Life *lives, Slots *spare) {
  for (uint32_t i = 0; i < run->steps.count; i++) {
    const Step *step = &run->steps.items[i];
    for (unsigned k = 0; k < step->out_count; k++) {
      Home *home = home_of(t, step->out[k]);
      if (home->slot) continue;
      Width width = graph_value(&t->code, step->out[k])->width;
      Slots *fitting = &spare[slot_make(file_of(home), width, 0)];
      home->slot = fitting->count ? fitting->items[--fitting->count]
                                  : add_slot(t->program, file_of(home), width);
    }
    release_dead(t, step->in, step->in_count, i, lives, spare);
    release_dead(t, step->out, step->out_count, i, lives, spare);
  }
}

void assign_slots(Translation *t) {
  const Graph *code = &t->code;
  Life *lives = alloc_zeroed(code->values.count, sizeof *lives);
  for (int level = 0; level < SETUP_COUNT; level++) trace_lives(&t->setup[level], NO_RUN, lives);
  for (uint32_t run = 0; run < code->runs.count; run++)
    trace_lives(&graph_run(code, run)->steps, run, lives);

  t->program->stack_pointer = add_slot(t->program, WARP_FILE, WIDTH_32);
  for (Value value = 0; value < code->values.count; value++) {
    Home *home = home_of(t, value);
    home->is_lasting = lives[value].is_lasting |= lives[value].is_used && home->is_set_up;
    if (graph_is_preset(code, value, PRESET_FRAME))
      home->slot = t->program->stack_pointer;
    else if (home->is_lasting)
      home->slot = add_slot(t->program, file_of(home), graph_value(code, value)->width);
  }

  Slots spare[SLOT_TAGS] = {0};
  VEC_FOR_EACH (run, &code->runs) assign_temporaries(t, run, lives, spare);
  for (size_t tag = 0; tag < COUNT_OF(spare); tag++) VEC_FREE(&spare[tag]);
  free(lives);
}
