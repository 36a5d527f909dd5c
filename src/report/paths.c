#include "report/paths.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "report/utf8.h"

enum { LARGEST_SOURCE_BYTES = 64 << 20 };

typedef struct {
  Arena arena;
  const char *folder; // the working folder, ending in a slash
  json_t *given;      // a source's real path to its name as given
  json_t *shown;      // every name seen so far to its replacement
} Shortener;

const char *paths_on_disk(Arena *arena, const char *name) {
  if (file_exists(name)) return name;
  const char *end = name + strlen(name);
  char *latin1 = arena_alloc(arena, strlen(name) + 1), *out = latin1;
  for (const char *next = name; next < end;) {
    uint32_t character = utf8_next(&next, end);
    if (character > 0xff) return name;
    *out++ = (char)character;
  }
  return latin1;
}

static json_t *shorten(Shortener *s, const char *name) {
  const char *real = path_resolve(&s->arena, paths_on_disk(&s->arena, name));
  if (!real) real = name;
  json_t *given = json_object_get(s->given, real);
  if (given) return json_incref(given);
  size_t length = strlen(s->folder);
  return json_text(length > 1 && strncmp(real, s->folder, length) == 0 ? real + length : real);
}

static void visit(Shortener *s, json_t *tree) {
  const char *name = json_string_at(tree, "file"), *key = NULL;
  if (name) {
    if (!json_object_get(s->shown, name)) json_object_set_new(s->shown, name, shorten(s, name));
    json_object_set(tree, "file", json_object_get(s->shown, name));
  }
  size_t index = 0;
  json_t *child = NULL;
  json_object_foreach(tree, key, child) visit(s, child);
  json_array_foreach(tree, index, child) visit(s, child);
}

void paths_shorten(json_t *tree, const char *const *sources, size_t source_count) {
  Shortener s = {.given = json_object(), .shown = json_object()};
  const char *folder = path_resolve(&s.arena, ".");
  s.folder = folder && folder[1] ? arena_format(&s.arena, "%s/", folder) : "/";
  for (size_t i = 0; i < source_count; i++) {
    const char *real = path_resolve(&s.arena, sources[i]);
    if (real) json_object_set_new_nocheck(s.given, real, json_text(sources[i]));
  }
  visit(&s, tree);
  json_decref(s.given);
  json_decref(s.shown);
  arena_free(&s.arena);
}

static void conceal(Arena *arena, json_t *tree, const Enclosure *enclosure, json_t *decided) {
  const char *name = json_string_at(tree, "file"), *key = NULL;
  if (name && !json_object_get(decided, name)) {
    bool is_shown = enclosure->shows(enclosure->sandbox, paths_on_disk(arena, name));
    json_object_set_new(decided, name,
                        json_text(is_shown ? name : arena_format(arena, "<%s>", path_name(name))));
  }
  if (name) json_object_set(tree, "file", json_object_get(decided, name));
  size_t index = 0;
  json_t *child = NULL;
  json_object_foreach(tree, key, child) conceal(arena, child, enclosure, decided);
  json_array_foreach(tree, index, child) conceal(arena, child, enclosure, decided);
}

void paths_conceal(json_t *tree, const Enclosure *enclosure) {
  if (!enclosure) return;
  Arena arena = {0};
  json_t *decided = json_object();
  conceal(&arena, tree, enclosure, decided);
  json_decref(decided);
  arena_free(&arena);
}

char *paths_read_source(Arena *arena, const char *name) {
  const char *path = paths_on_disk(arena, name);
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > LARGEST_SOURCE_BYTES)
    return NULL;
  size_t size = 0;
  char *text = file_read(arena, path, &size, NULL);
  for (size_t i = 0; text && i < size; i++) { // as clang reads them
    if (!text[i]) text[i] = ' ';
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
  }
  return text;
}

size_t paths_pass_line(const char **next) {
  size_t length = strcspn(*next, "\r\n");
  *next += length;
  *next += **next == '\r';
  *next += **next == '\n';
  return length;
}

const char *paths_read_line(Arena *arena, const char *name, json_int_t number) {
  const char *next = paths_read_source(arena, name);
  for (json_int_t line = 1; next && *next; line++) {
    const char *start = next;
    size_t length = paths_pass_line(&next);
    if (line == number) return arena_string(arena, start, length);
  }
  return NULL;
}
