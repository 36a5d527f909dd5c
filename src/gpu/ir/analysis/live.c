// Each value is followed by itself, from its uses back to its definitions.
#include "gpu/ir/analysis/live.h"

// From each value to runs.
typedef struct {
  const Graph *graph;
  const bool *wanted;
  Edges defined_in, read_first_in, passed_from;
  uint32_t *last_defined_in; // by value: the run, plus 1
} Appearances;

static bool is_followed(const Appearances *seen, Value value) {
  return seen->wanted[value] && graph_value(seen->graph, value)->definer != DEFINED_AS_PRESET;
}

static void note_definition(Appearances *seen, Value value, uint32_t run) {
  if (!is_followed(seen, value)) return;
  seen->last_defined_in[value] = run + 1;
  edges_add(&seen->defined_in, value, run);
}

static void note_appearances(Appearances *seen, uint32_t r) {
  const Run *run = graph_run(seen->graph, r);
  VEC_FOR_EACH (phi, &run->phis) {
    note_definition(seen, phi->out, r);
    for (uint32_t k = 0; k < run->predecessor_count; k++)
      if (is_followed(seen, phi->in[k]))
        edges_add(&seen->passed_from, phi->in[k], run->predecessors[k]);
  }
  VEC_FOR_EACH (step, &run->steps) {
    for (unsigned k = 0; k < step->in_count; k++)
      if (is_followed(seen, step->in[k]) && seen->last_defined_in[step->in[k]] != r + 1)
        edges_add(&seen->read_first_in, step->in[k], r);
    for (unsigned k = 0; k < step->out_count; k++) note_definition(seen, step->out[k], r);
  }
}

// The value that was followed last to do each of these in a run.
typedef struct {
  Value defined, live_in, live_out;
} RunMarks;

typedef struct {
  Liveness found;
  RunMarks *marks;
  VEC(uint32_t) pending; // runs that the value is live into
} LiveSearch;

static void mark_live_in(LiveSearch *search, Value value, uint32_t run) {
  if (search->marks[run].live_in == value) return;
  search->marks[run].live_in = value;
  edges_add(&search->found.in, run, value);
  VEC_PUSH(&search->pending, run);
}

static void mark_live_out(LiveSearch *search, Value value, uint32_t run) {
  if (search->marks[run].live_out == value) return;
  search->marks[run].live_out = value;
  edges_add(&search->found.out, run, value);
  if (search->marks[run].defined != value) mark_live_in(search, value, run);
}

static void follow(LiveSearch *search, const Appearances *seen, Value value) {
  FOR_EACH_EDGE (run, &seen->defined_in, value) search->marks[*run].defined = value;
  FOR_EACH_EDGE (run, &seen->read_first_in, value) mark_live_in(search, value, *run);
  FOR_EACH_EDGE (run, &seen->passed_from, value) mark_live_out(search, value, *run);
  while (search->pending.count) {
    const Run *run = graph_run(seen->graph, search->pending.items[--search->pending.count]);
    for (uint32_t k = 0; k < run->predecessor_count; k++)
      mark_live_out(search, value, run->predecessors[k]);
  }
}

Liveness analyze_liveness(const Graph *graph, const bool *wanted) {
  size_t values = graph->values.count, runs = graph->runs.count;
  Appearances seen = {graph, wanted, .last_defined_in = alloc_zeroed(values, sizeof(uint32_t))};
  for (uint32_t run = 0; run < runs; run++) note_appearances(&seen, run);
  Edges *lists[] = {&seen.defined_in, &seen.read_first_in, &seen.passed_from};
  for (size_t i = 0; i < COUNT_OF(lists); i++) edges_index(lists[i], values);

  LiveSearch search = {.marks = alloc_zeroed(runs, sizeof(RunMarks))};
  for (Value value = NO_VALUE + 1; value < values; value++) follow(&search, &seen, value);
  edges_index(&search.found.in, runs);
  edges_index(&search.found.out, runs);

  for (size_t i = 0; i < COUNT_OF(lists); i++) edges_free(lists[i]);
  free(seen.last_defined_in);
  free(search.marks);
  VEC_FREE(&search.pending);
  return search.found;
}

void liveness_free(Liveness *liveness) {
  edges_free(&liveness->in);
  edges_free(&liveness->out);
}
