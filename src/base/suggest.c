#include "base/suggest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST_NAME = 63 };

static bool alike(char a, char b) { return tolower((unsigned char)a) == tolower((unsigned char)b); }

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

// Insertions, deletions, replacements and swaps of neighbours each cost one.
static size_t slips_between(const char *a, const char *b) {
  size_t rows = strnlen(a, LONGEST_NAME), columns = strnlen(b, LONGEST_NAME);
  size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
  for (size_t i = 0; i <= rows; i++) {
    for (size_t j = 0; j <= columns; j++) {
      size_t best = i + j;
      if (i && j)
        best = least(least(cost[i - 1][j], cost[i][j - 1]) + 1,
                     cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
      if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
        best = least(best, cost[i - 2][j - 2] + 1);
      cost[i][j] = best;
    }
  }
  return cost[rows][columns];
}

const char *suggest_name(const char *typed, const char *const *names) {
  size_t length = strlen(typed), allowed = length - strspn(typed, "-") < 5 ? 1 : 2;
  size_t fewest = allowed + 1;
  const char *closest = NULL;
  for (; names && *names; names++) {
    bool is_near = strlen(*names) <= length + allowed && length <= strlen(*names) + allowed;
    size_t slips = is_near ? slips_between(typed, *names) : fewest;
    if (length >= 3 && !strncmp(typed, *names, length)) slips = least(slips, allowed);
    if (slips >= fewest) continue;
    fewest = slips;
    closest = *names;
  }
  return closest;
}
