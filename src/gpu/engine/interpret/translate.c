#include "gpu/engine/interpret/translation.h"

// What varies by both thread and block is computed in place, since no set-up would be shared. Only
// the kernel's own code is steady: threads come to a function's from different calls.
static void choose_homes(Translation *t, const Variation *varies) {
  for (Value value = 0; value < t->code.values.count; value++) {
    const ValueInfo *info = graph_value(&t->code, value);
    Home home = {.varies = varies[value]};
    home.is_set_up =
        is_invariant(home.varies) && home.varies != (VARIES_BY_THREAD | VARIES_BY_BLOCK);
    home.is_steady = !home.is_set_up && is_uniform(home.varies) &&
                     !(home.varies & VARIES_BY_STATE) && !graph_run(&t->code, info->run)->function;
    VEC_PUSH(&t->homes, home);
  }
}

static void dump_setup(const Translation *t, Dump dump) {
  static const char *const levels[] = {"launch", "warp", "block"};
  if (!dump_begin(dump, &t->code, "set-up")) return;
  Text text = {0};
  for (int level = 0; level < SETUP_COUNT; level++)
    VEC_FOR_EACH (step, &t->setup[level]) {
      text_format(&text, "%6s: ", levels[level]);
      print_step(&text, &t->code, step);
      text_format(&text, "\n");
    }
  fputs(text_string(&text), dump.to);
  text_free(&text);
}

static void dump_slots(const Translation *t, Dump dump) {
  static const char *const files[] = {"warp", "block", "steady"};
  if (!dump_begin(dump, &t->code, "slots")) return;
  Text text = {0};
  for (Value value = 0; value < t->homes.count; value++) {
    const Home *home = home_of(t, value);
    if (!home->slot) continue;
    print_value(&text, &t->code, value);
    text_format(&text, ": %s + %zu%s\n", files[slot_file(home->slot)], slot_offset(home->slot),
                home->is_lasting ? "" : ", temporary");
  }
  fputs(text_string(&text), dump.to);
  text_free(&text);
}

static bool has_room(const Program *program, Diag *diag) {
  for (int file = 0; file < FILE_COUNT; file++)
    if (program->file_bytes[file] > MAX_FILE_BYTES)
      return diag_error(diag, "the kernel has more registers than the virtual GPU can hold");
  return true;
}

const Program *translate_graph(Arena *arena, const Graph *graph, const Variation *varies, Dump dump,
                               Diag *diag) {
  if (graph->warp_size != WARP_SIZE) {
    diag_error(diag, "the virtual GPU does not support warps of %u lanes", graph->warp_size);
    return NULL;
  }
  Translation t = {graph_copy_code(graph), .program = ARENA_NEW(arena, Program, 1), .arena = arena};
  choose_homes(&t, varies);
  leave_ssa(&t);
  dump_graph(dump, &t.code, "leave-ssa");
  hoist_invariants(&t);
  dump_graph(dump, &t.code, "hoist");
  dump_setup(&t, dump);
  assign_slots(&t);
  dump_slots(&t, dump);
  emit_program(&t);
  for (int level = 0; level < SETUP_COUNT; level++) VEC_FREE(&t.setup[level]);
  VEC_FREE(&t.homes);
  graph_free_code(&t.code);
  return has_room(t.program, diag) ? t.program : NULL;
}
