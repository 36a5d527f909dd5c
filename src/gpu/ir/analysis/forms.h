// The inside of Forms. affine.c finds the forms of steps, induction.c those of phis, division.c
// those of quotients and remainders, and bounds.c what the branches on the way say about them.
#pragma once
#include "gpu/ir/analysis/affine.h"
#include "gpu/ir/analysis/guards.h"

// No search goes further back than this, which bounds both its time and its stack.
enum { MAX_DEPTH = 96 };
// Sums of so many products of a factor and a count cannot overflow an Int128.
#define MAX_COUNT (UINT64_C(1) << 56)

typedef struct {
  uint64_t count; // of a loop's trips: 0 until it is asked for, and UINT64_MAX if it is not known
  uint32_t run;   // no later one changes it
} Unknown;

typedef struct {
  bool is_dead; // no thread of the launch comes there
  const Guard *guards;
} RunGuards;

struct Forms {
  const Graph *graph;
  LaunchConstants launch;
  const AffineForm **known; // by value: NULL until it is asked for
  VEC(Unknown) unknowns;
  Divisions divisions;
  RunGuards *runs; // for the first `guarded_runs`
  uint32_t guarded_runs;
  unsigned depth;
  Arena arena;
};

static inline int64_t wrapped(uint64_t bits, Width width) {
  return width == WIDTH_64 ? (int64_t)bits : (int32_t)bits;
}

static inline bool range_fits(SumRange range, Width width, bool is_signed) {
  Int128 count = (Int128)1 << (width == WIDTH_64 ? 64 : 32), lowest = is_signed ? -count / 2 : 0;
  return range.lowest >= lowest && range.highest < lowest + count;
}

// Without regard to guards.
SumRange form_plain_range(const Forms *forms, const AffineForm *form);
AffineForm form_of_unknown(const Forms *forms, uint32_t unknown);
// For a value of which nothing is known but that it stays below `count`.
AffineForm form_of_new_unknown(Forms *forms, uint64_t count, uint32_t run);
// A form whose sum is the value itself, read as signed or as unsigned.
bool form_exactly(Forms *forms, Value value, bool is_signed, AffineForm *form);
bool form_constant(Forms *forms, Value value, int64_t *constant);

// induction.c
bool form_of_phi(Forms *forms, Value value, AffineForm *form);
// For `value`, which is one of these.
bool form_of_choice(Forms *forms, Value value, const Value *choices, size_t count,
                    AffineForm *form);

// division.c. `step` divides, shifts to the right, or masks.
bool form_of_division(Forms *forms, const Step *step, AffineForm *form);

// bounds.c. These are false when in doubt.
bool forms_rule_out(Forms *forms, Value predicate, bool outcome);
bool forms_rule_out_edge(Forms *forms, uint32_t from, uint32_t to);
