// What the branches on the way to a run say about forms: which runs no thread of a launch reaches,
// and how far a sum can go in the others.
#include "gpu/ir/analysis/forms.h"

enum { MOST_GUARDS_USED = 3 };

static Int128 floor_quotient(Int128 a, Int128 b) { return a / b - (a % b < 0); }

// The highest that one term can be, given that the others of each guard are at their lowest.
static Int128 highest_term(const Forms *forms, AffineTerm term, const Guard *guards) {
  int sign = term.factor < 0 ? -1 : 1;
  Int128 last = forms_count(forms, term.unknown) - 1, most = sign > 0 ? last : 0;
  for (const Guard *guard = guards; guard; guard = guard->next) {
    Int128 factor = (Int128)form_factor(&guard->form, term.unknown) * sign;
    if (factor <= 0) continue;
    Int128 others = form_plain_range(forms, &guard->form).lowest + (sign < 0 ? factor * last : 0);
    Int128 limit = floor_quotient(-others, factor);
    most = limit < most ? limit : most;
  }
  return most * sign * term.factor;
}

// Where a multiple of a guard is part of the sum, that part is at most 0.
static Int128 highest_of(const Forms *forms, const AffineForm *form, const Guard *all,
                         const Guard *unused, unsigned depth) {
  Int128 highest = form->constant;
  for (uint32_t i = 0; i < form->term_count; i++)
    highest += highest_term(forms, form->terms[i], all);
  for (const Guard *guard = unused; guard && depth < MOST_GUARDS_USED; guard = guard->next) {
    int64_t times = guard->form.term_count > 1 ? form_times_in(&guard->form, form) : 0;
    if (times <= 0) continue;
    AffineForm rest = *form;
    form_add(&rest, &guard->form, -times, WIDTH_64);
    rest.constant = form->constant;
    Int128 own = highest_of(forms, &rest, all, guard->next, depth + 1) -
                 (Int128)times * guard->form.constant;
    highest = own < highest ? own : highest;
  }
  return highest;
}

SumRange form_range(const Forms *forms, const AffineForm *form, const Guard *guards) {
  if (!guards || !form->term_count) return form_plain_range(forms, form);
  AffineForm negated = {0};
  form_add(&negated, form, -1, WIDTH_64);
  return (SumRange){-highest_of(forms, &negated, guards, guards, 0),
                    highest_of(forms, form, guards, guards, 0)};
}

// `low` - `high` + `more`, which is exact and far from any overflow.
static bool find_difference(Forms *forms, Value low, Value high, bool is_signed, int more,
                            AffineForm *form) {
  AffineForm subtracted;
  if (!form_exactly(forms, low, is_signed, form) ||
      !form_exactly(forms, high, is_signed, &subtracted))
    return false;
  SumRange a = form_plain_range(forms, form), b = form_plain_range(forms, &subtracted);
  if (a.highest - b.lowest >= MAX_COUNT || b.highest - a.lowest >= MAX_COUNT ||
      !form_add(form, &subtracted, -1, WIDTH_64))
    return false;
  form->constant += more;
  return true;
}

// The sums that the inequality keeps at or below 0. Returns how many there are.
static unsigned find_guards(Forms *forms, const Inequality *known, AffineForm sums[2]) {
  if (known->relation == RELATION_BELOW)
    return find_difference(forms, known->low, known->high, known->is_signed, 1 - known->slack,
                           sums);
  bool is_equality = known->relation == RELATION_EQUAL && !known->is_short &&
                     find_difference(forms, known->low, known->high, true, 0, &sums[0]) &&
                     find_difference(forms, known->high, known->low, true, 0, &sums[1]);
  return is_equality ? 2 : 0;
}

static bool is_impossible(Forms *forms, const Inequality *known) {
  int64_t a, b;
  if (known->relation != RELATION_BELOW && form_constant(forms, known->low, &a) &&
      form_constant(forms, known->high, &b))
    return (known->is_short ? (uint16_t)a == (uint16_t)b : a == b) !=
           (known->relation == RELATION_EQUAL);
  AffineForm sums[2];
  for (unsigned i = find_guards(forms, known, sums); i-- > 0;)
    if (form_plain_range(forms, &sums[i]).lowest > 0) return true;
  return false;
}

