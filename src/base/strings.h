// Lists of strings in an arena, as for a command's arguments, and ways to cut text into one.
#pragma once
#include <stdbool.h>

#include "base/arena.h"

// A zeroed one is empty; `items` is NULL-terminated once it is not.
typedef struct {
  const char **items;
  size_t count, capacity;
} Strings;

// The list points at the strings and does not copy them.
void strings_add(Arena *arena, Strings *list, const char *item);
// `items` is NULL-terminated, or NULL.
void strings_add_all(Arena *arena, Strings *list, const char *const *items);
#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define STRINGS_ADD(arena, list, ...) strings_add_all(arena, list, STRINGS(__VA_ARGS__))

// Adds the pieces of `text` between the `separators`, empty ones too. NULL has no pieces.
void strings_split(Arena *arena, Strings *list, const char *text, const char *separators);
// Adds the words of `text`, which blanks and the `separators` part, as a shell would unquote them.
void strings_split_words(Arena *arena, Strings *list, const char *text, const char *separators);

bool strings_have(const Strings *list, const char *item);
char *strings_join(Arena *arena, const Strings *list, const char *separator);
