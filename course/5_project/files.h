// Worlds to and from text: a line per row, each cell as its state and its level. And files that
// take their name only once they are whole, so that a failed run spoils no earlier one.
#pragma once
#include "life.h"
#include "options.h"
#include <ctype.h>
#include <initializer_list>
#include <unistd.h>

static char draft_name[128]; // one file is written at a time

static FILE *begin_file(const char *name) {
  snprintf(draft_name, sizeof draft_name, "%s.%d.part", name, (int)getpid());
  atexit([] { remove(draft_name); });
  FILE *file = fopen(draft_name, "wb");
  if (!file) quit(FAILED, "cannot write %s: %s", name, strerror(errno));
  return file;
}

static void finish_file(FILE *file, const char *name) {
  if (ferror(file) || fclose(file) != 0 || rename(draft_name, name) != 0)
    quit(FAILED, "cannot write %s: %s", name, strerror(errno));
  printf("Wrote %s\n", name);
}

static void write_world(const char *name, const Cell *world, int width, int height) {
  FILE *file = begin_file(name);
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++, world++) fprintf(file, "%d %d ", world->state, world->level);
    fputc('\n', file);
  }
  finish_file(file, name);
}

// Like getc, but CRLF and a lone CR are both one newline.
static int next_character(FILE *file) {
  int c = getc(file);
  if (c != '\r') return c;
  if ((c = getc(file)) != '\n') ungetc(c, file);
  return '\n';
}

// Returns how many numbers the line has, and keeps those that fit in the row.
static long read_row(FILE *file, const char *name, long line, Cell *row, int width) {
  long count = 0;
  for (int c = next_character(file); c != '\n' && c != EOF;) {
    if (isspace(c)) {
      c = next_character(file);
      continue;
    }
    int value = 0;
    for (; isdigit(c) && value <= TOP_LEVEL; c = next_character(file)) value = 10 * value + c - '0';
    bool is_level = count % 2;
    if ((c != EOF && !isspace(c)) || value > (is_level ? (int)TOP_LEVEL : (int)PREY))
      quit(FAILED, "%s:%ld: the %s in column %ld is not %s", name, line,
           is_level ? "level" : "state", count / 2,
           is_level ? "a number from 0 to 255" : "0, 1 or 2");
    if (count / 2 < width) (is_level ? row[count / 2].level : row[count / 2].state) = value;
    count++;
  }
  if (ferror(file)) quit(FAILED, "cannot read %s: %s", name, strerror(errno));
  return count;
}

static void skip_byte_order_mark(FILE *file) {
  for (int mark : {0xef, 0xbb, 0xbf}) {
    int c = getc(file);
    if (c == mark) continue;
    ungetc(c, file);
    return;
  }
}

static void read_world(const char *name, Cell *world, int width, int height) {
  FILE *file = fopen(name, "rb");
  if (!file) quit(FAILED, "cannot read %s: %s", name, strerror(errno));
  skip_byte_order_mark(file);
  int rows = 0;
  for (long line = 1; !feof(file); line++) {
    long count = read_row(file, name, line, world + rows * width, rows < height ? width : 0);
    if (count == 0) continue;
    if (count < 2L * width && feof(file) && (rows > 0 || count % 2))
      quit(FAILED, "%s is too short: it ends in line %ld, after %ld of its %d cells", name, line,
           count / 2, width);
    if (count % 2) quit(FAILED, "%s:%ld: the last cell has a state but no level", name, line);
    if (count != 2L * width)
      quit(FAILED, "%s:%ld: the row has %ld cells, but --width is %d", name, line, count / 2,
           width);
    if (++rows > height) quit(FAILED, "%s has more than %d rows, which is --height", name, height);
  }
  if (rows < height)
    quit(FAILED, "%s is too short: it has %d rows, but --height is %d", name, rows, height);
  fclose(file);
}