bool forms_rule_out(Forms *forms, Value predicate, bool outcome) {
  Inequalities known = {0};
  add_inequalities(forms->graph, predicate, outcome, &known);
  bool is_ruled_out = false;
  VEC_FOR_EACH (inequality, &known) is_ruled_out |= is_impossible(forms, inequality);
  VEC_FREE(&known);
  return is_ruled_out;
}

bool forms_rule_out_edge(Forms *forms, uint32_t from, uint32_t to) {
  const Run *run = graph_run(forms->graph, from);
  if (from < forms->guarded_runs && forms->runs[from].is_dead) return true;
  return run_last_step(run)->op == OP_BRANCH && run->next != run->taken &&
         forms_rule_out(forms, run_last_step(run)->in[0], to == run->taken);
}

static const Guard *add_guard(Forms *forms, AffineForm sum, const Guard *older) {
  if (form_plain_range(forms, &sum).highest <= 0) return older;
  uint64_t divisor = 0;
  for (uint32_t i = 0; i < sum.term_count; i++)
    divisor = common_divisor(divisor, sum.terms[i].factor);
  if (!divisor) return older;
  for (uint32_t i = 0; i < sum.term_count; i++) sum.terms[i].factor /= (int64_t)divisor;
  sum.constant = -(int64_t)floor_quotient(-sum.constant, divisor);
  unsigned count = older ? older->count + 1 : 1;
  if (count > MOST_GUARDS) return older;
  return arena_copy(&forms->arena, &(Guard){sum, older, count}, sizeof(Guard));
}

// Compilers test a loop's bound before its first trip and at the end of each. What the latch says
// of the next trip holds for all if it holds for the first.
static bool holds_on_each_trip(Forms *forms, uint32_t loop, const Guard *entry, AffineForm *sum) {
  uint32_t trip = FIRST_TRIP + loop;
  sum->constant -= form_factor(sum, trip);
  AffineForm first = {.constant = sum->constant};
  for (const AffineTerm *term = sum->terms; term < sum->terms + sum->term_count; term++) {
    if (term->unknown == trip) continue;
    if (forms->unknowns.items[term->unknown].run >= forms->graph->loops.items[loop].head)
      return false;
    first.terms[first.term_count++] = *term;
  }
  return form_range(forms, &first, entry).highest <= 0;
}

static const Guard *add_edge_guards(Forms *forms, uint32_t from, uint32_t to, const Guard *older) {
  Inequalities known = {0};
  add_edge_inequalities(forms->graph, from, to, &known);
  const Guard *guards = older;
  VEC_FOR_EACH (inequality, &known) {
    AffineForm sums[2];
    for (unsigned i = find_guards(forms, inequality, sums); i-- > 0;)
      if (from < to ||
          holds_on_each_trip(forms, graph_run(forms->graph, to)->loop, older, sums + i))
        guards = add_guard(forms, sums[i], guards);
  }
  VEC_FREE(&known);
  return guards;
}

// A run comes after its dominator, whose guards hold for it too.
static RunGuards guard_run(Forms *forms, uint32_t number) {
  const Run *run = graph_run(forms->graph, number);
  if (run->dominators.parent == NO_RUN) return (RunGuards){0};
  const Loop *loop = run->loop == NO_LOOP ? NULL : &forms->graph->loops.items[run->loop];
  bool is_head = loop && loop->head == number && loop->is_natural;
  uint32_t ways = 0, way = 0;
  for (uint32_t k = 0; k < run->predecessor_count; k++) {
    uint32_t from = run->predecessors[k];
    if (from >= number ? is_head && from == loop->latch : forms_rule_out_edge(forms, from, number))
      continue;
    ways++;
    way = from;
  }
  if (!ways) return (RunGuards){.is_dead = true};
  const Guard *guards = ways == 1 && way < number
                            ? add_edge_guards(forms, way, number, forms->runs[way].guards)
                            : forms->runs[run->dominators.parent].guards;
  return (RunGuards){.guards =
                         is_head ? add_edge_guards(forms, loop->latch, number, guards) : guards};
}

bool forms_reach(Forms *forms, uint32_t run, const Guard **guards) {
  for (; forms->guarded_runs <= run; forms->guarded_runs++)
    forms->runs[forms->guarded_runs] = guard_run(forms, forms->guarded_runs);
  *guards = forms->runs[run].guards;
  return !forms->runs[run].is_dead;
}
