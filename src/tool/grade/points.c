#include "tool/grade/points.h"

#include <stdlib.h>
#include <string.h>

// As strtod, but the last "." or "," is the decimal mark, and the other may part the thousands.
bool points_parse(const char *text, size_t length, double *value) {
  char plain[40];
  while (length && text[length - 1] == ' ') length--;
  size_t kept = 0, mark = length;
  if (length >= sizeof plain || strspn(text, "0123456789.,Ee+-") < length) return false;
  for (size_t i = 0; i < length; i++)
    if (strchr(".,", text[i])) mark = i;
  for (size_t i = 0; i < length; i++) {
    bool is_mark = strchr(".,", text[i]) != NULL;
    if (is_mark && i != mark && text[i] == text[mark]) return false; // as in a date
    if (!is_mark || i == mark) plain[kept++] = (char)(is_mark ? '.' : text[i]);
  }
  plain[kept] = '\0';
  char *end = NULL;
  *value = strtod(plain, &end);
  return end != plain && !*end && fabs(*value) < 1e9;
}

bool points_parse_share(const char *text, size_t length, double whole, double *value) {
  bool is_percent = length && text[length - 1] == '%';
  if (!points_parse(text, length - is_percent, value)) return false;
  if (is_percent) *value *= whole / 100;
  return *value >= 0;
}

bool points_cells_agree(const char *first, const char *second) {
  double a = 0, b = 0;
  return points_parse(first, strlen(first), &a) && points_parse(second, strlen(second), &b)
             ? points_round(a) == points_round(b)
             : !strcmp(first, second);
}
