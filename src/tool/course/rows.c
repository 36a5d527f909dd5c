#include "tool/course/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *next_field(Arena *arena, const char **text) {
  size_t length = strcspn(*text, "\t\n");
  const char *field = arena_string(arena, *text, length);
  *text += length + ((*text)[length] == '\t');
  return field;
}

bool row_next(Arena *arena, const char **text, Row *row) {
  if (!*text || !**text) return false;
  row->keyword = next_field(arena, text);
  for (size_t i = 0; i < ROW_FIELDS; i++) row->fields[i] = next_field(arena, text);
  *text += strcspn(*text, "\n");
  *text += **text == '\n';
  return true;
}

bool row_is(const Row *row, const char *keyword) { return !strcmp(row->keyword, keyword); }

double row_number(const Row *row, size_t field) {
  double number = strtod(row->fields[field], NULL);
  return isfinite(number) ? number : 0;
}

const char *harness_gave_up(Arena *arena, const char *printed) {
  const char *cause = strstr(printed, "The lab cannot run: ");
  return cause ? arena_string(arena, cause, strcspn(cause, "\n")) : NULL;
}
