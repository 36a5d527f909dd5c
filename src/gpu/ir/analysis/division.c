// The forms of quotients and remainders by a constant. What does not divide evenly gets two new
// unknowns, and a Division says that together they give the dividend.
#include "gpu/ir/analysis/forms.h"

typedef struct {
  bool wants_remainder, is_signed;
  Int128 divisor; // 0 if the step is no division
} DivisionRequest;

static DivisionRequest request_of(Op op, int64_t operand, Width width) {
  uint64_t all = width == WIDTH_64 ? UINT64_MAX : UINT32_MAX, bits = (uint64_t)operand & all;
  Int128 power = bits < (width == WIDTH_64 ? 64 : 32) ? (Int128)1 << bits : 0;
  Int128 positive = operand > 0 ? operand : 0;
  switch (op) {
  case OP_shr_u32:
  case OP_shr_u64: return (DivisionRequest){.divisor = power};
  case OP_shr_s32:
  case OP_shr_s64: return (DivisionRequest){.is_signed = true, .divisor = power};
  case OP_div_u32:
  case OP_div_u64: return (DivisionRequest){.divisor = positive};
  case OP_div_s32:
  case OP_div_s64: return (DivisionRequest){.is_signed = true, .divisor = positive};
  case OP_rem_u32:
  case OP_rem_u64: return (DivisionRequest){.wants_remainder = true, .divisor = positive};
  case OP_rem_s32:
  case OP_rem_s64:
    return (DivisionRequest){.wants_remainder = true, .is_signed = true, .divisor = positive};
  default: return (DivisionRequest){0};
  }
}

static bool is_same_form(const AffineForm *a, const AffineForm *b) {
  AffineForm difference = *a;
  return form_add(&difference, b, -1, WIDTH_64) && !difference.term_count && !difference.constant;
}

static bool is_quotient(const Forms *forms, const AffineForm *form, Division *of) {
  VEC_FOR_EACH (known, &forms->divisions) {
    if (form->constant || form->term_count != 1 || form_factor(form, known->quotient) != 1)
      continue;
    *of = *known;
    return true;
  }
  return false;
}

// Compilers spell one quotient in many ways, and each should get the same unknown.
static Division find_division(Forms *forms, const AffineForm *dividend, int64_t divisor) {
  VEC_FOR_EACH (known, &forms->divisions)
    if (known->divisor == divisor && is_same_form(&known->dividend, dividend)) return *known;
  uint32_t run = 0;
  for (uint32_t i = 0; i < dividend->term_count; i++) {
    uint32_t own = forms->unknowns.items[dividend->terms[i].unknown].run;
    run = own > run ? own : run;
  }
  uint64_t highest = (uint64_t)(form_plain_range(forms, dividend).highest / divisor);
  Division made = {*dividend, .divisor = divisor}, inner;
  made.quotient = is_quotient(forms, dividend, &inner)
                      ? find_division(forms, &inner.dividend, inner.divisor * divisor).quotient
                      : form_of_new_unknown(forms, highest + 1, run).terms->unknown;
  made.remainder = form_of_new_unknown(forms, (uint64_t)divisor, run).terms->unknown;
  VEC_PUSH(&forms->divisions, made);
  return made;
}

// `whole` is exact and not negative.
static bool divide(Forms *forms, const AffineForm *whole, Int128 divisor, AffineForm *quotient,
                   AffineForm *remainder) {
  enum { MOST_DIVISIONS = 64 };
  *quotient = (AffineForm){0};
  *remainder = *whole;
  if (form_plain_range(forms, whole).highest < divisor) return true;
  if (divisor >= MAX_COUNT) return false;
  form_split(whole, (int64_t)divisor, quotient, remainder);
  Int128 lowest = form_plain_range(forms, remainder).lowest;
  Int128 carry = lowest / divisor - (lowest % divisor < 0);
  quotient->constant += (int64_t)carry;
  remainder->constant -= (int64_t)(carry * divisor);
  Int128 highest = form_plain_range(forms, remainder).highest;
  if (highest < divisor) return true;
  if (highest >= MAX_COUNT || forms->divisions.count >= MOST_DIVISIONS) return false;
  uint64_t unit = common_divisor((uint64_t)divisor, remainder->constant);
  for (uint32_t i = 0; i < remainder->term_count; i++)
    unit = common_divisor(unit, remainder->terms[i].factor);
  AffineForm reduced, constant;
  form_split(remainder, (int64_t)unit, &reduced, &constant);
  reduced.constant = constant.constant / (int64_t)unit;
  Division division = find_division(forms, &reduced, (int64_t)(divisor / unit));
  AffineForm more = form_of_unknown(forms, division.quotient);
  *remainder = (AffineForm){.term_count = 1, .terms = {{division.remainder, (int64_t)unit}}};
  return form_add(quotient, &more, 1, WIDTH_64);
}

// Ones from one bit up to another cut a field out of a number that is not negative.
static bool form_of_mask(Forms *forms, const Step *step, uint64_t mask, AffineForm *form) {
  const ValueInfo *info = graph_value(forms->graph, step->out[0]);
  if (info->width == WIDTH_32) mask = (uint32_t)mask;
  if (!mask) return true;
  uint64_t unit = mask & -mask;
  AffineForm whole, above, below, field, rest;
  if (!((mask + unit) & mask) && form_exactly(forms, step->in[0], false, &whole) &&
      divide(forms, &whole, (Int128)mask + unit, &above, &below) &&
      divide(forms, &below, unit, &field, &rest))
    return form_add(form, &field, (int64_t)unit, info->width);
  if (mask / unit >= MAX_COUNT) return false;
  field = form_of_new_unknown(forms, mask / unit + 1, info->run);
  return form_add(form, &field, (int64_t)unit, info->width);
}

bool form_of_division(Forms *forms, const Step *step, AffineForm *form) {
  const ValueInfo *info = graph_value(forms->graph, step->out[0]);
  int64_t operand;
  if (!form_constant(forms, step->in[1], &operand)) return false;
  if (step->op == OP_and_u32 || step->op == OP_and_u64)
    return form_of_mask(forms, step, (uint64_t)operand, form);
  DivisionRequest request = request_of(step->op, operand, info->width);
  if (!request.divisor) return false;
  AffineForm whole, quotient, remainder;
  if (form_exactly(forms, step->in[0], request.is_signed, &whole) &&
      form_plain_range(forms, &whole).lowest >= 0 &&
      divide(forms, &whole, request.divisor, &quotient, &remainder))
    return form_add(form, request.wants_remainder ? &remainder : &quotient, 1, info->width);
  Int128 all = (Int128)1 << (info->width == WIDTH_64 ? 64 : 32);
  Int128 count = request.wants_remainder ? request.divisor : (all - 1) / request.divisor + 1;
  if (request.is_signed || count >= MAX_COUNT) return false;
  *form = form_of_new_unknown(forms, (uint64_t)count, info->run);
  return true;
}
