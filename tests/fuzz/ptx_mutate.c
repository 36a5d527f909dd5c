// libFuzzer's own changes to bytes seldom leave text that parses, and so seldom reach the decoder.
// Most of the time, this changes one word of the text for another of its kind.
#include <ctype.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

static const char *const SUFFIXES[] = {
    "",     ".pred", ".b8",   ".b16",   ".b32",    ".b64",    ".b128",  ".u8",   ".u16", ".u32",
    ".u64", ".s8",   ".s16",  ".s32",   ".s64",    ".f16",    ".f16x2", ".bf16", ".f32", ".f64",
    ".v2",  ".v4",   ".tf32", ".param", ".bf16x2", ".shared", ".local", ".const"};
static const char *const OPERANDS[] = {
    "",  "0",  "-1",  "3",   "64",    "4294967295", "0x7fffffffffffffff", "1.5", "_",
    "k", "{}", "[0]", "{_}", "{0,0}", "_|_",        "{_,_,_,_}",          "()",  "%tid.x"};

typedef struct {
  size_t start, length;
} Word;

static int is_letter(uint8_t c) { return isalnum(c) || c == '_' || c == '%'; }

// With the dot before it, if there is one.
static Word word_at(const uint8_t *text, size_t size, size_t at) {
  size_t start = at, end = at + 1;
  while (start && is_letter(text[start]) && (is_letter(text[start - 1]) || text[start - 1] == '.'))
    start--;
  while (end < size && is_letter(text[end])) end++;
  return (Word){start, end - start};
}

static size_t below(unsigned *seed, size_t limit) { return (size_t)rand_r(seed) % limit; }

// Another word of the text that starts with the same sign, or else one from the tables.
static const char *choose(const uint8_t *text, size_t size, Word old, unsigned *seed,
                          size_t *length) {
  for (size_t tries = below(seed, 2) * 8; tries; tries--) {
    Word other = word_at(text, size, below(seed, size));
    *length = other.length;
    if (text[other.start] == text[old.start] ||
        (isalpha(text[other.start]) && isalpha(text[old.start])))
      return (const char *)text + other.start;
  }
  const char *word = text[old.start] == '.' ? SUFFIXES[below(seed, COUNT_OF(SUFFIXES))]
                                            : OPERANDS[below(seed, COUNT_OF(OPERANDS))];
  *length = strlen(word);
  return word;
}

size_t LLVMFuzzerCustomMutator(uint8_t *text, size_t size, size_t room, unsigned seed) {
  if (!size || !below(&seed, 3)) return LLVMFuzzerMutate(text, size, room);
  Word old = word_at(text, size, below(&seed, size));
  char word[32];
  size_t length;
  const char *chosen = choose(text, size, old, &seed, &length);
  if (length > sizeof word || size - old.length + length > room)
    return LLVMFuzzerMutate(text, size, room);
  memcpy(word, chosen, length);
  memmove(text + old.start + length, text + old.start + old.length, size - old.start - old.length);
  memcpy(text + old.start, word, length);
  return size - old.length + length;
}
