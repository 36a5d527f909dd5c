// Fills an array with a generator's next numbers, in the order in which a card does.
#pragma once
#include "gpu/api/libraries/curand/batch.h"

// A pseudorandom generator is many *subsequences*, which take *turns* at giving one number, or a
// pair of normal ones, or with Philox four of any kind. Its `position` counts turns, but with
// Philox numbers. A quasirandom generator's counts points, and it fills one dimension after
// another.
typedef struct {
  EngineKind engine;
  uint32_t width; // subsequences, or dimensions
  uint64_t seed, position;
} Sequence;

enum { PHILOX_WORDS = 4 };

static inline uint64_t sequence_turn(const Sequence *sequence) {
  return sequence->position / (sequence->engine == ENGINE_PHILOX ? PHILOX_WORDS : 1);
}

// The words of a batch of subsequences, side by side.
typedef struct {
  uint32_t words[6][BATCH];
  float waiting[BATCH]; // a normal number that a Poisson number left over, or NaN
} States;

// pseudo.c. There are `width / BATCH` states.
void pseudo_start(const Sequence *sequence, States *states);
void pseudo_fill(const Sequence *sequence, States *states, const Shaper *shaper, void *out,
                 uint64_t count);

// sobol.c
enum { SOBOL_DIMENSIONS = 20000 };
void sobol_fill(const Sequence *sequence, const Shaper *shaper, void *out, uint64_t count);
// The direction numbers of all dimensions, as words of 32 or 64 bits. They last for good.
void *sobol_directions(unsigned bits);
