#include "course/pack_ini.h"

#include <ini.h>
#include <string.h>

#include "course/pack_text.h"

typedef struct {
  Arena *arena;
  const char *rest;
  IniEntry place; // the file, line and section that are being read
  IniEntry *first, **last;
  int longest; // how much a line may hold, if the present one was found to hold more
} Reader;

static void add(Reader *reader, const char *key, const char *value) {
  IniEntry *entry = *reader->last = arena_copy(reader->arena, &reader->place, sizeof *entry);
  entry->key = key ? arena_format(reader->arena, "%s", key) : NULL;
  entry->value = value ? arena_format(reader->arena, "%s", value) : NULL;
  reader->last = &entry->next;
}

// inih takes any indented line as more of the value above it, which a key or a section is not.
static const char *without_stray_indent(const char *line) {
  const char *start = line + strspn(line, " \t");
  const char *after = start + strspn(start, "abcdefghijklmnopqrstuvwxyz_");
  after += strspn(after, " \t");
  return *start == '[' || (after > start && after[0] == '=' && after[1] != '>') ? start : line;
}

// inih tells of no section without keys, and cuts the names of long ones short.
static void note_section(Reader *reader, const char *line) {
  const char *end = strchr(line, ']');
  if (*line != '[' || !end) return;
  const char *start = line + 1 + strspn(line + 1, " \t");
  while (end > start && strchr(" \t", end[-1])) end--;
  reader->place.section = arena_string(reader->arena, start, (size_t)(end - start));
  add(reader, NULL, NULL);
}

static char *next_line(char *line, int room, void *context) {
  Reader *reader = context;
  if (!*reader->rest) return NULL;
  const char *start = without_stray_indent(reader->rest);
  size_t length = strcspn(start, "\n");
  reader->rest = start + length + (start[length] != '\0');
  reader->place.line++;
  if (strchr(";#", start[strspn(start, " \t")])) length = 0;
  if (length >= (size_t)room) {
    reader->longest = room - 1;
    return NULL;
  }
  memcpy(line, start, length);
  line[length] = '\0';
  note_section(reader, line);
  return line;
}

static int on_key(void *context, const char *section, const char *key, const char *value) {
  (void)section;
  add(context, key, value);
  return 1;
}

bool pack_ini_read(Arena *arena, const char *path, const IniEntry **first, Diag *diag) {
  Reader reader = {.arena = arena, .place = {.path = path, .section = ""}};
  reader.last = &reader.first;
  reader.rest = pack_read_text(arena, path, diag);
  int bad_line = reader.rest ? ini_parse_stream(next_line, &reader, on_key, &reader) : 0;
  *first = reader.first;
  if (bad_line)
    return diag_error(diag, "%s:%d: expected `key = value` or `[section]`", path, bad_line);
  if (reader.longest)
    return pack_ini_error(&reader.place, diag, "a line holds at most %d characters",
                          reader.longest);
  return reader.rest != NULL;
}

bool pack_ini_error(const IniEntry *entry, Diag *diag, const char *format, ...) {
  Arena arena = {0};
  va_list arguments;
  va_start(arguments, format);
  diag_error(diag, "%s:%d: %s", entry->path, entry->line, arena_vformat(&arena, format, arguments));
  va_end(arguments);
  arena_free(&arena);
  return false;
}
