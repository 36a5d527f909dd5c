#include "channel/paths.h"

#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/utf8.h"

enum { LARGEST_SOURCE_BYTES = 64 << 20 };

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

void paths_visit(json_t *tree, void (*visit)(json_t *place, const char *file, void *context),
                 void *context) {
  const char *file = json_string_at(tree, "file"), *key = NULL;
  if (file) visit(tree, file, context);
  size_t index = 0;
  json_t *child = NULL;
  json_object_foreach(tree, key, child) paths_visit(child, visit, context);
  json_array_foreach(tree, index, child) paths_visit(child, visit, context);
}

typedef struct {
  Arena arena;
  const Enclosure *enclosure;
  const char *folder; // the working folder, ending in a slash
  json_t *given;      // a source's real path to its name as given
  json_t *shown;      // every name seen so far to its replacement
} Shortener;

static json_t *shorten(Shortener *s, const char *name) {
  const char *path = paths_on_disk(&s->arena, name);
  if (s->enclosure && !s->enclosure->shows(s->enclosure->sandbox, path))
    return json_text(arena_format(&s->arena, "<%s>", path_name(name)));
  const char *real = path_resolve(&s->arena, path);
  if (!real) real = name;
  json_t *given = json_object_get(s->given, real);
  if (given) return json_incref(given);
  size_t length = strlen(s->folder);
  return json_text(length > 1 && strncmp(real, s->folder, length) == 0 ? real + length : real);
}

static void rename_place(json_t *place, const char *name, void *shortener) {
  Shortener *s = shortener;
  if (!json_object_get(s->shown, name)) json_object_set_new(s->shown, name, shorten(s, name));
  json_object_set(place, "file", json_object_get(s->shown, name));
}

void paths_shorten(json_t *tree, const char *const *sources, size_t source_count,
                   const Enclosure *enclosure) {
  Shortener s = {.enclosure = enclosure, .given = json_object(), .shown = json_object()};
  const char *folder = path_resolve(&s.arena, ".");
  s.folder = folder && folder[1] ? arena_format(&s.arena, "%s/", folder) : "/";
  for (size_t i = 0; i < source_count; i++) {
    const char *real = path_resolve(&s.arena, sources[i]);
    if (real) json_object_set_new_nocheck(s.given, real, json_text(sources[i]));
  }
  paths_visit(tree, rename_place, &s);
  json_decref(s.given);
  json_decref(s.shown);
  arena_free(&s.arena);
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

// The file is not kept in `arena`, which may be asked for hundreds of lines.
const char *paths_read_line(Arena *arena, const char *name, json_int_t number) {
  Arena scratch = {0};
  const char *next = paths_read_source(&scratch, name), *found = NULL;
  for (json_int_t line = 1; next && *next && !found; line++) {
    const char *start = next;
    size_t length = paths_pass_line(&next);
    if (line == number) found = arena_string(arena, start, length);
  }
  arena_free(&scratch);
  return found;
}
