// A bit for each element of a region, which says that one worker has been there. It is a screen's
// (screen.h), and the engine may keep it in place of telling the screen of each access.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { TRAIL_PAGE_WORDS = 8 };

typedef struct {
  uint64_t *words;    // with one to spare
  uint8_t *is_used;   // by page
  uint64_t exclusive; // all ones if no element may be added twice, and else 0
  uint64_t *repeats;  // not 0 once that has happened
} Trail;

// These return bits for the elements that were there already, which go to `trail_close`.
static inline uint64_t trail_add_to_word(Trail trail, uint64_t word, uint64_t bits) {
  uint64_t old = trail.words[word];
  trail.words[word] = old | bits;
  trail.is_used[word / TRAIL_PAGE_WORDS] = true;
  return old & bits;
}

static inline uint64_t trail_add_one(Trail trail, uint64_t element) {
  return trail_add_to_word(trail, element / 64, UINT64_C(1) << element % 64);
}

// Lane i is `step` times i beyond `first`. The step is 0 or 1.
static inline uint64_t trail_add_row(Trail trail, uint64_t first, unsigned step, uint64_t lanes) {
  uint64_t bits = step ? lanes : lanes != 0,
           repeats = trail_add_to_word(trail, first / 64, bits << first % 64);
  return repeats | (step ? trail_add_to_word(trail, first / 64 + 1, bits >> 1 >> (63 - first % 64))
                         : lanes & (lanes - 1));
}

// The same for a row whose idle lanes may lie anywhere.
static inline uint64_t trail_add_active(Trail trail, uint64_t first, unsigned step,
                                        uint64_t lanes) {
  if (!lanes) return 0;
  unsigned idle = (unsigned)__builtin_ctzll(lanes);
  return trail_add_row(trail, first + (uint64_t)step * idle, step, lanes >> idle);
}

static inline void trail_close(Trail trail, uint64_t repeats) {
  if (repeats & trail.exclusive) *trail.repeats = repeats;
}
