#include "tool/course/pack_ini.h"

#include <string.h>

#include "tool/course/pack_text.h"

enum { LONGEST_LINE = 199 };

#define SPACES " \t\r\f\v"

typedef struct {
  Arena *arena;
  IniEntry place; // the file, line, section and key that are being read
  IniEntry **last;
} IniReader;

// The first of `marks`, or else the comment or the end of the line.
static const char *find_mark(const char *text, const char *marks) {
  const char *next = text;
  while (!strchr(marks, *next) && !(*next == ';' && next > text && strchr(SPACES, next[-1])))
    next++;
  return next;
}

static void add(IniReader *reader, const char *value) {
  IniEntry *entry = *reader->last = arena_copy(reader->arena, &reader->place, sizeof *entry);
  entry->value = value;
  reader->last = &entry->next;
}

// section = "[" name "]"
static bool read_section(IniReader *reader, const char *text) {
  const char *end = find_mark(text, "]");
  if (*end != ']') return false;
  reader->place.section = pack_trim(reader->arena, text + 1, end);
  reader->place.key = NULL;
  add(reader, NULL);
  return true;
}

// setting = key ("=" | ":") value
static bool read_setting(IniReader *reader, const char *text) {
  const char *mark = find_mark(text, "=:");
  if (*mark != '=' && *mark != ':') return false;
  reader->place.key = pack_trim(reader->arena, text, mark);
  add(reader, pack_trim(reader->arena, mark + 1, find_mark(mark + 1, "")));
  return true;
}

static bool starts_with_key(const char *text) {
  const char *after = text + strspn(text, "abcdefghijklmnopqrstuvwxyz_");
  after += strspn(after, SPACES);
  return after > text && after[0] == '=' && after[1] != '>';
}

// line = section | setting | indent value. The last is one more value of the key above it.
static bool read_line(IniReader *reader, const char *line, Diag *diag) {
  const char *text = line + strspn(line, SPACES);
  if (!*text || *text == ';' || *text == '#') return true;
  const char *key = reader->place.key;
  bool is_more = text > line && key && *key && *text != '[' && !starts_with_key(text);
  if (strlen(is_more ? line : text) > LONGEST_LINE)
    return pack_ini_error(&reader->place, diag, "a line holds at most %d characters", LONGEST_LINE);
  if (is_more) add(reader, pack_trim(reader->arena, text, text + strlen(text)));
  return is_more || (*text == '[' ? read_section(reader, text) : read_setting(reader, text)) ||
         pack_ini_error(&reader->place, diag, "expected `key = value` or `[section]`");
}

bool pack_ini_read(Arena *arena, const char *path, const IniEntry **first, Diag *diag) {
  IniEntry *entries = NULL;
  IniReader reader = {.arena = arena, .place = {.path = path, .section = ""}, .last = &entries};
  const char *text = pack_read_text(arena, path, diag);
  bool is_sound = text != NULL;
  for (char *rest = text ? arena_format(arena, "%s", text) : NULL; rest;) {
    Diag later;
    reader.place.line++;
    is_sound &= read_line(&reader, strsep(&rest, "\n"), is_sound ? diag : &later);
  }
  *first = entries;
  return is_sound;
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
