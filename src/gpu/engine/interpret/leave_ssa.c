// Phis to moves. Each phi gets a register that its predecessors fill and that its run then reads,
// so no edge needs a run of its own, which would change where lanes meet. Then the two sides of a
// move become one register wherever they are never needed at once, and the move goes.
#include "gpu/engine/interpret/translation.h"
#include "gpu/ir/analysis/live.h"

static Step move_beside(const Graph *code, const Step *neighbour, Value to, Value from) {
  return (Step){.op = move_op(graph_value(code, to)->width),
                .out = {to},
                .in = {from},
                .out_count = 1,
                .in_count = 1,
                .number = neighbour->number,
                .site.where = neighbour->site.where};
}

static void replace_phis(Translation *t, Run *run) {
  Graph *code = &t->code;
  Steps steps = {0};
  VEC_FOR_EACH (phi, &run->phis) {
    Value carrier =
        add_value_with_home(t, graph_value(code, phi->out)->width, *home_of(t, phi->out));
    VEC_PUSH(&steps, move_beside(code, run->steps.items, phi->out, carrier));
    for (uint32_t k = 0; k < run->predecessor_count; k++) {
      Steps *before = &graph_run(code, run->predecessors[k])->steps;
      Step last = VEC_LAST(before);
      VEC_LAST(before) = move_beside(code, &last, carrier, phi->in[k]);
      VEC_PUSH(before, last);
    }
  }
  VEC_FOR_EACH (step, &run->steps) VEC_PUSH(&steps, *step);
  VEC_FREE(&run->steps);
  VEC_FREE(&run->phis);
  run->steps = steps;
}

// Disjoint sets of values, each with a ring of its members.
typedef struct {
  Value parent, next;
  uint32_t size;
} SetMember;

static SetMember *separate_sets(size_t count) {
  SetMember *sets = alloc_zeroed(count, sizeof *sets);
  for (Value value = 0; value < count; value++) sets[value] = (SetMember){value, value, 1};
  return sets;
}

static Value set_of(const SetMember *sets, Value value) {
  while (sets[value].parent != value) value = sets[value].parent;
  return value;
}

static void unite(SetMember *sets, Value a, Value b) {
  a = set_of(sets, a), b = set_of(sets, b);
  if (a == b) return;
  Value larger = sets[a].size >= sets[b].size ? a : b, smaller = a ^ b ^ larger;
  Value next = sets[larger].next;
  sets[larger].next = sets[smaller].next;
  sets[smaller].next = next;
  sets[smaller].parent = larger;
  sets[larger].size += sets[smaller].size;
}

typedef struct {
  Value to, from;
  uint32_t depth, position; // of loops, and in the code
} Move;

// A web is a set of values that moves connect. Only those of one web can come to share a register,
// so only their clashes are recorded.
typedef struct {
  SetMember *webs;
  bool *is_in_web;
  Edges clashes;
  // A list for each web of the members that are live, by value.
  struct LiveLink {
    Value first, before, after;
    bool is_live;
  } * links;
} Interference;

static void make_live(Interference *x, Value value) {
  if (!x->is_in_web[value] || x->links[value].is_live) return;
  Value *first = &x->links[set_of(x->webs, value)].first;
  x->links[value].is_live = true;
  x->links[value].before = NO_VALUE;
  x->links[value].after = *first;
  *first = x->links[*first].before = value;
}

static void make_dead(Interference *x, Value value) {
  struct LiveLink *link = &x->links[value];
  if (!link->is_live) return;
  link->is_live = false;
  x->links[link->after].before = link->before;
  *(link->before ? &x->links[link->before].after : &x->links[set_of(x->webs, value)].first) =
      link->after;
}

// A result clashes with all that is live after its step, but for the value that a move copies.
static void step_backwards(Interference *x, const Step *step) {
  for (unsigned k = 0; k < step->out_count; k++) {
    Value out = step->out[k];
    for (Value live = x->links[set_of(x->webs, out)].first; live; live = x->links[live].after) {
      if (live == out || (step_is_move(step) && live == step->in[0])) continue;
      edges_add(&x->clashes, out, live);
      edges_add(&x->clashes, live, out);
    }
  }
  for (unsigned k = 0; k < step->out_count; k++) make_dead(x, step->out[k]);
  for (unsigned k = 0; k < step->in_count; k++) make_live(x, step->in[k]);
}

