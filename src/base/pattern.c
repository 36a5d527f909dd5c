#include "base/pattern.h"

#include <assert.h>
#include <fnmatch.h>
#include <string.h>

bool pattern_matches(const char *patterns, const char *word) {
  char pattern[64];
  for (size_t length; *patterns; patterns += length + (patterns[length] == ' ')) {
    length = strcspn(patterns, " ");
    assert(length < sizeof pattern);
    *(char *)mempcpy(pattern, patterns, length) = '\0';
    if (fnmatch(pattern, word, 0) == 0) return true;
  }
  return false;
}
