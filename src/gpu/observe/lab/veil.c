#include "gpu/observe/lab/veil.h"

#include <stdbool.h>
#include <string.h>

// Rare as integers, and near 1e36 as floats.
enum { FIRST_NUMBER = 0x7c000000, MOST_WORDS = 1 << 25, WORD_BYTES = sizeof(uint32_t) };

static uint32_t word_at(const uint8_t *bytes, size_t index) {
  uint32_t word;
  memcpy(&word, bytes + index * WORD_BYTES, sizeof word);
  return word;
}

void veil_draw(Veil *veil, uint8_t *bytes, size_t count) {
  size_t words = count / WORD_BYTES;
  if (words > MOST_WORDS - veil->words.count) return;
  for (size_t i = 0; i < words; i++) {
    uint32_t number = FIRST_NUMBER + (uint32_t)veil->words.count;
    VEC_PUSH(&veil->words, word_at(bytes, i));
    memcpy(bytes + i * WORD_BYTES, &number, sizeof number);
  }
}

void veil_lift(const Veil *veil, uint8_t *bytes, size_t count) {
  size_t words = veil->words.count ? count / WORD_BYTES : 0;
  uint32_t previous = 0;
  for (size_t i = 0; i < words; i++) {
    uint32_t number = word_at(bytes, i);
    bool is_in_run =
        number == previous + 1 || (i + 1 < words && word_at(bytes, i + 1) == number + 1);
    if (is_in_run && number - FIRST_NUMBER < veil->words.count)
      memcpy(bytes + i * WORD_BYTES, &veil->words.items[number - FIRST_NUMBER], WORD_BYTES);
    previous = number;
  }
}
