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

Shortener shortener_make(Arena *arena, const char *const *sources, const Enclosure *enclosure) {
  const char *folder = path_resolve(arena, ".");
  Shortener s = {arena, enclosure,
                 .folder = folder && folder[1] ? arena_format(arena, "%s/", folder) : "/"};
  for (; sources && *sources; sources++) {
    const char *real = path_resolve(arena, *sources);
    if (real) map_put_name(&s.given, real, arena_string(arena, *sources, strlen(*sources)));
  }
  return s;
}

void shortener_free(Shortener *shortener) {
  map_free(&shortener->given);
  map_free(&shortener->shown);
}

static const char *shorten(Shortener *s, const char *name) {
  const char *path = paths_on_disk(s->arena, name);
  if (s->enclosure && !s->enclosure->shows(s->enclosure->sandbox, path))
    return arena_format(s->arena, "<%s>", path_name(name));
  const char *real = path_resolve(s->arena, path);
  if (!real) real = name;
  const char *given = map_get_name(&s->given, real);
  if (given) return given;
  size_t length = strlen(s->folder);
  return length > 1 && strncmp(real, s->folder, length) == 0 ? real + length : real;
}

void paths_shorten(Shortener *shortener, SourceLoc *where) {
  if (!where->file) return;
  void **shown = map_slot(&shortener->shown, where->file, strlen(where->file));
  if (!*shown) *shown = (void *)shorten(shortener, where->file);
  where->file = *shown;
}

void paths_shorten_finding(Shortener *shortener, Finding *finding) {
  for (size_t i = 0; i < finding->location_count; i++)
    paths_shorten(shortener, &finding->locations[i].source);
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
const char *paths_read_line(Arena *arena, const char *name, uint32_t number) {
  Arena scratch = {0};
  const char *next = paths_read_source(&scratch, name), *found = NULL;
  for (uint32_t line = 1; next && *next && !found; line++) {
    const char *start = next;
    size_t length = paths_pass_line(&next);
    if (line == number) found = arena_string(arena, start, length);
  }
  arena_free(&scratch);
  return found;
}
