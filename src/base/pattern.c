#include "base/pattern.h"

#include <assert.h>
#include <fnmatch.h>
#include <string.h>

static bool matches(const char *patterns, const char *word, int flags) {
  char pattern[64];
  for (size_t length; *patterns; patterns += length + (patterns[length] == ' ')) {
    length = strcspn(patterns, " ");
    assert(length < sizeof pattern);
    *(char *)mempcpy(pattern, patterns, length) = '\0';
    if (fnmatch(pattern, word, flags) == 0) return true;
  }
  return false;
}

bool pattern_matches(const char *patterns, const char *word) { return matches(patterns, word, 0); }

bool pattern_matches_any_case(const char *patterns, const char *word) {
  return matches(patterns, word, FNM_CASEFOLD);
}
