// The forms of values in one launch. A form is only congruent to its value, so whatever looks at a
// value's upper bits or compares it first proves that the sum cannot leave the type's range.
#include "gpu/ir/analysis/forms.h"

static const AffineForm NO_FORM;

int64_t form_factor(const AffineForm *form, uint32_t unknown) {
  for (uint32_t i = 0; i < form->term_count; i++)
    if (form->terms[i].unknown == unknown) return form->terms[i].factor;
  return 0;
}

uint64_t forms_count(const Forms *forms, uint32_t unknown) {
  return forms->unknowns.items[unknown].count;
}

const Divisions *forms_divisions(const Forms *forms) { return &forms->divisions; }

bool form_add(AffineForm *sum, const AffineForm *more, int64_t times, Width width) {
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

AffineForm form_of_unknown(const Forms *forms, uint32_t unknown) {
  return (AffineForm){.term_count = forms_count(forms, unknown) > 1, .terms = {{unknown, 1}}};
}

AffineForm form_of_new_unknown(Forms *forms, uint64_t count, uint32_t run) {
  return form_of_unknown(forms, (uint32_t)VEC_PUSH(&forms->unknowns, (Unknown){count, run}));
}

void form_split(const AffineForm *form, int64_t divisor, AffineForm *high, AffineForm *low) {
  *high = (AffineForm){0};
  *low = (AffineForm){.constant = form->constant};
  for (const AffineTerm *term = form->terms; term < form->terms + form->term_count; term++)
    if (term->factor % divisor)
      low->terms[low->term_count++] = *term;
    else
      high->terms[high->term_count++] = (AffineTerm){term->unknown, term->factor / divisor};
}

int64_t form_times_in(const AffineForm *part, const AffineForm *form) {
  int64_t times = form_factor(form, part->terms->unknown) / part->terms->factor;
  for (uint32_t i = 0; times && i < part->term_count; i++)
    if ((Int128)part->terms[i].factor * times != form_factor(form, part->terms[i].unknown))
      return 0;
  return times;
}

SumRange form_plain_range(const Forms *forms, const AffineForm *form) {
  SumRange sum = {form->constant, form->constant};
  for (uint32_t i = 0; i < form->term_count; i++) {
    Int128 far = (Int128)form->terms[i].factor * (forms_count(forms, form->terms[i].unknown) - 1);
    *(far < 0 ? &sum.lowest : &sum.highest) += far;
  }
  return sum;
}

bool form_exactly(Forms *forms, Value value, bool is_signed, AffineForm *form) {
  if (!form_of_value(forms, value, form)) return false;
  Width width = graph_value(forms->graph, value)->width;
  if (width == WIDTH_32 && !is_signed) form->constant = (uint32_t)form->constant;
  return range_fits(form_plain_range(forms, form), width, is_signed);
}

bool form_constant(Forms *forms, Value value, int64_t *constant) {
  AffineForm form;
  if (!form_of_value(forms, value, &form) || form.term_count) return false;
  *constant = form.constant;
  return true;
}

bool launch_constant(const LaunchConstants *launch, Preset preset, uint64_t *bits) {
  if (launch->has_only_block && preset.kind != PRESET_CONSTANT && preset.kind != PRESET_BLOCK_DIM)
    return false;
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
  return form_of_value(forms, value, &form) && form_add(sum, &form, times, width);
}

static bool add_product(AffineForm *sum, const AffineForm *a, const AffineForm *b, Width width) {
  if (a->term_count && b->term_count) return false;
  return a->term_count ? form_add(sum, a, b->constant, width)
                       : form_add(sum, b, a->constant, width);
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
  return form_of_value(forms, step->in[0], form) && form_exactly(forms, step->in[1], false, &low) &&
         form_plain_range(forms, &low).highest < (Int128)1 << trailing_zeros(form) &&
         form_add(form, &low, 1, width);
}

// Compilers work out the trips of an unrolled loop from the kernel's arguments with these.
static bool fold(Forms *forms, const Step *step, AffineForm *form) {
  int64_t a, b;
  if (step->in_count != 2 || !form_constant(forms, step->in[1], &b) ||
      !form_constant(forms, step->in[0], &a))
    return false;
  switch (step->op) {
  case OP_and_u16: form->constant = (uint16_t)(a & b); return true;
  case OP_and_u32:
  case OP_and_u64: form->constant = a & b; return true;
  case OP_or_u32:
  case OP_or_u64: form->constant = a | b; return true;
  case OP_min_s32:
  case OP_min_s64: form->constant = a < b ? a : b; return true;
  case OP_max_s32:
  case OP_max_s64: form->constant = a > b ? a : b; return true;
  case OP_min_u32:
  case OP_min_u64: form->constant = (uint64_t)a < (uint64_t)b ? a : b; return true;
  case OP_max_u32:
  case OP_max_u64: form->constant = (uint64_t)a > (uint64_t)b ? a : b; return true;
  default: return false;
  }
}

static bool form_of_selection(Forms *forms, const Step *step, AffineForm *form) {
  bool never = forms_rule_out(forms, step->in[2], true);
  bool always = !never && forms_rule_out(forms, step->in[2], false);
  return form_of_choice(forms, step->out[0], step->in + never, never || always ? 1 : 2, form);
}

static bool form_of_step(Forms *forms, const Step *step, Width width, AffineForm *form) {
  const Value *in = step->in;
  Op op = step->op;
  AffineForm a, b;
  int64_t count;
  switch (op) {
  case OP_low_u64: return add_value(forms, form, in[0], 1, width);
  case OP_widen_u32:
  case OP_widen_s32: return form_exactly(forms, in[0], op == OP_widen_s32, form);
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
    return form_exactly(forms, in[0], op == OP_mul_wide_s32, &a) &&
           form_exactly(forms, in[1], op == OP_mul_wide_s32, &b) &&
           add_product(form, &a, &b, width);
  case OP_shl_u32:
  case OP_shl_u64:
    return form_constant(forms, in[1], &count) && count >= 0 && count < 63 &&
           add_value(forms, form, in[0], INT64_C(1) << count, width);
  case OP_not_u32:
  case OP_not_u64: form->constant = -1; return add_value(forms, form, in[0], -1, width);
  case OP_selp_u32:
  case OP_selp_u64: return form_of_selection(forms, step, form);
  case OP_or_u32:
  case OP_or_u64: return fold(forms, step, form) || form_of_or(forms, step, width, form);
  default:
    return op_is_lanewise(op) && step->in_count == 2 &&
           (fold(forms, step, form) || form_of_division(forms, step, form));
  }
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
            : form_exactly(forms, index, detail->signed_index, &scaled)) ||
      !form_add(form, &scaled, detail->scale, WIDTH_64) ||
      !add_value(forms, form, access->in[ACCESS_BASE], 1, WIDTH_64) ||
      !range_fits(form_plain_range(forms, form), detail->window ? WIDTH_32 : WIDTH_64,
                  !detail->window))
    return false;
  form->constant += (int64_t)detail->window;
  return true;
}

Forms *analyze_forms(const Graph *graph, LaunchConstants launch) {
  Forms *forms = alloc_zeroed(1, sizeof *forms);
  *forms = (Forms){.graph = graph, .launch = launch};
  forms->known = ARENA_NEW(&forms->arena, const AffineForm *, graph->values.count);
  forms->runs = ARENA_NEW(&forms->arena, RunGuards, graph->runs.count);
  for (unsigned i = 0; i < FIRST_TRIP; i++)
    VEC_PUSH(&forms->unknowns,
             (Unknown){.count = i >= BLOCK_X ? launch.grid[i - BLOCK_X] : launch.block[i]});
  VEC_FOR_EACH (loop, &graph->loops) VEC_PUSH(&forms->unknowns, (Unknown){.run = loop->head});
  return forms;
}

void forms_free(Forms *forms) {
  VEC_FREE(&forms->unknowns);
  VEC_FREE(&forms->divisions);
  arena_free(&forms->arena);
  free(forms);
}
