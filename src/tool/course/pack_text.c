#include "tool/course/pack_text.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/utf8.h"

enum { NO_BREAK_SPACE = 0xa0, BYTE_ORDER_MARK = 0xfeff, REPLACEMENT = 0xfffd };

const char *pack_path(Arena *arena, const char *folder, const char *name) {
  const char *path = path_join(arena, folder, name);
  if (file_exists(path)) return path;
  const char *parent = path_folder(arena, path);
  for (const char **entry = folder_list(arena, parent, NULL); entry && *entry; entry++)
    if (!strcasecmp(*entry, path_name(path))) return path_join(arena, parent, *entry);
  return path;
}

bool pack_has_extension(const char *name, const char *extension) {
  return !strcasecmp(path_extension(name), extension);
}

bool pack_is_source(const char *name) {
  return pack_has_extension(name, ".cu") || pack_has_extension(name, ".hip");
}

bool pack_is_header(const char *name) {
  return pack_has_extension(name, ".h") || pack_has_extension(name, ".cuh") ||
         pack_has_extension(name, ".hpp");
}

char *pack_plain_text(Arena *arena, const char *bytes, size_t length) {
  Text plain = {0};
  for (const char *next = bytes, *end = bytes + length; next < end;) {
    uint32_t code = utf8_next(&next, end);
    if (code == BYTE_ORDER_MARK || (code == '\r' && next < end && *next == '\n')) continue;
    utf8_append(&plain, code == NO_BREAK_SPACE ? ' '
                        : code == '\r'         ? '\n'
                        : code                 ? code
                                               : REPLACEMENT);
  }
  return text_move(arena, &plain);
}

// PowerShell's `>` writes this, with a byte-order mark. NULL if it is malformed.
static char *from_utf16(Arena *arena, char *bytes, size_t *length) {
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if ((intptr_t)converter == -1) return NULL;
  size_t room = 2 * *length;
  char *text = arena_alloc(arena, room + 1), *to = text;
  bool is_whole = iconv(converter, &bytes, length, &to, &room) != (size_t)-1;
  iconv_close(converter);
  *length = (size_t)(to - text);
  return is_whole ? text : NULL;
}

const char *pack_read_text(Arena *arena, const char *path, Diag *diag) {
  size_t length = 0;
  char *bytes = file_read(arena, path, &length, diag);
  if (!bytes) return NULL;
  if (!strncmp(bytes, "\xff\xfe", 2) || !strncmp(bytes, "\xfe\xff", 2))
    bytes = from_utf16(arena, bytes, &length);
  if (bytes && strlen(bytes) == length) return pack_plain_text(arena, bytes, length);
  diag_error(diag, "%s is UTF-16 or not text: save it as UTF-8", path);
  return NULL;
}

// The low codes are Windows-1252's, read as Latin-1.
static uint32_t straight(uint32_t code) {
  if (code == 0x2018 || code == 0x2019 || code == 0x91 || code == 0x92) return '\'';
  if (code == 0x201c || code == 0x201d || code == 0x93 || code == 0x94) return '"';
  return code == 0x2212 || code == 0x2013 || code == 0x96 ? '-' : code;
}

char *pack_straighten(Arena *arena, const char *text) {
  Text plain = {0};
  for (const char *end = strchr(text, '\0'); text < end;)
    utf8_append(&plain, straight(utf8_next(&text, end)));
  return text_move(arena, &plain);
}

const char *pack_trim(Arena *arena, const char *start, const char *end) {
  while (start < end && isspace((unsigned char)*start)) start++;
  while (end > start && isspace((unsigned char)end[-1])) end--;
  return arena_string(arena, start, (size_t)(end - start));
}
