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

// A file inside `folder` gets its real path, and any other a name that opens nothing.
static const char *confine(Arena *arena, const char *file, const char *folder) {
  const char *real = path_resolve(arena, paths_on_disk(arena, file)), *name = path_name(file);
  if (real && folder && path_is_inside(real, folder)) return real;
  return *name == '<' ? name : arena_format(arena, "<%s>", name);
}

// Errors first.
static Findings confined_findings(Arena *arena, Findings findings, const char *folder) {
  LIST_UNSHARE(arena, &findings);
  LIST_RANK(&findings, finding_errors_first, KEPT_FINDINGS);
  VEC_FOR_EACH (finding, &findings)
    for (size_t i = 0; i < finding->location_count; i++)
      finding->locations[i].source.file = confine(arena, finding->locations[i].source.file, folder);
  return findings;
}

// A stored result outlasts the files that it names. `stored` is the JSON of `findings`.
static void add_excerpts(Arena *arena, json_t *stored, const Findings *findings) {
  for (size_t i = 0; i < findings->count; i++) {
    const json_t *locations = json_object_get(json_array_get(stored, i), "locations");
    for (size_t k = 0; k < findings->items[i].location_count; k++) {
      SourceLoc where = findings->items[i].locations[k].source;
      if (*where.file == '/')
        json_object_set_new(json_array_get(locations, k), "excerpt",
                            excerpt(arena, where.file, where.line, where.column));
    }
  }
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
  shown.findings = confined_findings(&arena, verdict->findings, folder);
  shown.compiler = cut(&arena, verdict->compiler, KEPT_TEXT_BYTES);
  shown.printed = cut(&arena, verdict->printed, KEPT_TEXT_BYTES);
  Text text = {0};
  verdict_render(&text, (Style){.columns = COLUMNS}, &shown);
  json_t *result = verdict_json(&shown);
  add_excerpts(&arena, json_object_get(result, "findings"), &shown.findings);
  json_object_update_new(result, json_pack("{sb so so}", "graded", verdict_was_reached(verdict),
                                           "printed", json_text(shown.printed), "text",
                                           json_text(text_string(&text))));
  if (!verdict_was_reached(verdict)) json_object_set_new(result, "points", json_null());
  // The cache keeps a lab's given files in labs/HASH/.
  const Prefix prefixes[] = {{folder, 0},
                             {cache_usual_folder(&arena), 2},
                             {install_path(&arena, "share/warplab/include"), 0}};
  if (verdict_was_reached(verdict)) strip_all(result, prefixes, COUNT_OF(prefixes));
  text_free(&text);
  arena_free(&arena);
  return result;
}
