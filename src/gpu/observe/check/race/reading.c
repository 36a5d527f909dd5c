// Read each address as a number with mixed bases. If, in every access, the terms that are no
// multiple of some base span less than that base, then the address gives the value of those terms
// and of the others separately. Splitting so again and again may leave a single unknown, which the
// address then gives. If it gives every coordinate of the thread, it belongs to one thread.
#include "gpu/observe/check/race/reading.h"

// What one access has of a number that the address gives: its sum, plus up to `spare`.
typedef struct {
  AffineForm sum;
  uint32_t spare;
  const Guard *guards;
} Part;

typedef struct {
  const Forms *forms;
  size_t count; // of accesses, and so of the parts in each list
  VEC(uint32_t) given;
  Arena arena;
} AddressReader;

static bool is_listed(const AddressReader *reader, uint32_t unknown) {
  VEC_FOR_EACH (given, &reader->given)
    if (*given == unknown) return true;
  return false;
}

// Moves a multiple of the base from each low part to its high one, so that all lie in the window
// that starts at `begin`. False if one does not fit.
static bool fit_window(const AddressReader *reader, const SumRange *ranges, int64_t base,
                       Int128 begin, Part *high, Part *low) {
  for (size_t i = 0; i < reader->count; i++) {
    Int128 start = ((ranges[i].lowest - begin) % base + base) % base;
    if (start + ranges[i].highest - ranges[i].lowest >= base) return false;
  }
  for (size_t i = 0; i < reader->count; i++) {
    Int128 distance = ranges[i].lowest - begin, carry = distance / base - (distance % base < 0);
    high[i].sum.constant = (int64_t)carry;
    low[i].sum.constant -= (int64_t)(carry * base);
  }
  return true;
}

static bool split(const AddressReader *reader, const Part *parts, int64_t base, SumRange *ranges,
                  Part *high, Part *low) {
  Int128 least = 0;
  for (size_t i = 0; i < reader->count; i++) {
    high[i] = (Part){.guards = parts[i].guards};
    low[i] = parts[i];
    form_split(&parts[i].sum, base, &high[i].sum, &low[i].sum);
    ranges[i] = form_range(reader->forms, &low[i].sum, low[i].guards);
    if (ranges[i].highest < ranges[i].lowest) ranges[i].highest = ranges[i].lowest; // never run
    ranges[i].highest += low[i].spare;
    if (ranges[i].highest - ranges[i].lowest >= base) return false;
    if (!i || ranges[i].lowest < least) least = ranges[i].lowest;
  }
  return fit_window(reader, ranges, base, least, high, low) ||
         fit_window(reader, ranges, base, ranges->lowest, high, low);
}

// The smallest size of a factor that is above `last`, or 0.
static int64_t next_base(const AffineForm *sum, int64_t last) {
  int64_t base = 0;
  for (uint32_t i = 0; i < sum->term_count; i++) {
    int64_t size = llabs(sum->terms[i].factor);
    if (size > last && (!base || size < base)) base = size;
  }
  return base;
}

static bool is_one_unknown(const AddressReader *reader, const Part *parts) {
  const AffineForm *first = &parts->sum;
  for (const Part *part = parts; part < parts + reader->count; part++)
    if (part->spare || part->sum.term_count != 1 || part->sum.constant != first->constant ||
        form_factor(&part->sum, first->terms->unknown) != first->terms->factor)
      return false;
  return true;
}

static void read_parts(AddressReader *reader, const Part *parts) {
  if (!parts->sum.term_count) return;
  if (is_one_unknown(reader, parts)) {
    VEC_PUSH(&reader->given, parts->sum.terms->unknown);
    return;
  }
  Part *high = ARENA_NEW(&reader->arena, Part, 2 * reader->count), *low = high + reader->count;
  SumRange *ranges = ARENA_NEW(&reader->arena, SumRange, reader->count);
  for (int64_t base = 1; (base = next_base(&parts->sum, base));) {
    if (!split(reader, parts, base, ranges, high, low)) continue;
    read_parts(reader, high);
    read_parts(reader, low);
    return;
  }
  // An unrolled loop leaves its digit in the constants.
  uint64_t gap = 0;
  for (size_t i = 0; i < reader->count; i++)
    gap = common_divisor(gap, parts[i].sum.constant - parts->sum.constant);
  if (gap < 2 || !split(reader, parts, (int64_t)gap, ranges, high, low)) return;
  for (size_t i = 0; i < reader->count; i++)
    if (low[i].sum.constant != low->sum.constant) return;
  read_parts(reader, low);
}

