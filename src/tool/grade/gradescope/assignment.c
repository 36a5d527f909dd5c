#include "tool/grade/gradescope/assignment.h"

#include <stdlib.h>

enum { FORMAT = 1 };

const char *assignment_text(Arena *arena, const Assignment *assignment) {
  json_t *labs = json_array();
  for (size_t i = 0; i < assignment->labs.count; i++)
    json_array_append_new(labs, json_text(assignment->labs.items[i]));
  json_t *document = json_pack(
      "{si so so sf sf sI ss}", "format", FORMAT, "labs", labs, "seed",
      assignment->draws_seed ? json_null() : json_integer((json_int_t)assignment->seed),
      "timeout_seconds", assignment->timeout_seconds, "total_seconds", assignment->total_seconds,
      "memory_mb", (json_int_t)assignment->memory_mb, "visibility", assignment->visibility);
  char *json = json_dumps(document, JSON_INDENT(1));
  const char *text = arena_format(arena, "%s\n", json);
  free(json);
  json_decref(document);
  return text;
}

bool assignment_read(Arena *arena, const char *path, Assignment *assignment, Diag *diag) {
  json_error_t error;
  json_t *document = json_load_file(path, 0, &error), *labs = NULL, *lab = NULL, *seed = NULL;
  json_int_t format = 0, memory_mb = 0;
  const char *visibility = NULL;
  *assignment = (Assignment){0};
  bool is_whole =
      document &&
      json_unpack_ex(document, &error, 0, "{sI so so sF sF sI ss}", "format", &format, "labs",
                     &labs, "seed", &seed, "timeout_seconds", &assignment->timeout_seconds,
                     "total_seconds", &assignment->total_seconds, "memory_mb", &memory_mb,
                     "visibility", &visibility) == 0;
  size_t index = 0;
  json_array_foreach(labs, index, lab) {
    if (json_is_string(lab))
      strings_add(arena, &assignment->labs, arena_format(arena, "%s", json_string_value(lab)));
  }
  assignment->draws_seed = !json_is_integer(seed);
  assignment->seed = (uint64_t)json_integer_value(seed);
  assignment->memory_mb = (uint64_t)memory_mb;
  if (is_whole) assignment->visibility = arena_format(arena, "%s", visibility);
  json_decref(document);
  if (!is_whole) return diag_error(diag, "%s: %s", path, error.text);
  return format == FORMAT || diag_error(diag, "%s is not of format %d", path, FORMAT);
}
