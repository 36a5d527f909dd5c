// The forms of values in one launch. A form is only congruent to its value, so whatever looks at a
// value's upper bits or compares it first proves that the sum cannot leave the type's range.
#include "gpu/ir/analysis/affine.h"

#include "gpu/ir/analysis/guards.h"

typedef __int128 Int128;

// No search goes further back than this, which bounds both its time and its stack.
enum { MAX_DEPTH = 96 };
// Sums of so many products of a factor and a count cannot overflow an Int128.
#define MAX_COUNT (UINT64_C(1) << 56)

typedef struct {
  uint64_t along[AXES];
} ThreadCounts;

struct Forms {
  const Graph *graph;
  LaunchConstants launch;
  const AffineForm **known; // by value: NULL until it is asked for, and &NO_FORM if it has none
  uint64_t *trips;          // by loop: what its unknown stays below; 0 until that is known
  ThreadCounts *threads;    // by run, for the first `guarded_runs`
  uint32_t guarded_runs;
  unsigned depth;
  Arena arena;
};

static const AffineForm NO_FORM;

int64_t form_factor(const AffineForm *form, uint32_t unknown) {
  for (uint32_t i = 0; i < form->term_count; i++)
    if (form->terms[i].unknown == unknown) return form->terms[i].factor;
  return 0;
}

uint64_t forms_count(const Forms *forms, uint32_t unknown) {
  if (unknown >= FIRST_TRIP) return forms->trips[unknown - FIRST_TRIP];
  return unknown >= BLOCK_X ? forms->launch.grid[unknown - BLOCK_X] : forms->launch.block[unknown];
}

static int64_t wrapped(uint64_t bits, Width width) {
  return width == WIDTH_64 ? (int64_t)bits : (int32_t)bits;
}

// sum += more * times. False if that makes too many terms.
static bool add_multiple(AffineForm *sum, const AffineForm *more, int64_t times, Width width) {
  sum->constant =
      wrapped((uint64_t)sum->constant + (uint64_t)more->constant * (uint64_t)times, width);
  for (uint32_t k = 0; k < more->term_count; k++) {
    AffineTerm term = more->terms[k];
    uint32_t i = 0;
    while (i < sum->term_count && sum->terms[i].unknown != term.unknown) i++;
    if (i == MAX_TERMS) return false;
    if (i == sum->term_count) sum->terms[sum->term_count++] = (AffineTerm){term.unknown, 0};
    sum->terms[i].factor =
        wrapped((uint64_t)sum->terms[i].factor + (uint64_t)term.factor * (uint64_t)times, width);
    if (!sum->terms[i].factor) sum->terms[i] = sum->terms[--sum->term_count];
  }
  return true;
}

static AffineForm form_of_unknown(const Forms *forms, uint32_t unknown) {
  return (AffineForm){.term_count = forms_count(forms, unknown) > 1, .terms = {{unknown, 1}}};
}

typedef struct {
  Int128 lowest, highest;
} SumRange;

static SumRange interval_of(const Forms *forms, const AffineForm *form) {
  SumRange sum = {form->constant, form->constant};
  for (uint32_t i = 0; i < form->term_count; i++) {
    Int128 far = (Int128)form->terms[i].factor * (forms_count(forms, form->terms[i].unknown) - 1);
    *(far < 0 ? &sum.lowest : &sum.highest) += far;
  }
  return sum;
}

static bool fits(SumRange interval, Width width, bool is_signed) {
  Int128 count = (Int128)1 << (width == WIDTH_64 ? 64 : 32), lowest = is_signed ? -count / 2 : 0;
  return interval.lowest >= lowest && interval.highest < lowest + count;
}

// A form whose sum is the value itself, read as signed or as unsigned.
static bool exact_form(Forms *forms, Value value, bool is_signed, AffineForm *form) {
  if (!form_of_value(forms, value, form)) return false;
  Width width = graph_value(forms->graph, value)->width;
  if (width == WIDTH_32 && !is_signed) form->constant = (uint32_t)form->constant;
  return fits(interval_of(forms, form), width, is_signed);
}

