#include "tool/course/pack_pattern.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "tool/course/pack.h"

// regcomp copies whatever is repeated, so "x{999}{999}{999}" would take all of the host's memory.
enum { MOST_COPIES = 2000 };

// bracket = "[" "^"? "]"? ("[:" name ":]" | any but "]")* "]", and likewise with "=" or "."
static const char *after_bracket(const char *at) {
  at += *at == '^';
  for (at += *at == ']'; *at && *at != ']'; at++) {
    const char *end = *at == '[' && at[1] && strchr(":=.", at[1]) ? strchr(at + 2, ']') : NULL;
    if (end) at = end;
  }
  return at + (*at != '\0');
}

// interval = "{" number? ("," number?)? "}"
static double copies_in_interval(const char **at) {
  char *end = NULL;
  double copies = (double)strtoul(*at, &end, 10);
  if (*end == ',') copies = fmax(copies + 1, (double)strtoul(end + 1, &end, 10));
  *at = end + (*end == '}');
  return fmax(copies, 1);
}

// The size of what lies before the closing parenthesis, with each repetition written out.
static double expanded_size(const char **at, bool is_group) {
  double total = 0, last = 0;
  while (**at) {
    char sign = *(*at)++;
    if (sign == ')' && is_group) break;
    if (strchr("*?+{", sign)) {
      last = (last + 1) * (sign == '{' ? copies_in_interval(at) : sign == '+' ? 2 : 1);
      continue;
    }
    total += last;
    last = sign == '(' ? expanded_size(at, true) : 1;
    if (sign == '[') *at = after_bracket(*at);
    if (sign == '\\' && **at) ++*at;
  }
  return total + last;
}

const char *pack_pattern_fault(Arena *arena, const char *pattern) {
  const char *at = pattern;
  if (expanded_size(&at, false) > MOST_COPIES) return "repeats too much; use * in place of a count";
  regex_t compiled;
  int error = regcomp(&compiled, pattern, LAB_PATTERN_FLAGS);
  if (error) {
    char cause[100];
    regerror(error, &compiled, cause, sizeof cause);
    return arena_format(arena, "is no regular expression: %s", cause);
  }
  bool matches_all = !regexec(&compiled, "", 0, NULL, 0) && !regexec(&compiled, "\1", 0, NULL, 0);
  regfree(&compiled);
  return matches_all ? "would ignore every line" : NULL;
}
