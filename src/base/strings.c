#include "base/strings.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

void strings_add(Arena *arena, Strings *list, const char *item) {
  if (list->count + 1 >= list->capacity) {
    list->capacity = 2 * list->capacity + 16;
    const char **items = ARENA_NEW(arena, const char *, list->capacity);
    if (list->count) memcpy(items, list->items, list->count * sizeof *items);
    list->items = items;
  }
  list->items[list->count++] = item;
}

void strings_add_all(Arena *arena, Strings *list, const char *const *items) {
  while (items && *items) strings_add(arena, list, *items++);
}

void strings_split(Arena *arena, Strings *list, const char *text, const char *separators) {
  for (char *rest = text ? arena_string(arena, text, strlen(text)) : NULL; rest;)
    strings_add(arena, list, strsep(&rest, separators));
}

void strings_split_words(Arena *arena, Strings *list, const char *text, const char *separators) {
  char *word = arena_alloc(arena, strlen(text) + 1), *end = word, quote = 0;
  for (;; text++) {
    if (!*text || (!quote && (isspace((unsigned char)*text) || strchr(separators, *text)))) {
      if (end > word) strings_add(arena, list, word);
      if (!*text) return;
      word = ++end;
    } else if (*text == '\\' && text[1] && quote != '\'') {
      *end++ = *++text;
    } else if (quote ? *text == quote : *text == '"' || *text == '\'') {
      quote = quote ? 0 : *text;
    } else {
      *end++ = *text;
    }
  }
}

bool strings_have(const Strings *list, const char *item) {
  for (size_t i = 0; i < list->count; i++)
    if (!strcmp(list->items[i], item)) return true;
  return false;
}

char *strings_join(Arena *arena, const Strings *list, const char *separator) {
  Text text = {0};
  for (size_t i = 0; i < list->count; i++)
    text_format(&text, "%s%s", i ? separator : "", list->items[i]);
  return text_move(arena, &text);
}
