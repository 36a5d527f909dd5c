// A step of a generator is a linear map, and so is any number of them. For each hexadecimal digit
// of a count and each of its values, that map is worked out when it is first needed.
#include "gpu/ir/random/jump.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "../../../../include/warplab/random/recurrences.h"
#include "base/alloc.h"

enum { DIGIT_BITS = 4, DIGIT_VALUES = 1 << DIGIT_BITS, DIGITS = 64 / DIGIT_BITS };
enum { XORWOW_WORDS = 5, WORD_DIGITS = 32 / DIGIT_BITS, MRG_WORDS = 3 };

static const struct {
  uint32_t modulus; // 0 for XORWOW, whose arithmetic is that of single bits
  unsigned unit_bits;
} KINDS[__WARPLAB_JUMP_KINDS] = {
    [__WARPLAB_XORWOW_STEPS] = {0, 0},
    [__WARPLAB_XORWOW_SUBSEQUENCES] = {0, 67},
    [__WARPLAB_MRG1_STEPS] = {__WARPLAB_MRG_M1, 0},
    [__WARPLAB_MRG1_SUBSEQUENCES] = {__WARPLAB_MRG_M1, 76},
    [__WARPLAB_MRG1_SEQUENCES] = {__WARPLAB_MRG_M1, 127},
    [__WARPLAB_MRG2_STEPS] = {__WARPLAB_MRG_M2, 0},
    [__WARPLAB_MRG2_SUBSEQUENCES] = {__WARPLAB_MRG_M2, 76},
    [__WARPLAB_MRG2_SEQUENCES] = {__WARPLAB_MRG_M2, 127},
};

// A map is an array of what it makes of simple states: for MRG32k3a of a 1 in each word, and for
// XORWOW of each value of each digit of each word.
typedef RandomState *LinearMap;

static _Atomic LinearMap jump_maps[__WARPLAB_JUMP_KINDS][DIGITS][DIGIT_VALUES];

static RandomState apply(uint32_t modulus, const RandomState *map, RandomState state) {
  RandomState image = {0};
  for (unsigned i = 0; modulus && i < MRG_WORDS; i++)
    for (unsigned k = 0; k < MRG_WORDS; k++)
      image.words[k] = __warplab_mrg_reduce(
          (uint64_t)state.words[i] * map[i].words[k] + image.words[k], modulus);
  for (unsigned i = 0; !modulus && i < XORWOW_WORDS; i++)
    for (unsigned shift = 0; shift < 32; shift += DIGIT_BITS, map += DIGIT_VALUES) {
      const RandomState *part = &map[(state.words[i] >> shift) % DIGIT_VALUES];
      for (unsigned k = 0; k < COUNT_OF(image.words); k++) image.words[k] ^= part->words[k];
    }
  return image;
}

static size_t map_length(uint32_t modulus) {
  return modulus ? MRG_WORDS : XORWOW_WORDS * WORD_DIGITS * DIGIT_VALUES;
}

static LinearMap single_step(uint32_t modulus) {
  LinearMap map = alloc_zeroed(map_length(modulus), sizeof *map);
  for (uint32_t i = 0; i < map_length(modulus); i++) {
    uint32_t *words = map[i].words, digit = i / DIGIT_VALUES;
    if (modulus) {
      words[i] = 1;
      (modulus == __WARPLAB_MRG_M1 ? __warplab_mrg_step1 : __warplab_mrg_step2)(words);
    } else {
      words[digit / WORD_DIGITS] = i % DIGIT_VALUES << digit % WORD_DIGITS * DIGIT_BITS;
      __warplab_xorwow_step(words);
    }
  }
  return map;
}

static LinearMap compose(uint32_t modulus, const RandomState *first, const RandomState *second) {
  LinearMap both = alloc_zeroed(map_length(modulus), sizeof *both);
  for (size_t i = 0; i < map_length(modulus); i++) both[i] = apply(modulus, second, first[i]);
  return both;
}

static LinearMap single_unit(unsigned kind) {
  LinearMap map = single_step(KINDS[kind].modulus);
  for (unsigned i = 0; i < KINDS[kind].unit_bits; i++) {
    LinearMap twice = compose(KINDS[kind].modulus, map, map);
    free(map);
    map = twice;
  }
  return map;
}

static const RandomState *map_for(unsigned kind, unsigned digit, unsigned value) {
  LinearMap known = jump_maps[kind][digit][value], made;
  if (known) return known;
  uint32_t modulus = KINDS[kind].modulus;
  if (value > 1) {
    made =
        compose(modulus, map_for(kind, digit, value / 2), map_for(kind, digit, value - value / 2));
  } else if (digit) {
    const RandomState *half = map_for(kind, digit - 1, DIGIT_VALUES / 2);
    made = compose(modulus, half, half);
  } else {
    made = single_unit(kind);
  }
  if (atomic_compare_exchange_strong(&jump_maps[kind][digit][value], &known, made)) return made;
  free(made);
  return known;
}

static RandomState jump_by_digit(unsigned kind, RandomState state, uint64_t count, unsigned digit) {
  unsigned value = (count >> digit * DIGIT_BITS) % DIGIT_VALUES;
  return value ? apply(KINDS[kind].modulus, map_for(kind, digit, value), state) : state;
}

RandomState random_jump(Jumper *jumper, unsigned kind, RandomState start, uint64_t count) {
  if (jumper->kind != kind || (jumper->count ^ count) >= DIGIT_VALUES ||
      memcmp(&jumper->start, &start, sizeof start) != 0) {
    *jumper = (Jumper){kind, count, start, start};
    for (unsigned digit = 1; digit < DIGITS && count >> digit * DIGIT_BITS; digit++)
      jumper->on_the_way = jump_by_digit(kind, jumper->on_the_way, count, digit);
  }
  return jump_by_digit(kind, jumper->on_the_way, count, 0);
}

// A function of the math library has one result, so device code asks for each pair of words in
// turn. This keeps the answer from one call to the next.
static _Thread_local struct LastJump {
  uint64_t operands[MATH_OPERANDS], pairs[3];
} last_jumps[MATH_MAX_LANES];

static void jump_lanes(void *out, const void *const *in, unsigned lanes) {
  enum { KIND_SHIFT = 32, PAIR_SHIFT = 48 };
  const uint64_t *const *operands = (const uint64_t *const *)in;
  Jumper jumper = {0};
  for (unsigned lane = 0; lane < lanes; lane++) {
    struct LastJump *last = &last_jumps[lane];
    uint64_t asked[] = {operands[0][lane], operands[1][lane],
                        operands[2][lane] % (UINT64_C(1) << PAIR_SHIFT), operands[3][lane]};
    if (memcmp(last->operands, asked, sizeof asked) != 0) {
      RandomState state = {0};
      memcpy(state.words, asked, XORWOW_WORDS * sizeof(uint32_t));
      state = random_jump(&jumper, (unsigned)(asked[2] >> KIND_SHIFT) % __WARPLAB_JUMP_KINDS, state,
                          asked[3]);
      memcpy(last->operands, asked, sizeof asked);
      memcpy(last->pairs, state.words, sizeof last->pairs);
    }
    ((uint64_t *)out)[lane] =
        last->pairs[(operands[2][lane] >> PAIR_SHIFT) % COUNT_OF(last->pairs)];
  }
}

const MathFunction RANDOM_JUMP = {"__warplab_jump", jump_lanes, .is_serial = true};
