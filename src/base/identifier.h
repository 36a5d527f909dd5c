// Finds names in a line of C++.
#pragma once
#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static inline bool is_name_part(char c) { return isalnum((unsigned char)c) || c == '_'; }

// Where the name first stands by itself, from 1; or 0.
static inline unsigned identifier_column(const char *line, const char *name) {
  for (const char *at = line; *name && (at = strstr(at, name)); at++)
    if ((at == line || !is_name_part(at[-1])) && !is_name_part(at[strlen(name)]))
      return (unsigned)(at - line) + 1;
  return 0;
}
