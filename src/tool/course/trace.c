#include "tool/course/trace.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"

// Each list is in the order of the harness's own enum or struct.
static const char *const KINDS[] = {"call", "copy", "launch"};
static const char *const DIRECTIONS[] = {"", "host to host", "host to device", "device to host",
                                         "device to device"};
static const char *const COUNTS[][2] = {{"global_load_requests"},
                                        {"global_load_sectors"},
                                        {"global_store_requests"},
                                        {"global_store_sectors"},
                                        {"shared_load_wavefronts"},
                                        {"shared_store_wavefronts"},
                                        {"shared_load_conflicts", "shared_store_conflicts"},
                                        {"global_atomics"},
                                        {"shared_atomics"},
                                        {"barriers"},
                                        {"shuffles"},
                                        {"global_load_bytes"},
                                        {"global_store_bytes"}};

static size_t index_of(const char *const *names, size_t count, const char *name) {
  for (size_t i = 0; name && i < count; i++)
    if (!strcmp(names[i], name)) return i;
  return 0;
}

static void add_shape(Text *rows, const json_t *shape) {
  for (size_t i = 0; i < 3; i++)
    text_format(rows, " %lld", json_integer_value(json_array_get(shape, i)));
}

static void add_place(Text *rows, const json_t *place) {
  text_format(rows, " %lld %lld", json_integer_at(place, "address"),
              json_integer_at(place, "pitch"));
}

static void add_event(Arena *arena, Text *rows, const json_t *event, Dialect dialect) {
  const char *mark = json_string_at(event, "mark"), *name = json_string_at(event, "name");
  if (!mark || !name) return;
  text_format(rows, "%s %zu %lld %lld %zu %d", mark,
              index_of(KINDS, COUNT_OF(KINDS), json_string_at(event, "kind")),
              json_integer_at(event, "stream"), json_integer_at(event, "bytes"),
              index_of(DIRECTIONS, COUNT_OF(DIRECTIONS), json_string_at(event, "direction")),
              json_is_true(json_object_get(event, "pinned")));
  text_format(rows, " %lld", json_integer_at(event, "event"));
  add_place(rows, json_object_get(event, "from"));
  add_place(rows, json_object_get(event, "to"));
  add_shape(rows, json_object_get(event, "grid"));
  add_shape(rows, json_object_get(event, "block"));
  const json_t *counters = json_object_get(event, "counters");
  for (size_t i = 0; i < COUNT_OF(COUNTS); i++)
    text_format(rows, " %.0f",
                json_number_at(counters, COUNTS[i][0]) +
                    (COUNTS[i][1] ? json_number_at(counters, COUNTS[i][1]) : 0));
  // The names that check.cpp asks for were translated with the rest of it.
  text_format(rows, " %s\n", translate_text(arena, NULL, dialect, name));
}

bool trace_write(const Report *report, Dialect dialect, const char *path, Diag *diag) {
  Arena arena = {0};
  Text rows = {0};
  size_t index = 0;
  const json_t *event = NULL;
  json_array_foreach(report_records(report, "trace"), index, event)
      add_event(&arena, &rows, event, dialect);
  bool written = file_write(path, text_string(&rows), rows.length, diag);
  text_free(&rows);
  arena_free(&arena);
  return written;
}
