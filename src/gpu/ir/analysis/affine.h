// How each value of an SSA graph differs from thread to thread. The graph alone says what a value
// varies by (uniform.c). With a launch's sizes and arguments, many an integer also has a form: a
// constant, plus multiples of the thread's coordinates and of its loops' trips (affine.c).
#pragma once
#include "gpu/ir/graph.h"

// A set of these. A value without any is the same throughout a launch.
typedef uint8_t Variation;
enum {
  VARIES_BY_THREAD = 1,     // threadIdx, or anything else that is a thread's own
  VARIES_BY_BLOCK = 2,      // blockIdx
  VARIES_BY_PATH = 4,       // how the thread came there, as a loop's counter does
  VARIES_BY_STATE = 8,      // what memory holds, or what other threads do
  VARIES_BY_DIVERGENCE = 16 // a branch that the threads of a block may take differently
};

// It follows from the launch and the thread's coordinates, so it can be computed anywhere.
static inline bool is_invariant(Variation varies) {
  return !(varies & ~(VARIES_BY_THREAD | VARIES_BY_BLOCK));
}
// The threads of a block that come to one of its uses together agree on it.
static inline bool is_uniform(Variation varies) {
  return !(varies & (VARIES_BY_THREAD | VARIES_BY_DIVERGENCE));
}

// An entry for each value, which the caller frees.
Variation *analyze_variation(const Graph *graph);

enum { AXES = 3 };

typedef struct {
  uint32_t grid[AXES], block[AXES];
  const void *parameters;
  const uint64_t *variable_addresses;
  bool has_only_block; // it stands for any launch of such blocks, and `grid` is a bound
} LaunchConstants;

// False if these do not decide the preset.
bool launch_constant(const LaunchConstants *launch, Preset preset, uint64_t *bits);

// What forms are sums of. Each counts from 0. FIRST_TRIP + n is how often the thread has gone back
// to the head of loop n since it entered. After the loops come unknowns that stand for values with
// nothing but a bound, such as remainders.
enum { THREAD_X = 0, BLOCK_X = AXES, FIRST_TRIP = 2 * AXES };

typedef struct {
  uint32_t unknown;
  int64_t factor; // never 0
} AffineTerm;

// The value is congruent to the sum, modulo 2 to the power of its width.
enum { MAX_TERMS = 10 };
typedef struct {
  int64_t constant;
  uint32_t term_count;
  AffineTerm terms[MAX_TERMS];
} AffineForm;

typedef struct Forms Forms;

// Finds forms when they are asked for. `graph` and what `launch` points to must outlast it.
Forms *analyze_forms(const Graph *graph, LaunchConstants launch);
void forms_free(Forms *forms);

// False if the value has no form.
bool form_of_value(Forms *forms, Value value, AffineForm *form);
// Of an access's generic address. The sum is the address itself.
bool form_of_address(Forms *forms, const Step *access, AffineForm *form);
// The factor of an unknown, or 0.
int64_t form_factor(const AffineForm *form, uint32_t unknown);
// The unknown stays below this.
uint64_t forms_count(const Forms *forms, uint32_t unknown);
// sum += more * times. False if that makes too many terms.
bool form_add(AffineForm *sum, const AffineForm *more, int64_t times, Width width);
// form = high * divisor + low, where `high` takes the terms that divide evenly.
void form_split(const AffineForm *form, int64_t divisor, AffineForm *high, AffineForm *low);
// The multiple of all the terms of `part` that `form` has, or 0. `part` has some.
int64_t form_times_in(const AffineForm *part, const AffineForm *form);

// The greatest, where that of 0 and b is b.
static inline uint64_t common_divisor(uint64_t a, int64_t signed_b) {
  for (uint64_t b = signed_b < 0 ? -(uint64_t)signed_b : (uint64_t)signed_b, rest; b; b = rest) {
    rest = a % b;
    a = b;
  }
  return a;
}

// dividend = quotient * divisor + remainder, for two unknowns.
typedef struct {
  AffineForm dividend;
  int64_t divisor;
  uint32_t quotient, remainder;
} Division;
typedef VEC(Division) Divisions;

// Those met so far. A dividend has only the unknowns of earlier ones.
const Divisions *forms_divisions(const Forms *forms);

// A list of sums that are at most 0.
enum { MOST_GUARDS = 16 };
typedef struct Guard {
  AffineForm form;
  const struct Guard *next;
  unsigned count; // from this one on
} Guard;

// False if no thread of the launch comes to the run. Otherwise gives what holds for those that do.
// Asked before the forms of the run's values, it makes those sharper.
bool forms_reach(Forms *forms, uint32_t run, const Guard **guards);

typedef __int128 Int128;
typedef struct {
  Int128 lowest, highest;
} SumRange;
SumRange form_range(const Forms *forms, const AffineForm *form, const Guard *guards);