static bool constant_of(Forms *forms, Value value, int64_t *constant) {
  AffineForm form;
  if (!form_of_value(forms, value, &form) || form.term_count) return false;
  *constant = form.constant;
  return true;
}

bool launch_constant(const LaunchConstants *launch, Preset preset, uint64_t *bits) {
  switch (preset.kind) {
  case PRESET_CONSTANT: *bits = preset.bits; return true;
  case PRESET_PARAMETER:
    *bits = 0;
    memcpy(bits, (const char *)launch->parameters + preset.bits, preset.bytes);
    return true;
  case PRESET_VARIABLE: *bits = launch->variable_addresses[preset.bits]; return true;
  case PRESET_BLOCK_DIM: *bits = launch->block[preset.bits]; return true;
  case PRESET_GRID_DIM: *bits = launch->grid[preset.bits]; return true;
  default: return false;
  }
}

static bool form_of_preset(const Forms *forms, const ValueInfo *info, AffineForm *form) {
  Preset preset = info->preset;
  uint64_t bits;
  if (launch_constant(&forms->launch, preset, &bits))
    form->constant = wrapped(bits, info->width);
  else if (preset.kind == PRESET_THREAD_INDEX)
    *form = form_of_unknown(forms, THREAD_X + (uint32_t)preset.bits);
  else if (preset.kind == PRESET_BLOCK_INDEX)
    *form = form_of_unknown(forms, BLOCK_X + (uint32_t)preset.bits);
  else if (preset.kind == PRESET_LANE && forms->launch.block[0] == forms->graph->warp_size)
    *form = form_of_unknown(forms, THREAD_X);
  else
    return false;
  return true;
}

static bool add_value(Forms *forms, AffineForm *sum, Value value, int64_t times, Width width) {
  AffineForm form;
  return form_of_value(forms, value, &form) && add_multiple(sum, &form, times, width);
}

static bool add_product(AffineForm *sum, const AffineForm *a, const AffineForm *b, Width width) {
  if (a->term_count && b->term_count) return false;
  return a->term_count ? add_multiple(sum, a, b->constant, width)
                       : add_multiple(sum, b, a->constant, width);
}

// How many of its lowest bits are always zero.
static int trailing_zeros(const AffineForm *form) {
  uint64_t bits = (uint64_t)form->constant | UINT64_C(1) << 62;
  for (uint32_t i = 0; i < form->term_count; i++) bits |= (uint64_t)form->terms[i].factor;
  return __builtin_ctzll(bits);
}

// Compilers write a sum as `or` when its parts have no bit in common.
static bool form_of_or(Forms *forms, const Step *step, Width width, AffineForm *form) {
  AffineForm low;
  return form_of_value(forms, step->in[0], form) && exact_form(forms, step->in[1], false, &low) &&
         interval_of(forms, &low).highest < (Int128)1 << trailing_zeros(form) &&
         add_multiple(form, &low, 1, width);
}

static bool form_of_right_shift(Forms *forms, const Step *step, bool is_signed, AffineForm *form) {
  int64_t count;
  if (!constant_of(forms, step->in[1], &count) || count < 0 ||
      !exact_form(forms, step->in[0], is_signed, form) || count > trailing_zeros(form))
    return false;
  form->constant >>= count;
  for (uint32_t i = 0; i < form->term_count; i++) form->terms[i].factor >>= count;
  return true;
}

