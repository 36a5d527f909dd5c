// The forms of phis: a loop's counters, by its trips, and a choice, by what the alternatives share.
#include "gpu/ir/analysis/forms.h"

// A phi at a loop's head that starts as `start`, and grows by `stride` on each trip.
typedef struct {
  Value start;
  int64_t stride;
} Induction;

// Follows sums with constants back from `*value`, and returns what they add.
static int64_t strip_constants(Forms *forms, const Loop *loop, Value *value) {
  const Graph *graph = forms->graph;
  uint64_t total = 0;
  for (unsigned depth = 0; depth < MAX_DEPTH; depth++) {
    const Step *sum = graph_step_of(graph, *value);
    if (!sum || (sum->op != OP_add_u32 && sum->op != OP_add_u64)) break;
    const ValueInfo *second = graph_value(graph, sum->in[1]);
    unsigned outer = second->definer == DEFINED_AS_PRESET || second->run < loop->head;
    int64_t constant;
    if (!form_constant(forms, sum->in[outer], &constant)) break;
    total += (uint64_t)constant;
    *value = sum->in[!outer];
  }
  return wrapped(total, graph_value(graph, *value)->width);
}

static bool induction_of(Forms *forms, const Loop *loop, Value value, Induction *induction) {
  const Phi *phi = graph_phi_of(forms->graph, value);
  if (!phi || graph_value(forms->graph, value)->run != loop->head || !loop->is_natural ||
      graph_run(forms->graph, loop->head)->predecessor_count != 2)
    return false;
  Value next = phi->in[1];
  *induction = (Induction){phi->in[0], strip_constants(forms, loop, &next)};
  return next == value;
}

// If a rising induction must be below a bound for the loop to go round: how many values the loop's
// unknown can take, provided that the induction does not overflow before. Otherwise 0.
static uint64_t count_trips_under(Forms *forms, const Loop *loop, const Inequality *known) {
  Value counter = known->low;
  bool is_signed = known->is_signed;
  const Step *widening = graph_step_of(forms->graph, counter);
  if (widening && (widening->op == OP_widen_s32 || widening->op == OP_widen_u32)) {
    counter = widening->in[0];
    is_signed = widening->op == OP_widen_s32;
  }
  int64_t ahead = strip_constants(forms, loop, &counter);
  Induction induction;
  AffineForm start, high;
  if (!induction_of(forms, loop, counter, &induction) || induction.stride <= 0 ||
      !form_exactly(forms, known->high, known->is_signed, &high) ||
      !form_exactly(forms, induction.start, is_signed, &start))
    return 0;
  Int128 room = (Int128)high.constant - start.constant + known->slack - ahead;
  SumRange tested = form_plain_range(forms, &start);
  high.constant = start.constant = 0;
  if (!form_add(&high, &start, -1, WIDTH_64)) return 0;
  room += form_plain_range(forms, &high).highest;
  Int128 trips = room > 0 ? (room - 1) / induction.stride + 1 : 0;
  tested.lowest += ahead;
  tested.highest += ahead + trips * induction.stride;
  bool is_exact = range_fits(tested, graph_value(forms->graph, counter)->width, is_signed) &&
                  (known->is_signed || tested.lowest >= 0);
  return is_exact && trips < MAX_COUNT ? (uint64_t)trips + 1 : 0;
}

// The same if the loop ends when `counter` equals `end`, as compilers like to write it.
static uint64_t count_trips_until(Forms *forms, const Loop *loop, Value counter, Value end) {
  Width width = graph_value(forms->graph, counter)->width;
  int64_t ahead = strip_constants(forms, loop, &counter);
  Induction induction;
  AffineForm start, way;
  if (!induction_of(forms, loop, counter, &induction) || !induction.stride ||
      !form_of_value(forms, induction.start, &start) || !form_of_value(forms, end, &way) ||
      !form_add(&way, &start, -1, width) || way.term_count)
    return 0;
  Int128 distance = wrapped((uint64_t)way.constant - (uint64_t)ahead, width);
  Int128 trips = distance / induction.stride;
  return distance % induction.stride == 0 && trips >= 0 && trips < MAX_COUNT ? (uint64_t)trips + 1
                                                                             : 0;
}

