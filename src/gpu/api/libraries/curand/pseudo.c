// The pseudorandom generators on the host. A batch of subsequences steps side by side.
#include <math.h>
#include <string.h>

#include "gpu/api/libraries/curand/fill.h"
#include "gpu/api/libraries/library.h"
#include "gpu/ir/random/jump.h"

enum { WORDS = 6, MOST_DRAWS = 8 };
// A thread takes so many batches at a time, and so writes long stretches.
enum { BATCHES_TOGETHER = 16 };

static void start_subsequence(const Sequence *sequence, Jumper jumpers[4], uint32_t number,
                              uint64_t turns, uint32_t words[WORDS]) {
  RandomState first = {0}, second = {0};
  if (sequence->engine == ENGINE_XORWOW) {
    words[5] = __warplab_xorwow_seed(sequence->seed, first.words) +
               __WARPLAB_XORWOW_STRIDE * (uint32_t)turns;
    first = random_jump(&jumpers[0], __WARPLAB_XORWOW_STEPS, first, turns);
    first = random_jump(&jumpers[1], __WARPLAB_XORWOW_SUBSEQUENCES, first, number);
    memcpy(words, first.words, 5 * sizeof *words);
  } else if (sequence->engine == ENGINE_MRG) {
    __warplab_mrg_seed(sequence->seed, first.words, second.words);
    first = random_jump(&jumpers[0], __WARPLAB_MRG1_STEPS, first, turns);
    first = random_jump(&jumpers[1], __WARPLAB_MRG1_SUBSEQUENCES, first, number);
    second = random_jump(&jumpers[2], __WARPLAB_MRG2_STEPS, second, turns);
    second = random_jump(&jumpers[3], __WARPLAB_MRG2_SUBSEQUENCES, second, number);
    memcpy(words, first.words, 3 * sizeof *words);
    memcpy(words + 3, second.words, 3 * sizeof *words);
  } else { // the counter, and then the key
    const uint64_t pairs[] = {turns, number, sequence->seed};
    memcpy(words, pairs, sizeof pairs);
  }
}

void pseudo_start(const Sequence *sequence, States *states) {
  uint64_t turn = sequence_turn(sequence);
  Jumper jumpers[4] = {0};
  for (uint32_t number = 0; number < sequence->width; number++) {
    uint32_t words[WORDS];
    start_subsequence(sequence, jumpers, number,
                      turn / sequence->width + (number < turn % sequence->width), words);
    for (unsigned k = 0; k < WORDS; k++) states[number / BATCH].words[k][number % BATCH] = words[k];
    states[number / BATCH].waiting[number % BATCH] = NAN;
  }
}

// Runs `step` for each subsequence `i`, with its words in `w`.
#define STEP_EACH(states, step)                                                                    \
  for (unsigned i = 0; i < BATCH; i++) {                                                           \
    uint32_t w[WORDS];                                                                             \
    for (unsigned k = 0; k < WORDS; k++) w[k] = (states)->words[k][i];                             \
    step;                                                                                          \
    for (unsigned k = 0; k < WORDS; k++) (states)->words[k][i] = w[k];                             \
  }

static inline void philox_step(uint32_t *w, DrawBatch *draws, unsigned i) {
  uint32_t block[PHILOX_WORDS] = {w[0], w[1], w[2], w[3]};
  __warplab_philox(block, w[4], w[5]);
  for (unsigned k = 0; k < PHILOX_WORDS; k++) draws[k].u32[i] = block[k];
  w[1] += !++w[0];
}

WIDE_LOOPS static void draw(EngineKind engine, States *restrict states, DrawBatch *restrict draws,
                            unsigned count) {
  for (unsigned done = 0; done < count; done += engine == ENGINE_PHILOX ? PHILOX_WORDS : 1) {
    DrawBatch *out = &draws[done];
    if (engine == ENGINE_XORWOW)
      STEP_EACH(states, out->u32[i] = __warplab_xorwow_step(w) + (w[5] += __WARPLAB_XORWOW_STRIDE))
    else if (engine == ENGINE_MRG)
      STEP_EACH(states, out->u32[i] = __warplab_mrg_step(w, w + 3))
    else
      STEP_EACH(states, philox_step(w, out, i))
  }
}

// Numbers are counted as if all turns since the start of this round had given the same kind.
typedef struct {
  const Sequence *sequence;
  States *states;
  const Shaper *shaper;
  unsigned per_turn;
  uint64_t begin, end;
  char *out;
} Filling;