static bool form_of_step(Forms *forms, const Step *step, Width width, AffineForm *form) {
  const Value *in = step->in;
  Op op = step->op;
  AffineForm a, b;
  int64_t count;
  switch (op) {
  case OP_low_u64: return add_value(forms, form, in[0], 1, width);
  case OP_widen_u32:
  case OP_widen_s32: return exact_form(forms, in[0], op == OP_widen_s32, form);
  case OP_neg_u32:
  case OP_neg_u64: return add_value(forms, form, in[0], -1, width);
  case OP_add_u32:
  case OP_add_u64:
  case OP_sub_u32:
  case OP_sub_u64:
    return add_value(forms, form, in[0], 1, width) &&
           add_value(forms, form, in[1], op == OP_add_u32 || op == OP_add_u64 ? 1 : -1, width);
  case OP_mad_lo_u32:
  case OP_mul_lo_u32:
  case OP_mul_lo_u64:
    return form_of_value(forms, in[0], &a) && form_of_value(forms, in[1], &b) &&
           add_product(form, &a, &b, width) &&
           (op != OP_mad_lo_u32 || add_value(forms, form, in[2], 1, width));
  case OP_mul_wide_u32:
  case OP_mul_wide_s32:
    return exact_form(forms, in[0], op == OP_mul_wide_s32, &a) &&
           exact_form(forms, in[1], op == OP_mul_wide_s32, &b) && add_product(form, &a, &b, width);
  case OP_shl_u32:
  case OP_shl_u64:
    return constant_of(forms, in[1], &count) && count >= 0 && count < 63 &&
           add_value(forms, form, in[0], INT64_C(1) << count, width);
  case OP_shr_u32:
  case OP_shr_u64: return form_of_right_shift(forms, step, false, form);
  case OP_shr_s32:
  case OP_shr_s64: return form_of_right_shift(forms, step, true, form);
  case OP_or_u32:
  case OP_or_u64: return form_of_or(forms, step, width, form);
  default: return false;
  }
}

// The constant that `low` stays below.
static bool bound_of(Forms *forms, const Inequality *known, Int128 *bound) {
  AffineForm high;
  if (!exact_form(forms, known->high, known->is_signed, &high) || high.term_count) return false;
  *bound = (Int128)high.constant + known->slack;
  return true;
}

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
    if (!constant_of(forms, sum->in[outer], &constant)) break;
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

// If a rising induction must be below a constant for the loop to go round: how many values the
// loop's unknown can take, provided that the induction does not overflow before. Otherwise 0.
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
  AffineForm start;
  Int128 bound;
  if (!induction_of(forms, loop, counter, &induction) || induction.stride <= 0 ||
      !bound_of(forms, known, &bound) || !exact_form(forms, induction.start, is_signed, &start))
    return 0;
  SumRange tested = interval_of(forms, &start);
  tested.lowest += ahead;
  Int128 trips = bound > tested.lowest ? (bound - tested.lowest - 1) / induction.stride + 1 : 0;
  tested.highest += ahead + trips * induction.stride;
  bool is_exact = fits(tested, graph_value(forms->graph, counter)->width, is_signed) &&
                  (known->is_signed || tested.lowest >= 0);
  return is_exact && trips < MAX_COUNT ? (uint64_t)trips + 1 : 0;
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
    count = count_trips_under(forms, loop, &known.items[i]);
  VEC_FREE(&known);
  return count;
}

static bool form_of_phi(Forms *forms, Value value, AffineForm *form) {
  const ValueInfo *info = graph_value(forms->graph, value);
  uint32_t number = graph_run(forms->graph, info->run)->loop;
  Induction induction;
  if (number == NO_LOOP ||
      !induction_of(forms, &forms->graph->loops.items[number], value, &induction))
    return false;
  if (!forms->trips[number]) {
    forms->trips[number] = UINT64_MAX; // no form has this loop's unknown yet
    uint64_t count = count_trips(forms, &forms->graph->loops.items[number]);
    if (count) forms->trips[number] = count;
  }
  AffineForm trips = form_of_unknown(forms, FIRST_TRIP + number);
  return forms->trips[number] != UINT64_MAX && form_of_value(forms, induction.start, form) &&
         add_multiple(form, &trips, induction.stride, info->width);
}

