// What the stages of translate.c share. They rework a copy of the graph, since observers and other
// translations go on reading the original.
#pragma once
#include "gpu/engine/interpret/translate.h"

// Where a value is kept.
typedef struct {
  Variation varies;
  bool is_set_up;  // it is a preset, or set-up code computes it
  bool is_steady;  // threads that keep in step agree on it
  bool is_lasting; // it outlives a run
  Slot slot;
} Home;

typedef struct {
  Graph code;
  VEC(Home) homes; // by value
  Steps setup[SETUP_COUNT];
  Program *program;
  Arena *arena;
} Translation;

static inline Home *home_of(const Translation *t, Value value) { return &t->homes.items[value]; }

static inline Value add_value_with_home(Translation *t, Width width, Home home) {
  VEC_PUSH(&t->homes, home);
  return graph_add_value(&t->code, width);
}

// For a value that is set up.
static inline SetupLevel setup_level(const Home *home) {
  return !home->varies ? SETUP_LAUNCH : home->varies == VARIES_BY_BLOCK ? SETUP_BLOCK : SETUP_WARP;
}

// The stages, in the order in which they run.
void leave_ssa(Translation *t);
void hoist_invariants(Translation *t);
void assign_slots(Translation *t);
void emit_program(Translation *t);

// handlers.c: fills in the handlers for this processor.
void choose_handlers(Insn *code, size_t count);