#define INTERLEAVE(member, count)                                                                  \
  for (unsigned i = 0; i < BATCH; i++)                                                             \
    for (unsigned k = 0; k < (count); k++)                                                         \
  ((__typeof__(+*in->member) *)out)[i * (count) + k] = in[k].member[i]

WIDE_LOOPS static void interleave(const DrawBatch *restrict in, unsigned count,
                                  unsigned element_bytes, void *restrict out) {
  if (element_bytes == sizeof(float) && count == 2) INTERLEAVE(u32, 2);
  if (element_bytes == sizeof(float) && count == 4) INTERLEAVE(u32, 4);
  if (element_bytes == sizeof(double) && count == 2) INTERLEAVE(u64, 2);
  if (element_bytes == sizeof(double) && count == 4) INTERLEAVE(u64, 4);
}

static void move_on(States *states, const States *trial, uint64_t i) {
  for (unsigned k = 0; k < WORDS; k++) states->words[k][i] = trial->words[k][i];
}

// A turn takes one of a pair of normal numbers, and leaves the other for the next.
static void take_single_turns(const Filling *f, States *states, uint64_t first, ByteRange taken) {
  States trial = *states;
  DrawBatch draws[2], pair[2];
  draw(f->sequence->engine, &trial, draws, COUNT_OF(draws));
  shaper_apply(f->shaper, draws, pair);
  for (uint64_t i = taken.begin - first; i < taken.end - first; i++) {
    bool is_fresh = isnan(states->waiting[i]);
    ((float *)f->out)[first + i - f->begin] = is_fresh ? pair[0].f32[i] : states->waiting[i];
    states->waiting[i] = is_fresh ? pair[1].f32[i] : NAN;
    if (is_fresh) move_on(states, &trial, i);
  }
}

// `first` counts the batch's first number. Only a subsequence that finishes its turn moves on.
static void take_turns(const Filling *f, States *states, uint64_t first) {
  uint64_t length = (uint64_t)BATCH * f->per_turn, bytes = f->shaper->wanted.element_bytes;
  ByteRange taken =
      range_intersection((ByteRange){first, first + length}, (ByteRange){f->begin, f->end});
  if (range_is_empty(taken)) return;
  if (f->per_turn < f->shaper->results) return take_single_turns(f, states, first, taken);
  States trial;
  bool is_whole = taken.end - taken.begin == length;
  if (!is_whole) trial = *states;
  DrawBatch draws[MOST_DRAWS], results[PHILOX_WORDS], ordered[PHILOX_WORDS];
  unsigned repeats = f->per_turn / f->shaper->results;
  draw(f->sequence->engine, is_whole ? states : &trial, draws, repeats * f->shaper->draws);
  for (size_t k = 0; k < repeats; k++)
    shaper_apply(f->shaper, draws + k * f->shaper->draws, results + k * f->shaper->results);
  interleave(results, f->per_turn, (unsigned)bytes, ordered);
  memcpy(f->out + (taken.begin - f->begin) * bytes,
         (char *)(f->per_turn > 1 ? ordered : results) + (taken.begin - first) * bytes,
         (taken.end - taken.begin) * bytes);
  for (uint64_t i = (taken.begin - first) / f->per_turn;
       !is_whole && i < (taken.end - first) / f->per_turn; i++)
    move_on(states, &trial, i);
}

static void fill_batches(void *context, uint64_t begin, uint64_t end) {
  const Filling *f = context;
  uint64_t round = (uint64_t)f->sequence->width * f->per_turn;
  for (uint64_t start = 0; start < f->end; start += round)
    for (uint64_t batch = begin; batch < end; batch++)
      take_turns(f, &f->states[batch], start + batch * BATCH * f->per_turn);
}

void pseudo_fill(const Sequence *sequence, States *states, const Shaper *shaper, void *out,
                 uint64_t count) {
  enum { WORTH_THREADS = 1 << 16 };
  bool is_philox = sequence->engine == ENGINE_PHILOX;
  unsigned per_turn = is_philox ? PHILOX_WORDS : shaper->table ? 1 : shaper->results;
  uint64_t begin = is_philox ? sequence->position % ((uint64_t)sequence->width * per_turn)
                             : sequence->position % sequence->width * per_turn;
  uint64_t batches = sequence->width / BATCH;
  Filling filling = {sequence, states, shaper, per_turn, begin, begin + count, out};
  library_share_out(batches, count < WORTH_THREADS ? batches : BATCHES_TOGETHER, fill_batches,
                    &filling);
  shaper_finish(shaper, out, count);
}