static uint64_t count_trips_by(Forms *forms, const Loop *loop, const Inequality *known) {
  if (known->relation == RELATION_BELOW) return count_trips_under(forms, loop, known);
  if (known->relation != RELATION_UNEQUAL || known->is_short) return 0;
  uint64_t count = count_trips_until(forms, loop, known->low, known->high);
  return count ? count : count_trips_until(forms, loop, known->high, known->low);
}

static uint64_t count_trips(Forms *forms, const Loop *loop) {
  const Graph *graph = forms->graph;
  Inequalities known = {0};
  add_edge_inequalities(graph, loop->latch, loop->head, &known);
  for (uint32_t run = loop->latch; run != loop->head;
       run = graph_run(graph, run)->dominators.parent)
    add_entry_inequalities(graph, run, &known);
  uint64_t count = 0;
  for (size_t i = 0; i < known.count && !count; i++)
    count = count_trips_by(forms, loop, &known.items[i]);
  VEC_FREE(&known);
  return count ? count : UINT64_MAX;
}

static bool form_of_induction(Forms *forms, Value value, uint32_t number, AffineForm *form) {
  const Loop *loop = &forms->graph->loops.items[number];
  Induction induction;
  if (!induction_of(forms, loop, value, &induction)) return false;
  if (!forms_count(forms, FIRST_TRIP + number)) {
    forms->unknowns.items[FIRST_TRIP + number].count = UINT64_MAX; // no form has it yet
    uint64_t count = count_trips(forms, loop);
    forms->unknowns.items[FIRST_TRIP + number].count = count;
  }
  AffineForm trips = form_of_unknown(forms, FIRST_TRIP + number);
  return forms_count(forms, FIRST_TRIP + number) != UINT64_MAX &&
         form_of_value(forms, induction.start, form) &&
         form_add(form, &trips, induction.stride, graph_value(forms->graph, value)->width);
}

enum { MOST_CHOICES = 4 };

bool form_of_choice(Forms *forms, Value value, const Value *choices, size_t count,
                    AffineForm *form) {
  const ValueInfo *info = graph_value(forms->graph, value);
  AffineForm each[MOST_CHOICES];
  if (!count) return false;
  for (size_t i = 0; i < count; i++)
    if (!form_of_value(forms, choices[i], &each[i])) return false;
  *form = (AffineForm){.constant = each->constant};
  for (uint32_t k = 0; k < each->term_count; k++) {
    size_t i = 1;
    while (i < count && form_factor(&each[i], each->terms[k].unknown) == each->terms[k].factor) i++;
    if (i == count) form->terms[form->term_count++] = each->terms[k];
  }
  SumRange all = {0};
  uint64_t step = 0;
  for (AffineForm *rest = each; rest < each + count; rest++) {
    form_add(rest, form, -1, info->width);
    SumRange own = form_plain_range(forms, rest);
    all.lowest = own.lowest < all.lowest ? own.lowest : all.lowest;
    all.highest = own.highest > all.highest ? own.highest : all.highest;
    step = common_divisor(step, rest->constant);
    for (uint32_t k = 0; k < rest->term_count; k++)
      step = common_divisor(step, rest->terms[k].factor);
  }
  if (!step) return true;
  if (all.highest - all.lowest >= MAX_COUNT) return false;
  AffineForm steps =
      form_of_new_unknown(forms, (uint64_t)(all.highest - all.lowest) / step + 1, info->run);
  form->constant = wrapped((uint64_t)form->constant + (uint64_t)all.lowest, info->width);
  return form_add(form, &steps, (int64_t)step, info->width);
}

bool form_of_phi(Forms *forms, Value value, AffineForm *form) {
  uint32_t number = graph_value(forms->graph, value)->run;
  const Run *run = graph_run(forms->graph, number);
  Value choices[MOST_CHOICES];
  size_t count = 0;
  for (uint32_t k = 0; k < run->predecessor_count; k++) {
    if (run->predecessors[k] >= number)
      return run->loop != NO_LOOP && form_of_induction(forms, value, run->loop, form);
  }
  for (uint32_t k = 0; k < run->predecessor_count; k++) {
    if (forms_rule_out_edge(forms, run->predecessors[k], number)) continue;
    if (count == MOST_CHOICES) return false;
    choices[count++] = graph_phi_of(forms->graph, value)->in[k];
  }
  return form_of_choice(forms, value, choices, count, form);
}