static Edges find_clashes(const Graph *code, const Move *moves, size_t move_count) {
  size_t count = code->values.count;
  Interference x = {.webs = separate_sets(count),
                    .is_in_web = alloc_zeroed(count, sizeof(bool)),
                    .links = alloc_zeroed(count, sizeof *x.links)};
  for (const Move *move = moves; move < moves + move_count; move++) {
    unite(x.webs, move->to, move->from);
    x.is_in_web[move->to] = x.is_in_web[move->from] = true;
  }
  Liveness live = analyze_liveness(code, x.is_in_web);
  for (uint32_t r = 0; r < code->runs.count; r++) {
    const Steps *steps = &graph_run(code, r)->steps;
    FOR_EACH_EDGE (value, &live.out, r) make_live(&x, *value);
    for (size_t i = steps->count; i-- > 0;) step_backwards(&x, &steps->items[i]);
    FOR_EACH_EDGE (value, &live.in, r) make_dead(&x, *value);
  }
  edges_index(&x.clashes, count);
  liveness_free(&live);
  free(x.webs);
  free(x.is_in_web);
  free(x.links);
  return x.clashes;
}

static bool sets_clash(const SetMember *sets, const Edges *clashes, Value a, Value b) {
  Value smaller = sets[a].size < sets[b].size ? a : b, larger = a ^ b ^ smaller, member = smaller;
  do {
    FOR_EACH_EDGE (other, clashes, member) {
      if (set_of(sets, *other) == larger) return true;
    }
  } while ((member = sets[member].next) != smaller);
  return false;
}

static int innermost_first(const void *left, const void *right) {
  const Move *a = left, *b = right;
  if (a->depth != b->depth) return a->depth > b->depth ? -1 : 1;
  return (a->position > b->position) - (a->position < b->position);
}

static void rename_to_sets(Translation *t, const SetMember *sets) {
  for (Value value = 0; value < t->homes.count; value++)
    home_of(t, set_of(sets, value))->varies |= home_of(t, value)->varies;
  FOR_EACH_STEP (step, &t->code) {
    for (unsigned k = 0; k < step->in_count; k++) step->in[k] = set_of(sets, step->in[k]);
    for (unsigned k = 0; k < step->out_count; k++) step->out[k] = set_of(sets, step->out[k]);
    if (step_is_move(step) && step->out[0] == step->in[0]) step->op = OP_NONE;
  }
}

static bool share_a_file(const Translation *t, const Step *move) {
  const Home *to = home_of(t, move->out[0]), *from = home_of(t, move->in[0]);
  return !to->is_set_up && !from->is_set_up && to->is_steady == from->is_steady &&
         graph_value(&t->code, move->in[0])->definer != DEFINED_AS_PRESET;
}

static void coalesce(Translation *t) {
  Graph *code = &t->code;
  VEC(Move) moves = {0};
  VEC_FOR_EACH (run, &code->runs) {
    uint32_t depth = run->loop == NO_LOOP ? 0 : code->loops.items[run->loop].depth;
    VEC_FOR_EACH (step, &run->steps) {
      Move move = {step->out[0], step->in[0], depth, (uint32_t)moves.count};
      if (step_is_move(step) && share_a_file(t, step)) VEC_PUSH(&moves, move);
    }
  }
  if (!moves.count) return;
  qsort(moves.items, moves.count, sizeof(Move), innermost_first);
  Edges clashes = find_clashes(code, moves.items, moves.count);
  SetMember *sets = separate_sets(code->values.count);
  VEC_FOR_EACH (move, &moves) {
    Value to = set_of(sets, move->to), from = set_of(sets, move->from);
    if (to != from && !sets_clash(sets, &clashes, to, from)) unite(sets, to, from);
  }
  rename_to_sets(t, sets);
  free(sets);
  edges_free(&clashes);
  VEC_FREE(&moves);
}

void leave_ssa(Translation *t) {
  VEC_FOR_EACH (run, &t->code.runs) {
    if (run->phis.count) replace_phis(t, run);
  }
  t->code.is_ssa = false;
  coalesce(t);
  graph_tidy(&t->code);
}
