#include "tool/course/compare.h"

#include <ctype.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789", SPACES[] = " \t";

// number = sign? (digits ("." digits)? | "." digits) (("e" | "E") sign? digits)?
static size_t number_length(const char *text) {
  const char *at = text + (*text == '-' || *text == '+'), *start = at;
  at += strspn(at, DIGITS);
  if (*at == '.' && isdigit((unsigned char)at[1])) at += 1 + strspn(at + 1, DIGITS);
  if (at == start) return 0;
  if (*at == 'e' || *at == 'E') {
    const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
    if (isdigit((unsigned char)*exponent)) at = exponent + strspn(exponent, DIGITS);
  }
  return (size_t)(at - text);
}

typedef struct {
  long double value; // holds any 64-bit integer
  bool is_whole;     // as it is written
} Number;

static Number read_number(const char *text, size_t length) {
  char *copy = strndup(text, length);
  Number number = {copy ? strtold(copy, NULL) : NAN, strcspn(text, ".eE") >= length};
  free(copy);
  return number;
}

// A count or an index is right or wrong, however large it is.
static bool numbers_match(const LabCase *rules, Number got, Number wanted) {
  if (got.is_whole && wanted.is_whole) return got.value == wanted.value;
  long double size = fabsl(wanted.value);
  long double allowed = fmaxl(rules->tolerance * fmaxl(1, size), rules->relative_tolerance * size);
  // A difference of just the tolerance passes, although neither is exact in binary.
  return fabsl(got.value - wanted.value) <= allowed * (1 + 1e-9L);
}

static bool lines_match(const LabCase *rules, const char *got, const char *wanted) {
  for (bool in_word = false; *got || *wanted;) {
    size_t got_space = strspn(got, SPACES), wanted_space = strspn(wanted, SPACES);
    bool follows_word = in_word;
    got += got_space;
    wanted += wanted_space;
    if (!*got && !*wanted) break;
    if (follows_word && !got_space != !wanted_space && isalnum((unsigned char)*wanted))
      return false;
    // The 2 of `float2` is no number.
    bool may_be_number = !follows_word || got_space || !isdigit((unsigned char)*wanted);
    size_t got_length = number_length(got), wanted_length = number_length(wanted);
    if (may_be_number && got_length && wanted_length) {
      if (!numbers_match(rules, read_number(got, got_length), read_number(wanted, wanted_length)))
        return false;
      got += got_length;
      wanted += wanted_length;
      in_word = true;
    } else {
      if (*got != *wanted) return false;
      in_word = isalnum((unsigned char)*got) || *got == '_';
      got++;
      wanted++;
    }
  }
  return true;
}

typedef struct {
  char *rest;
  size_t number;
} LineReader;

// The next line that counts, or NULL.
static const char *next_line(LineReader *lines, const regex_t *ignored, size_t count) {
  while (lines->rest) {
    const char *line = strsep(&lines->rest, "\n");
    lines->number++;
    bool counts = line[strspn(line, SPACES)] != '\0';
    for (size_t i = 0; counts && i < count; i++)
      counts = regexec(&ignored[i], line, 0, NULL, 0) != 0;
    if (counts) return line;
  }
  return NULL;
}

bool compare_outputs(Arena *arena, const LabCase *rules, const char *got, const char *wanted,
                     Difference *difference) {
  regex_t *ignored = ARENA_NEW(arena, regex_t, rules->ignored.count + 1);
  size_t count = 0;
  for (size_t i = 0; i < rules->ignored.count; i++)
    count += regcomp(&ignored[count], rules->ignored.items[i], LAB_PATTERN_FLAGS) == 0;
  LineReader mine = {pack_straighten(arena, got), 0}, theirs = {pack_straighten(arena, wanted), 0};
  do {
    got = next_line(&mine, ignored, count);
    wanted = next_line(&theirs, ignored, count);
  } while (got && wanted && lines_match(rules, got, wanted));
  while (count) regfree(&ignored[--count]);
  *difference = (Difference){got ? mine.number : 0, got, wanted};
  return !got && !wanted;
}
