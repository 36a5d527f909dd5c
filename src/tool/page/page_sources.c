#include "tool/page/page_sources.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/utf8.h"
#include "base/vec.h"
#include "channel/paths.h"
#include "channel/span.h"
#include "tool/page/html.h"

enum { LONGEST_LINE_BYTES = 1000, CONTEXT_LINES = 6, FILE_OVERHEAD_BYTES = 48 };

typedef struct {
  const char *text;
  size_t length;
} SourceLine;

typedef struct {
  json_t *places; // the objects of the data that name a line of it
  json_t *shown;  // the page's "lines": their text by number
  VEC(SourceLine) lines;
} PageSource;

static json_t *places_in(json_t *files, const char *name) {
  if (!json_object_get(files, name)) json_object_set_new(files, name, json_array());
  return json_object_get(files, name);
}

// Every object that has a "file", at any depth.
static void collect_places(json_t *files, json_t *tree) {
  const char *name = json_string_at(tree, "file"), *key = NULL;
  if (name) json_array_append(places_in(files, name), tree);
  size_t index = 0;
  json_t *child = NULL;
  json_object_foreach(tree, key, child) collect_places(files, child);
  json_array_foreach(tree, index, child) collect_places(files, child);
}

static void read_lines(Arena *arena, const char *name, PageSource *source) {
  for (const char *next = paths_read_source(arena, name); next && *next;) {
    SourceLine line = {.text = next};
    line.length = paths_pass_line(&next);
    VEC_PUSH(&source->lines, line);
  }
}

static json_int_t characters_in(const char *text, size_t length) {
  json_int_t count = 0;
  for (const char *end = text + length; text < end; count++) utf8_next(&text, end);
  return count;
}

static void add_span(SourceLine line, json_t *place) {
  if (!json_object_get(place, "column")) return;
  Arena arena = {0};
  const char *text = arena_string(&arena, line.text, line.length);
  Span span = span_at(text, (size_t)json_integer_at(place, "column"));
  json_object_set_new(
      place, "span",
      json_pack("[II]", characters_in(text, span.start), characters_in(text, span.end)));
  arena_free(&arena);
}

static void add_spans(const PageSource *source, json_t *place) {
  size_t line = (size_t)json_integer_at(place, "line") - 1, index = 0;
  if (line >= source->lines.count) return;
  add_span(source->lines.items[line], place);
  json_t *request = NULL;
  json_array_foreach(json_object_get(place, "requests"), index, request) {
    add_span(source->lines.items[line], request);
  }
}

static bool spend(size_t *budget, const json_t *value, size_t overhead) {
  Text encoded = {0};
  html_json(&encoded, value);
  size_t cost = encoded.length + overhead;
  text_free(&encoded);
  if (cost > *budget) return false;
  *budget -= cost;
  return true;
}

// Shows those of the lines from `first` to `last` that exist, until the budget ends.
static void show_lines(PageSource *source, json_int_t first, json_int_t last, size_t *budget) {
  for (json_int_t n = first < 1 ? 1 : first; n <= last && (size_t)n <= source->lines.count; n++) {
    char key[24];
    size_t overhead = (size_t)snprintf(key, sizeof key, "%lld", n) + strlen("\"\":,");
    if (json_object_get(source->shown, key)) continue;
    SourceLine line = source->lines.items[n - 1];
    json_t *text = json_text_cut(line.text, line.length, LONGEST_LINE_BYTES);
    bool fits = spend(budget, text, overhead);
    if (fits) json_object_set(source->shown, key, text);
    json_decref(text);
    if (!fits) return;
  }
}

static void show_places(PageSource *source, json_int_t context, size_t *budget) {
  const json_t *place = NULL;
  size_t index = 0;
  json_array_foreach(source->places, index, place) {
    json_int_t line = json_integer_at(place, "line");
    if (line > 0 && line <= UINT32_MAX) show_lines(source, line - context, line + context, budget);
  }
}

// A file too large for what is left keeps its excerpts, and leaves the room to smaller ones.
static void show_whole(PageSource *source, size_t *budget) {
  if (!source->lines.count) return;
  size_t bytes = (size_t)(VEC_LAST(&source->lines).text - source->lines.items[0].text);
  bool fits = bytes + 10 * source->lines.count <= *budget;
  show_lines(source, 1, fits ? (json_int_t)source->lines.count : 10LL * CONTEXT_LINES, budget);
}

static bool is_compiled(const char *path) {
  const char *extension = path_extension(path);
  return !strcmp(extension, ".o") || !strcmp(extension, ".a") || !strcmp(extension, ".so");
}

static json_t *list_files(json_t *data, const char *const *named) {
  json_t *files = json_object();
  for (; named && *named; named++) {
    json_t *name = json_text(*named);
    if (!is_compiled(*named)) places_in(files, json_string_value(name));
    json_decref(name);
  }
  collect_places(files, data);
  return files;
}

void page_add_sources(json_t *data, const char *const *named, size_t budget) {
  Arena arena = {0};
  VEC(PageSource) sources = {0};
  json_t *files = list_files(data, named), *listed = json_array(), *places = NULL;
  const char *name = NULL;
  json_object_foreach(files, name, places) {
    json_t *entry = json_pack("{ss s{}}", "name", name, "lines");
    if (spend(&budget, entry, FILE_OVERHEAD_BYTES)) {
      PageSource source = {.places = places, .shown = json_object_get(entry, "lines")};
      read_lines(&arena, name, &source);
      json_object_set_new(entry, "line_count", json_integer((json_int_t)source.lines.count));
      json_array_append(listed, entry);
      VEC_PUSH(&sources, source);
    }
    json_decref(entry);
  }
  VEC_FOR_EACH (source, &sources) show_places(source, 0, &budget);
  VEC_FOR_EACH (source, &sources) show_places(source, CONTEXT_LINES, &budget);
  VEC_FOR_EACH (source, &sources) {
    show_whole(source, &budget);
    for (size_t i = 0; i < json_array_size(source->places); i++)
      add_spans(source, json_array_get(source->places, i));
    VEC_FREE(&source->lines);
  }
  json_object_set_new(data, "sources", listed);
  json_decref(files);
  VEC_FREE(&sources);
  arena_free(&arena);
}
