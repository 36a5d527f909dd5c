#include "tool/grade/feedback.h"

#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/utf8.h"
#include "channel/paths.h"
#include "channel/span.h"
#include "tool/toolchain/cache.h"
#include "tool/toolchain/install.h"

enum {
  KEPT_FINDINGS = 20,
  KEPT_TEXT_BYTES = 16 << 10,
  KEPT_LINE_BYTES = 400,
  CONTEXT_LINES = 2,
};

static const char *cut(Arena *arena, const char *text, size_t most_bytes) {
  if (!text || strlen(text) <= most_bytes) return text;
  return arena_format(arena, "%.*s ...", (int)utf8_start(text, most_bytes), text);
}

// The location's line is in three parts, with the expression at its column in the middle.
static json_t *split_line(const char *text, json_int_t column) {
  Span span = span_at(text, column > 0 ? (size_t)column : 0);
  return json_pack("[ooo]", json_text_bytes(text, span.start),
                   json_text_bytes(text + span.start, span.end - span.start),
                   json_text(text + span.end));
}

static json_t *excerpt(Arena *arena, const char *path, json_int_t line, json_int_t column) {
  json_t *lines = json_array();
  const char *next = paths_read_source(arena, path);
  for (json_int_t number = 1; next && *next && number - CONTEXT_LINES <= line; number++) {
    const char *start = next;
    size_t length = paths_pass_line(&next);
    if (number + CONTEXT_LINES < line) continue;
    const char *text = cut(arena, arena_string(arena, start, length), KEPT_LINE_BYTES);
    json_array_append_new(lines, json_pack("{sI so}", "line", number, "text",
                                           number == line ? split_line(text, column)
                                                          : json_pack("[o]", json_text(text))));
  }
  return lines;
}

static void confine(json_t *location, const char *folder) {
  Arena arena = {0};
  const char *file = json_string_at(location, "file");
  const char *real = file ? path_resolve(&arena, paths_on_disk(&arena, file)) : NULL;
  if (real && folder && path_is_inside(real, folder)) {
    json_object_set_new(location, "file", json_text(real));
    json_object_set_new(location, "excerpt",
                        excerpt(&arena, real, json_integer_at(location, "line"),
                                json_integer_at(location, "column")));
  } else if (file) {
    const char *name = path_name(file);
    json_object_set_new(location, "file",
                        json_text(*name == '<' ? name : arena_format(&arena, "<%s>", name)));
    json_object_del(location, "excerpt");
  }
  arena_free(&arena);
}

// Errors first.
static json_t *confined_findings(const json_t *findings, const char *folder) {
  json_t *kept = json_array(), *finding = NULL, *location = NULL;
  size_t index = 0, place = 0;
  for (int errors = 1; errors >= 0; errors--) {
    json_array_foreach(findings, index, finding) {
      if (json_string_is(finding, "severity", "error") != errors) continue;
      if (json_array_size(kept) == KEPT_FINDINGS) break;
      json_array_foreach(json_object_get(finding, "locations"), place, location)
          confine(location, folder);
      json_array_append(kept, finding);
    }
  }
  return kept;
}

// Leaves of each path under `folder` only what lies `depth` folders further down.
static const char *strip(Arena *arena, const char *text, const char *folder, int depth) {
  const char *prefix = arena_format(arena, "%s/", folder);
  Text out = {0};
  for (const char *at; (at = strstr(text, prefix));) {
    text_append(&out, text, (size_t)(at - text));
    text = at + strlen(prefix);
    for (int i = 0; i < depth && text[strcspn(text, "/ \n")] == '/'; i++)
      text = strchr(text, '/') + 1;
  }
  text_format(&out, "%s", text);
  return text_move(arena, &out);
}

typedef struct {
  const char *folder;
  int depth;
} Prefix;

static void strip_all(json_t *tree, const Prefix *prefixes, size_t count) {
  if (json_is_string(tree)) {
    Arena arena = {0};
    const char *text = json_string_value(tree);
    for (size_t i = 0; i < count; i++)
      if (prefixes[i].folder) text = strip(&arena, text, prefixes[i].folder, prefixes[i].depth);
    json_string_set(tree, text);
    arena_free(&arena);
  }
  size_t index = 0;
  const char *key = NULL;
  json_t *child = NULL;
  json_object_foreach(tree, key, child) strip_all(child, prefixes, count);
  json_array_foreach(tree, index, child) strip_all(child, prefixes, count);
}

json_t *feedback_json(Verdict *verdict, const char *folder) {
  enum { COLUMNS = 100 };
  Arena arena = {0};
  Verdict shown = *verdict;
  shown.findings = confined_findings(verdict->findings, folder);
  shown.compiler = cut(&arena, verdict->compiler, KEPT_TEXT_BYTES);
  shown.printed = cut(&arena, verdict->printed, KEPT_TEXT_BYTES);
  Text text = {0};
  verdict_render(&text, (Style){.columns = COLUMNS}, &shown);
  json_t *result = verdict_json(&shown);
  json_object_update_new(result, json_pack("{sb so so}", "graded", verdict_was_reached(verdict),
                                           "printed", json_text(shown.printed), "text",
                                           json_text(text_string(&text))));
  if (!verdict_was_reached(verdict)) json_object_set_new(result, "points", json_null());
  // The cache keeps a lab's given files in labs/HASH/.
  const Prefix prefixes[] = {{folder, 0},
                             {cache_usual_folder(&arena), 2},
                             {install_path(&arena, "share/warplab/include"), 0}};
  if (verdict_was_reached(verdict)) strip_all(result, prefixes, COUNT_OF(prefixes));
  verdict_free(&shown);
  text_free(&text);
  arena_free(&arena);
  return result;
}