bool form_of_value(Forms *forms, Value value, AffineForm *form) {
  const ValueInfo *info = graph_value(forms->graph, value);
  if (!forms->known[value]) {
    if (forms->depth == MAX_DEPTH || info->width < WIDTH_32) return false;
    forms->known[value] = &NO_FORM; // should it lead back to itself
    forms->depth++;
    AffineForm found = {0};
    const Step *step = graph_step_of(forms->graph, value);
    if (step                              ? form_of_step(forms, step, info->width, &found)
        : info->definer == DEFINED_BY_PHI ? form_of_phi(forms, value, &found)
                                          : form_of_preset(forms, info, &found))
      forms->known[value] = arena_copy(&forms->arena, &found, sizeof found);
    forms->depth--;
  }
  *form = *forms->known[value];
  return forms->known[value] != &NO_FORM;
}

bool form_of_address(Forms *forms, const Step *access, AffineForm *form) {
  const AccessDetail *detail = &access->detail.access;
  Value index = access->in[ACCESS_INDEX];
  AffineForm scaled;
  *form = (AffineForm){.constant = (int64_t)detail->offset};
  if (!(graph_value(forms->graph, index)->width == WIDTH_64
            ? form_of_value(forms, index, &scaled)
            : exact_form(forms, index, detail->signed_index, &scaled)) ||
      !add_multiple(form, &scaled, detail->scale, WIDTH_64) ||
      !add_value(forms, form, access->in[ACCESS_BASE], 1, WIDTH_64) ||
      !fits(interval_of(forms, form), detail->window ? WIDTH_32 : WIDTH_64, !detail->window))
    return false;
  form->constant += (int64_t)detail->window;
  return true;
}

// Lowers the count on an axis, if the inequality is about the thread's place along it.
static void apply_guard(Forms *forms, const Inequality *known, ThreadCounts *counts) {
  AffineForm low;
  Int128 bound;
  if (!bound_of(forms, known, &bound) || !exact_form(forms, known->low, known->is_signed, &low))
    return;
  for (unsigned axis = 0; axis < AXES; axis++) {
    AffineForm thread = form_of_unknown(forms, THREAD_X + axis), rest = low;
    AffineForm block = form_of_unknown(forms, BLOCK_X + axis);
    if (!add_multiple(&rest, &thread, -1, WIDTH_64) ||
        !add_multiple(&rest, &block, -(int64_t)forms->launch.block[axis], WIDTH_64) ||
        rest.term_count)
      continue;
    Int128 count = bound - rest.constant;
    if (count < counts->along[axis]) counts->along[axis] = count < 1 ? 1 : (uint64_t)count;
  }
}

// A run comes after its dominator, whose guards hold for it too.
uint64_t forms_threads_along(Forms *forms, uint32_t run, unsigned axis) {
  Inequalities known = {0};
  for (; forms->guarded_runs <= run; forms->guarded_runs++) {
    uint32_t dominator = graph_run(forms->graph, forms->guarded_runs)->dominators.parent;
    ThreadCounts *counts = &forms->threads[forms->guarded_runs];
    for (unsigned k = 0; k < AXES; k++)
      counts->along[k] = dominator == NO_RUN
                             ? (uint64_t)forms->launch.grid[k] * forms->launch.block[k]
                             : forms->threads[dominator].along[k];
    known.count = 0;
    add_entry_inequalities(forms->graph, forms->guarded_runs, &known);
    VEC_FOR_EACH (inequality, &known) apply_guard(forms, inequality, counts);
  }
  VEC_FREE(&known);
  return forms->threads[run].along[axis];
}

Forms *analyze_forms(const Graph *graph, LaunchConstants launch) {
  Forms *forms = alloc_zeroed(1, sizeof *forms);
  *forms = (Forms){.graph = graph, .launch = launch};
  forms->known = ARENA_NEW(&forms->arena, const AffineForm *, graph->values.count);
  forms->trips = ARENA_NEW(&forms->arena, uint64_t, graph->loops.count);
  forms->threads = ARENA_NEW(&forms->arena, ThreadCounts, graph->runs.count);
  return forms;
}

void forms_free(Forms *forms) {
  arena_free(&forms->arena);
  free(forms);
}
