// Guards hold for every thread that comes to a run. If they also imply each condition on the way,
// every thread and trip that they allow comes there. The address is then read as a number whose
// digits are sums that the guards cut short, and unknowns that they leave alone.
#include "gpu/ir/analysis/exact_bytes.h"

#include "gpu/ir/analysis/control_flow.h"
#include "gpu/ir/analysis/forms.h"

enum { MOST_DIGITS = MAX_TERMS + MOST_GUARDS, MOST_DEPTH = 8, SHORTEST_PIECE_BYTES = 128 };

// ---- Whether the guards say it all ----

// With the `trip` of a loop, it is a condition for going round again, tested on the trip before.
static bool implies(Forms *forms, const Guard *guards, const Inequality *known, uint32_t trip) {
  AffineForm difference, high;
  if (known->is_short || !form_exactly(forms, known->low, known->is_signed, &difference) ||
      !form_exactly(forms, known->high, known->is_signed, &high) ||
      !form_add(&difference, &high, -1, WIDTH_64))
    return false;
  if (trip && forms_count(forms, trip) == 1) return true;
  int64_t step = trip ? form_factor(&difference, trip) : 0;
  if (known->relation == RELATION_UNEQUAL) return step && difference.term_count == 1;
  difference.constant -= step;
  SumRange range = form_range(forms, &difference, guards);
  if (known->relation == RELATION_EQUAL) return !trip && !range.lowest && !range.highest;
  return step >= 0 && range.highest < known->slack;
}

static bool implies_outcome(Forms *forms, const Guard *guards, Value predicate, bool holds,
                            uint32_t trip, unsigned depth) {
  const Step *step = graph_step_of(forms->graph, predicate);
  if (forms_rule_out(forms, predicate, !holds)) return true;
  if (!step || depth > MOST_DEPTH) return false;
  bool all_follow = true;
  if (step->op == OP_not_pred || step->op == (holds ? OP_and_pred : OP_or_pred)) {
    for (unsigned k = 0; k < step->in_count; k++)
      all_follow &= implies_outcome(forms, guards, step->in[k], holds != (step->op == OP_not_pred),
                                    trip, depth + 1);
    return all_follow;
  }
  Inequalities known = {0};
  add_inequalities(forms->graph, predicate, holds, &known);
  VEC_FOR_EACH (each, &known) all_follow &= implies(forms, guards, each, trip);
  all_follow &= known.count > 0;
  VEC_FREE(&known);
  return all_follow;
}

static bool implies_edge(Forms *forms, const Guard *guards, uint32_t from, uint32_t to,
                         uint32_t trip) {
  const Run *run = graph_run(forms->graph, from);
  return run_last_step(run)->op == OP_BRANCH &&
         implies_outcome(forms, guards, run_last_step(run)->in[0], to == run->taken, trip, 0);
}

static bool leaves_only_at_latch(const Graph *graph, const Loop *loop) {
  for (uint32_t r = loop->head, successors[2]; r < loop->latch; r++) {
    unsigned count = run_successors(graph_run(graph, r), successors);
    if (!count || !loop_contains(loop, successors[0]) ||
        !loop_contains(loop, successors[count - 1]))
      return false;
  }
  return loop->is_natural;
}

static bool implies_way_to(Forms *forms, const Guard *guards, uint32_t r) {
  const Graph *graph = forms->graph;
  const Loop *loops = graph->loops.items;
  for (uint32_t above; (above = graph_run(graph, r)->dominators.parent) != NO_RUN; r = above) {
    const Run *run = graph_run(graph, r);
    bool is_head = run->loop != NO_LOOP && loops[run->loop].head == r;
    if (is_head &&
        !(leaves_only_at_latch(graph, &loops[run->loop]) &&
          implies_edge(forms, guards, loops[run->loop].latch, r, FIRST_TRIP + run->loop)))
      return false;
    for (uint32_t loop;
         (loop = graph_run(graph, above)->loop) != NO_LOOP && !loop_contains(&loops[loop], r);)
      above = graph_run(graph, above)->dominators.parent;
    if (tree_contains(run->post_dominators, graph_run(graph, above)->post_dominators)) continue;
    if (run->predecessor_count != 1U + is_head || run->predecessors[0] != above ||
        !implies_edge(forms, guards, above, r, 0))
      return false;
  }
  return graph_run(graph, r)->function == 0;
}

// ---- The digits ----

// It takes each value of its range.
typedef struct {
  AffineForm sum;
  SumRange range;
} AddressDigit;

// So many places, at that distance.
typedef struct {
  uint64_t stride, count;
} Repetition;

static int by_stride(const void *left, const void *right) {
  const Repetition *a = left, *b = right;
  return (a->stride > b->stride) - (a->stride < b->stride);
}

// Lets a piece grow by the repetitions that leave no gap. Returns how many those are; they are
// first.
static size_t join_pieces(Repetition *all, size_t count, uint64_t *length) {
  qsort(all, count, sizeof *all, by_stride);
  size_t joined = 0;
  for (; joined < count && all[joined].stride <= *length; joined++)
    *length += all[joined].stride * (all[joined].count - 1);
  return joined;
}

