// Read each address as a number with mixed bases: a digit for each coordinate of the thread and for
// each loop. If every digit's step is longer than all the lower digits can span, an address has one
// reading, and so belongs to one thread.
#include "gpu/observe/check/race/ownership.h"

#include "gpu/engine/kernel.h"
#include "gpu/engine/roots.h"

typedef __int128 WideOffset;

typedef struct {
  WideOffset step, count;
} Digit;

enum { MAX_DIGITS = 16 };

// The digits that a set of accesses needs.
typedef struct {
  Digit digits[MAX_DIGITS];
  unsigned count;
} Numeral;

typedef struct {
  AffineForm address;
  uint32_t run, bytes;
} AffineAccess;

typedef VEC(AffineAccess) AffineAccesses;

static WideOffset magnitude(WideOffset value) { return value < 0 ? -value : value; }

// False unless every access from these roots has a form, and all move alike from thread to thread.
static bool collect(const Ownership *ownership, uint64_t roots, AffineAccesses *accesses) {
  const Kernel *kernel = ownership->launch->kernel;
  for (uint32_t run = 0; run < kernel->graph.runs.count; run++)
    VEC_FOR_EACH (step, &graph_run(&kernel->graph, run)->steps) {
      if (!(roots_of_step(&kernel->roots, step) & roots)) continue;
      AffineAccess access = {.run = run, .bytes = step->site.bytes};
      if (!form_of_address(ownership->forms, step, &access.address)) return false;
      VEC_PUSH(accesses, access);
      for (uint32_t unknown = 0; unknown < FIRST_TRIP; unknown++)
        if (form_factor(&access.address, unknown) !=
            form_factor(&accesses->items->address, unknown))
          return false;
    }
  return true;
}

static void add_digit(Numeral *numeral, WideOffset step, WideOffset count) {
  if (count > 1) numeral->digits[numeral->count++] = (Digit){magnitude(step), count};
}

// Where blocks lie end to end, an axis is one digit, which the guards around the accesses limit.
static void add_axis(Numeral *numeral, Forms *forms, const AffineAccesses *accesses,
                     unsigned axis) {
  WideOffset thread_step = form_factor(&accesses->items->address, THREAD_X + axis);
  WideOffset block_step = form_factor(&accesses->items->address, BLOCK_X + axis);
  uint64_t threads = forms_count(forms, THREAD_X + axis),
           blocks = forms_count(forms, BLOCK_X + axis);
  if (threads > 1 && blocks > 1 && block_step != thread_step * threads) {
    add_digit(numeral, thread_step, threads);
    add_digit(numeral, block_step, blocks);
    return;
  }
  uint64_t count = 0;
  VEC_FOR_EACH (access, accesses) {
    uint64_t own = forms_threads_along(forms, access->run, axis);
    if (own > count) count = own;
  }
  add_digit(numeral, threads > 1 ? thread_step : block_step, count);
}

// What the accesses add to the part of their address that follows from the thread.
typedef struct {
  Numeral loops;
  WideOffset lowest, end; // of the constants
  WideOffset period;      // the span of all threads
  bool wraps;             // multiples of the period were left out, as a grid-stride loop adds them
} Excursions;

// Loops of different accesses that take equal steps share a digit. One access's loops do not.
static bool add_loop(Excursions *all, Digit loop, unsigned *used) {
  Numeral *loops = &all->loops;
  unsigned i = 0;
  while (i < loops->count && (loops->digits[i].step != loop.step || *used >> i & 1)) i++;
  if (i == MAX_DIGITS - FIRST_TRIP) return false;
  if (i == loops->count) loops->digits[loops->count++] = loop;
  if (loop.count > loops->digits[i].count) loops->digits[i].count = loop.count;
  *used |= 1U << i;
  return true;
}

static bool add_excursion(Excursions *all, const Forms *forms, const AffineAccess *access,
                          int64_t origin) {
  WideOffset start = (WideOffset)access->address.constant - origin;
  unsigned used = 0;
  for (uint32_t i = 0; i < access->address.term_count; i++) {
    AffineTerm term = access->address.terms[i];
    if (term.unknown < FIRST_TRIP) continue;
    Digit loop = {magnitude(term.factor), forms_count(forms, term.unknown)};
    if (loop.step % all->period == 0) {
      all->wraps = true;
      continue;
    }
    if (term.factor < 0) start -= loop.step * (loop.count - 1);
    if (!add_loop(all, loop, &used)) return false;
  }
  all->wraps |= start / all->period != 0;
  start %= all->period;
  if (start < all->lowest) all->lowest = start;
  if (start + access->bytes > all->end) all->end = start + access->bytes;
  return true;
}

static int by_step(const void *left, const void *right) {
  const Digit *a = left, *b = right;
  return (a->step > b->step) - (a->step < b->step);
}

static bool have_one_reading(Forms *forms, const AffineAccesses *accesses) {
  Numeral numeral = {0};
  for (unsigned axis = 0; axis < AXES; axis++) add_axis(&numeral, forms, accesses, axis);
  if (!numeral.count) return true; // only one thread comes to them
  qsort(numeral.digits, numeral.count, sizeof(Digit), by_step);
  Digit top = numeral.digits[numeral.count - 1];
  Excursions all = {.period = top.step * top.count};
  if (!all.period) return false;
  VEC_FOR_EACH (access, accesses) {
    if (!add_excursion(&all, forms, access, accesses->items->address.constant)) return false;
  }
  for (unsigned i = 0; i < all.loops.count; i++)
    numeral.digits[numeral.count++] = all.loops.digits[i];
  qsort(numeral.digits, numeral.count, sizeof(Digit), by_step);
  WideOffset span = all.end - all.lowest;
  for (const Digit *digit = numeral.digits; digit < numeral.digits + numeral.count; digit++) {
    if (digit->step < span) return false;
    span += digit->step * (digit->count - 1);
  }
  return !all.wraps || span <= all.period;
}

static bool prove(Ownership *ownership, uint64_t roots) {
  VEC_FOR_EACH (known, &ownership->proofs) {
    if (known->roots == roots) return known->holds;
  }
  const Launch *launch = ownership->launch;
  if (!ownership->forms)
    ownership->forms = analyze_forms(&launch->kernel->graph, launch_constants(launch));
  AffineAccesses accesses = {0};
  bool holds =
      collect(ownership, roots, &accesses) && have_one_reading(ownership->forms, &accesses);
  VEC_FREE(&accesses);
  VEC_PUSH(&ownership->proofs, (OwnershipProof){roots, holds});
  return holds;
}

bool ownership_allows_race(Ownership *ownership, const Region *region) {
  if (region->kind >= REGION_LOCAL || region->kind == REGION_CONSTANT) return false;
  uint64_t roots = launch_roots_into(ownership->launch, region);
  if (!(roots & ownership->launch->kernel->roots.written) ||
      !(roots & ownership->facts->plain_roots))
    return false;
  pthread_mutex_lock(&ownership->lock);
  bool is_owned = prove(ownership, roots);
  pthread_mutex_unlock(&ownership->lock);
  return !is_owned;
}

Ownership ownership_begin(const Launch *launch, const RaceFacts *facts) {
  return (Ownership){.launch = launch, .facts = facts, .lock = PTHREAD_MUTEX_INITIALIZER};
}

void ownership_end(Ownership *ownership) {
  if (ownership->forms) forms_free(ownership->forms);
  VEC_FREE(&ownership->proofs);
}
