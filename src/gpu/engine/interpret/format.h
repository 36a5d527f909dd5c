// printf's format language, over arguments that are fetched on demand.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/text.h"

typedef struct {
  void *context;
  // The next argument, of 4 or 8 bytes. Both return false if it cannot be read.
  bool (*next)(void *context, uint32_t bytes, uint64_t *bits);
  bool (*string)(void *context, uint64_t address, size_t limit, Text *out);
  // Hears of each conversion that a card prints wrongly. May be NULL.
  void (*unknown_to_cards)(void *context, const char *conversion);
} FormatArguments;

// Appends to `out`, and returns the number of arguments taken, or -1 if one could not be read.
// What is no conversion is copied as it stands, and %n writes nothing.
int format_print(Text *out, const char *format, const FormatArguments *arguments);
