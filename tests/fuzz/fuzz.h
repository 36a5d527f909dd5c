// What the fuzz targets share. A target gets any bytes, and fails by a crash or a broken assertion.
#pragma once
#include <assert.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/arena.h"

typedef struct {
  const char *bytes; // with a zero after the last
  size_t length;
} Input;

// Each target defines this. The arena is freed after every input.
void fuzz(Arena *arena, Input input);

// Takes what comes before the first form feed, or everything.
Input fuzz_take_part(Arena *arena, Input *input);
// Writes a file in the process's own scratch folder, which is then the working folder.
void fuzz_write(const char *path, Input content);
bool fuzz_is_utf8(const char *text);

static inline Input fuzz_text(const char *text) { return (Input){text, strlen(text)}; }