// Whether the address gives it, or the guards allow it only one value, as in `if (lane == 0)`.
static bool is_given(const AddressReader *reader, const Part *parts, uint32_t unknown) {
  if (forms_count(reader->forms, unknown) == 1 || is_listed(reader, unknown)) return true;
  AffineForm alone = {.term_count = 1, .terms = {{unknown, 1}}};
  Int128 value = form_range(reader->forms, &alone, parts->guards).lowest;
  for (const Part *part = parts; part < parts + reader->count; part++) {
    SumRange range = form_range(reader->forms, &alone, part->guards);
    if (range.lowest != value || range.highest != value) return false;
  }
  return true;
}

// Writes the dividend, where it is part of the sum, as its quotient and remainder.
static void substitute(AffineForm *sum, const Division *division) {
  enum { MOST_BITS = 58 };
  int64_t times = form_times_in(&division->dividend, sum);
  AffineForm digits = {
      .term_count = 2,
      .terms = {{division->quotient, division->divisor}, {division->remainder, 1}}};
  AffineForm changed = *sum;
  Int128 reach = (Int128)llabs(times) * (llabs(division->dividend.constant) + division->divisor);
  if (times && !(reach >> MOST_BITS) && form_add(&changed, &division->dividend, -times, WIDTH_64) &&
      form_add(&changed, &digits, times, WIDTH_64))
    *sum = changed;
}

static const Guard *substitute_in_guards(AddressReader *reader, const Guard *guards,
                                         const Division *division) {
  if (!guards) return NULL;
  Guard copy = {guards->form, substitute_in_guards(reader, guards->next, division), guards->count};
  substitute(&copy.form, division);
  return arena_copy(&reader->arena, &copy, sizeof copy);
}

static bool is_mentioned(const AddressReader *reader, const Part *parts, const Division *division) {
  for (const Part *part = parts; part < parts + reader->count; part++)
    if (form_factor(&part->sum, division->quotient) || form_factor(&part->sum, division->remainder))
      return true;
  return false;
}

// A quotient and a remainder together give their dividend.
static void read_dividends(AddressReader *reader, const Part *parts, const AffineAccess *accesses) {
  const Divisions *divisions = forms_divisions(reader->forms);
  for (size_t left = divisions->count; left-- > 0;) {
    const Division *division = &divisions->items[left];
    if (!is_given(reader, parts, division->quotient) ||
        !is_given(reader, parts, division->remainder))
      continue;
    Part *dividends = ARENA_NEW(&reader->arena, Part, reader->count);
    for (size_t i = 0; i < reader->count; i++)
      dividends[i] = (Part){division->dividend, 0, accesses[i].guards};
    read_parts(reader, dividends);
  }
}

bool have_one_reading(const Forms *forms, const AffineAccess *accesses, size_t count) {
  AddressReader reader = {forms, .count = count};
  Part *parts = ARENA_NEW(&reader.arena, Part, count);
  for (size_t i = 0; i < count; i++)
    parts[i] = (Part){accesses[i].address, accesses[i].bytes - 1, accesses[i].guards};
  VEC_FOR_EACH (division, forms_divisions(forms)) {
    if (!is_mentioned(&reader, parts, division)) continue;
    for (Part *part = parts; part < parts + count; part++) {
      substitute(&part->sum, division);
      part->guards = substitute_in_guards(&reader, part->guards, division);
    }
  }
  read_parts(&reader, parts);
  read_dividends(&reader, parts, accesses);
  uint32_t unknown = 0;
  while (unknown < FIRST_TRIP && is_given(&reader, parts, unknown)) unknown++;
  VEC_FREE(&reader.given);
  arena_free(&reader.arena);
  return unknown == FIRST_TRIP;
}

static bool parts_are_apart(AddressReader *reader, const Part *parts) {
  SumRange ranges[2];
  for (size_t i = 0; i < 2; i++) {
    ranges[i] = form_range(reader->forms, &parts[i].sum, parts[i].guards);
    ranges[i].highest += parts[i].spare;
  }
  if (ranges[0].highest < ranges[1].lowest || ranges[1].highest < ranges[0].lowest) return true;
  Part high[2], low[2];
  for (int64_t base = 1; (base = next_base(&parts->sum, base));)
    if (split(reader, parts, base, ranges, high, low))
      return parts_are_apart(reader, low) || parts_are_apart(reader, high);
  return false;
}

bool have_no_common_byte(const Forms *forms, const AffineAccess *a, const AffineAccess *b) {
  AddressReader reader = {forms, .count = 2};
  Part parts[] = {{a->address, a->bytes - 1, a->guards}, {b->address, b->bytes - 1, b->guards}};
  return parts_are_apart(&reader, parts) || parts_are_apart(&reader, (Part[]){parts[1], parts[0]});
}
