#include "channel/dialect/dialect.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

#include "base/alloc.h"

static const struct {
  const char *hip, *cuda;
} name_pairs[] = {
    {"hip/hip_runtime", "cuda_runtime"},
    {"hip/hip_runtime_api", "cuda_runtime_api"},
#include "name_pairs.inc"
};

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_'; }

static const char *hip_name(const char *word, size_t length) {
  if (!memmem(word, length, "cuda", 4)) return NULL;
  for (size_t i = 0; i < COUNT_OF(name_pairs); i++)
    if (strncmp(name_pairs[i].cuda, word, length) == 0 && !name_pairs[i].cuda[length])
      return name_pairs[i].hip;
  return NULL;
}

void dialect_to_hip(Text *out, const char *text) {
  while (*text) {
    size_t length = 1;
    while (text[length] && is_word_character(text[length]) == is_word_character(*text)) length++;
    const char *hip = hip_name(text, length);
    text_append(out, hip ? hip : text, hip ? strlen(hip) : length);
    text += length;
  }
}