// A remainder or a choice may skip values, and a loop that is over has only its last trip.
static bool takes_every_value(const Forms *forms, const AffineForm *sum, uint32_t run) {
  const Graph *graph = forms->graph;
  for (const AffineTerm *term = sum->terms; term < sum->terms + sum->term_count; term++)
    if (term->unknown >= FIRST_TRIP &&
        (term->unknown - FIRST_TRIP >= graph->loops.count ||
         !loop_contains(&graph->loops.items[term->unknown - FIRST_TRIP], run)))
      return false;
  return true;
}

static bool has_no_gaps(const Forms *forms, const AffineForm *sum) {
  Repetition terms[MAX_TERMS];
  for (uint32_t i = 0; i < sum->term_count; i++)
    terms[i] = (Repetition){(uint64_t)llabs(sum->terms[i].factor),
                            forms_count(forms, sum->terms[i].unknown)};
  return join_pieces(terms, sum->term_count, &(uint64_t){1}) == sum->term_count;
}

static bool share_unknown(const AffineForm *a, const AffineForm *b) {
  for (uint32_t i = 0; i < a->term_count; i++)
    if (form_factor(b, a->terms[i].unknown)) return true;
  return false;
}

typedef struct {
  AddressDigit items[MOST_DIGITS];
  size_t count;
} AddressDigits;

static bool cut_digit(const Forms *forms, AddressDigits *digits, const AffineForm *guard) {
  AddressDigit *digit = digits->items;
  while (digit < digits->items + digits->count && !share_unknown(&digit->sum, guard)) digit++;
  if (digit == digits->items + digits->count) {
    digits->count++;
    digit->sum = *guard;
    digit->sum.constant = 0;
    digit->range = form_plain_range(forms, &digit->sum);
  }
  int64_t times = form_times_in(&digit->sum, guard);
  if (times == 1 && digit->range.highest > -guard->constant)
    digit->range.highest = -guard->constant;
  if (times == -1 && digit->range.lowest < guard->constant) digit->range.lowest = guard->constant;
  return llabs(times) == 1 && digit->sum.term_count == guard->term_count &&
         digit->range.lowest <= digit->range.highest && has_no_gaps(forms, guard);
}

// A loop's test before its first trip follows from the one on each trip, which comes first here.
static bool read_guards(const Forms *forms, const Guard *guards, uint32_t run,
                        AddressDigits *digits) {
  Guard kept[MOST_GUARDS];
  unsigned count = 0;
  for (const Guard *guard = guards; guard; guard = guard->next) {
    const Guard *others = count ? &kept[count - 1] : NULL;
    if (form_range(forms, &guard->form, others).highest <= 0) continue;
    if (!takes_every_value(forms, &guard->form, run) || !cut_digit(forms, digits, &guard->form))
      return false;
    kept[count] = (Guard){guard->form, others, count + 1};
    count++;
  }
  return true;
}

static void visit_pieces(uint64_t address, uint64_t bytes, const Repetition *outer, size_t count,
                         AddressVisitor *visit, void *context) {
  if (!count) return visit(context, address, bytes);
  for (uint64_t i = 0; i < outer[count - 1].count; i++)
    visit_pieces(address + i * outer[count - 1].stride, bytes, outer, count - 1, visit, context);
}

bool visit_exact_bytes(Forms *forms, uint32_t run, const Step *access, AddressVisitor *visit,
                       void *context) {
  const Guard *guards;
  AffineForm address;
  AddressDigits digits;
  digits.count = 0;
  if (!forms_reach(forms, run, &guards) || !form_of_address(forms, access, &address) ||
      !takes_every_value(forms, &address, run) || !implies_way_to(forms, guards, run) ||
      !read_guards(forms, guards, run, &digits))
    return false;
  Repetition repetitions[MOST_DIGITS];
  size_t count = 0;
  for (size_t i = 0; i < digits.count || address.term_count; i++) {
    AddressDigit digit;
    if (i < digits.count) {
      digit = digits.items[i];
    } else {
      digit.sum = form_of_unknown(forms, address.terms->unknown);
      digit.range = form_plain_range(forms, &digit.sum);
    }
    int64_t times = form_times_in(&digit.sum, &address);
    if (!form_add(&address, &digit.sum, -times, WIDTH_64) || share_unknown(&digit.sum, &address))
      return false;
    address.constant += (int64_t)(times * (times < 0 ? digit.range.highest : digit.range.lowest));
    if (digit.range.lowest < digit.range.highest)
      repetitions[count++] = (Repetition){(uint64_t)llabs(times),
                                          (uint64_t)(digit.range.highest - digit.range.lowest) + 1};
  }
  uint64_t bytes = access->site.bytes;
  size_t joined = join_pieces(repetitions, count, &bytes);
  if (joined < count && bytes < SHORTEST_PIECE_BYTES) return false;
  visit_pieces((uint64_t)address.constant, bytes, repetitions + joined, count - joined, visit,
               context);
  return true;
}
