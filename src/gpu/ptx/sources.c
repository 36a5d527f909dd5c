#include "gpu/ptx/sources.h"

#include <inttypes.h>

#include "base/file.h"
#include "base/text.h"
#include "gpu/ptx/parser.h"

#define FOLLOWS "\" // its text follows\n"
#define MARGIN "//|"

typedef struct {
  uint64_t number;
  const char *path; // NULL if the line is no `.file`
} FileLine;

static FileLine read_line(Arena *arena, const char *line, size_t length) {
  Diag diag;
  Parser p = {.arena = arena, .diag = &diag, .start = line, .end = line + length};
  FileLine file = {0};
  if (!text_starts_with(line + strspn(line, " \t"), ".file")) return file;
  p.token = lex_token(line, p.end);
  parser_advance(&p);
  file.number = p.token.bits;
  parse_file(&p);
  if (!p.failed) file.path = map_get(&p.files, &file.number, sizeof file.number);
  map_free(&p.files);
  arena_free(&p.scratch);
  return file;
}

static size_t line_bytes(const char *line) {
  size_t length = strcspn(line, "\n");
  return length + (line[length] != '\0');
}

static void write_line(Text *out, uint64_t number, const char *path, const char *ending) {
  text_format(out, ".file %" PRIu64 " \"", number);
  for (; *path; path++)
    text_format(out, (unsigned char)*path < ' ' || strchr("\"\\", *path) ? "\\%03o" : "%c", *path);
  text_format(out, "%s", ending);
}

const char *ptx_carry_source(Arena *arena, const char *ptx, const char *path, const char *name,
                             const char *text) {
  const char *wanted = path_resolve(arena, path);
  Text out = {0};
  for (size_t length; wanted && *ptx; ptx += length) {
    FileLine file = read_line(arena, ptx, length = line_bytes(ptx));
    const char *real = file.path ? path_resolve(arena, file.path) : NULL;
    if (!real || strcmp(real, wanted) != 0) {
      text_append(&out, ptx, length);
      continue;
    }
    write_line(&out, file.number, name, FOLLOWS);
    text_format(&out, MARGIN "%s\n", text_replace(arena, text, "\n", "\n" MARGIN));
  }
  return wanted ? text_move(arena, &out) : ptx;
}

// Moves past the comments, and returns what they hold.
static const char *take_text(Arena *arena, const char **next) {
  Text text = {0};
  for (; text_starts_with(*next, MARGIN); *next += line_bytes(*next))
    text_append(&text, *next + strlen(MARGIN), line_bytes(*next) - strlen(MARGIN));
  if (text.length) text.bytes[--text.length] = '\0';
  return text_move(arena, &text);
}

const char *ptx_place_sources(Arena *arena, const char *ptx, const char *name,
                              SourcePlacer *place) {
  Text out = {0};
  bool names_source = false;
  for (const char *next = ptx; *next;) {
    const char *line = next;
    size_t length = line_bytes(line);
    FileLine file = read_line(arena, line, length);
    next += length;
    names_source |= file.path != NULL;
    if (file.path && memmem(line, length, FOLLOWS, strlen(FOLLOWS)))
      write_line(&out, file.number, place(arena, file.path, take_text(arena, &next)), "\"\n");
    else
      text_append(&out, line, length);
  }
  if (!names_source) {
    text_append(&out, "\n", 1);
    write_line(&out, OWN_FILE_NUMBER, place(arena, name, ptx), "\"\n");
  }
  return text_move(arena, &out);
}
