#include "tool/toolchain/characters.h"

#include <stdio.h>
#include <string.h>

#include "base/alloc.h"
#include "base/file.h"
#include "base/utf8.h"
#include "channel/paths.h"
#include "tool/toolchain/messages.h"

enum { MOST_LINES = 10 };

#define LINE_HAS "this line has "
#define SAVED_AS_UTF16 "the file was saved as UTF-16; save it as UTF-8"

// Codes from 0x80 to 0x9f are those of Windows-1252, read as Latin-1.
static const struct {
  uint32_t first, last;
  const char *what, *instead;
} PASTED[] = {
    {0x201c, 0x201f, "curly quotes", "\""},
    {0x93, 0x94, "curly quotes", "\""},
    {0x2018, 0x201b, "curly quotes", "'"},
    {0x91, 0x92, "curly quotes", "'"},
    {0x2033, 0x2033, "typeset primes", "\""},
    {0x2032, 0x2032, "a typeset prime", "'"},
    {0xb4, 0xb4, "an accent for a quote", "'"},
    {0x2010, 0x2015, "a long dash", "- or --"},
    {0x2212, 0x2212, "a long dash", "-"},
    {0x96, 0x97, "a long dash", "- or --"},
    {0xfb00, 0xfb00, "two letters joined in a ligature", "ff"},
    {0xfb01, 0xfb01, "two letters joined in a ligature", "fi"},
    {0xfb02, 0xfb02, "two letters joined in a ligature", "fl"},
    {0xfb03, 0xfb03, "three letters joined in a ligature", "ffi"},
    {0xfb04, 0xfb04, "three letters joined in a ligature", "ffl"},
    {0x2217, 0x2217, "a typeset asterisk", "*"},
    {0xd7, 0xd7, "a multiplication sign", "*"},
    {0x2044, 0x2044, "a typeset slash", "/"},
    {0x2215, 0x2215, "a typeset slash", "/"},
    {0x2223, 0x2223, "a typeset bar", "|"},
    {0x2192, 0x2192, "an arrow", "->"},
    {0x2c6, 0x2c6, "a typeset caret", "^"},
    {0x2dc, 0x2dc, "a typeset tilde", "~"},
    {0x223c, 0x223c, "a typeset tilde", "~"},
    {0x2026, 0x2026, "an ellipsis", "..."},
    {0x2260, 0x2260, "a typeset comparison", "!="},
    {0x2264, 0x2264, "a typeset comparison", "<="},
    {0x2265, 0x2265, "a typeset comparison", ">="},
    {0xab, 0xab, "angle quotes", "<<"},
    {0xbb, 0xbb, "angle quotes", ">>"},
    {0xad, 0xad, "an invisible hyphen", "the word again"},
    {0x200b, 0x200f, "an invisible character", "the word again"},
    {0x202a, 0x202e, "an invisible character", "the word again"},
    {0x2060, 0x2069, "an invisible character", "the word again"},
    {0x2028, 0x2029, "an unusual line break", "a plain one"},
    {0xff01, 0xff5e, "a full-width character", "the plain one"},
    {0xfeff, 0xfeff, "an invisible character", "the word again"},
};

const char *characters_skip_piece(const char *at) {
  if (text_starts_with(at, "//")) return at + strcspn(at, "\n");
  const char *end = text_starts_with(at, "/*") ? strstr(at + 2, "*/") : NULL;
  if (end) return end + 2;
  if (*at == '"' || *at == '\'')
    for (end = at + 1; *end && *end != '\n'; end += 1 + (*end == '\\' && end[1]))
      if (*end == *at) return end + 1;
  utf8_take(&at);
  return at;
}

// With or without a byte-order mark, a source starts with characters that have a zero byte.
static bool is_utf16(const char *path) {
  unsigned char start[4] = {1, 1, 1, 1};
  FILE *file = fopen(path, "re");
  if (!file) return false;
  size_t length = fread(start, 1, sizeof start, file);
  fclose(file);
  return length == sizeof start &&
         (!memcmp(start, "\xff\xfe", 2) || !memcmp(start, "\xfe\xff", 2) ||
          (!start[0] && !start[2]) || (!start[1] && !start[3]));
}

// Clang and gcc write "a.cu:3:", and nvcc "a.cu(3):".
static bool is_mentioned(Arena *arena, const char *messages, const char *name, unsigned line) {
  return strstr(messages, arena_format(arena, "%s:%u:", name, line)) ||
         strstr(messages, arena_format(arena, "%s(%u):", name, line));
}

// NULL for a character that is not known to come from pasting.
static const char *describe(Arena *arena, const char *at, bool takes_spaces) {
  const char *what = NULL, *instead = "a space";
  if (!takes_spaces && utf8_odd_space(at)) what = "a no-break space";
  uint32_t code = utf8_take(&at);
  for (size_t i = 0; i < COUNT_OF(PASTED); i++) {
    if (code < PASTED[i].first || code > PASTED[i].last) continue;
    what = PASTED[i].what;
    instead = PASTED[i].instead;
  }
  return what ? arena_format(arena, LINE_HAS "%s, as text pasted from a PDF does; type %s instead",
                             what, instead)
              : NULL;
}

// Only lines that the compiler complained of count: elsewhere such a character may be harmless.
static void note_pasted(Arena *arena, Strings *notes, const char *messages, const char *path,
                        bool takes_spaces) {
  const char *text = paths_read_source(arena, path), *start = text;
  unsigned line = 1, noted = 0;
  if (text) text += text_bom_length(text);
  for (const char *at = text, *next; at && *at && notes->count < MOST_LINES; at = next) {
    const char *note = *at & 0x80 && line != noted ? describe(arena, at, takes_spaces) : NULL;
    if (note) noted = line;
    if (note && is_mentioned(arena, messages, path_name(path), line))
      strings_add(
          arena, notes,
          arena_format(arena, "warplab: %s:%u:%td: %s\n", path, line, at - start + 1, note));
    for (next = characters_skip_piece(at); at < next; at++) {
      if (*at != '\n') continue;
      line++;
      start = at + 1;
    }
  }
}

const char *characters_explain(Arena *arena, const char *messages, const Strings *files,
                               bool takes_spaces) {
  const char *plain = messages_plain(arena, messages);
  Strings notes = {0};
  for (size_t i = 0; i < files->count; i++) {
    const char *path = files->items[i];
    if (text_starts_with(path, "/usr/") || !strstr(plain, path_name(path))) continue;
    if (is_utf16(path)) return arena_format(arena, "%s:1:1: error: " SAVED_AS_UTF16 "\n", path);
    note_pasted(arena, &notes, plain, path, takes_spaces);
  }
  // They come last, where a terminal still shows them.
  for (size_t i = 0; i < notes.count; i++)
    messages = arena_format(arena, "%s%s", messages, notes.items[i]);
  return messages;
}

const char *characters_find_note(Arena *arena, const char *messages) {
  if (strstr(messages, SAVED_AS_UTF16)) return SAVED_AS_UTF16;
  const char *note = strstr(messages, ": " LINE_HAS);
  if (!note) return NULL;
  note += strlen(": " LINE_HAS);
  return arena_format(arena, "the code has %.*s", (int)strcspn(note, "\n"), note);
}
