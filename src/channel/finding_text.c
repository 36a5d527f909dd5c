// Findings to text in the manner of rustc: a headline, the source with its places underlined, then
// notes and help.
#include "channel/finding_text.h"

#include <stdio.h>

#include "base/utf8.h"
#include "channel/paths.h"
#include "channel/span.h"
#include "channel/terminal.h"

// A longer line is cut down to the part around each place.
enum { LONGEST_LINE_BYTES = 160, CONTEXT_BYTES = 40 };

typedef struct {
  const char *file, *label;
  uint32_t line, column;
  size_t order;      // in the finding; 0 is the primary place
  size_t file_order; // that of the first place in its file
  const char *text;  // of its line, or NULL if that cannot be read
} Marker;

typedef struct {
  Text *out;
  bool colour;
  const char *accent; // the colour of the severity
  int gutter;         // the width of line numbers
} Pen;

static void set_style(const Pen *pen, const char *style) {
  if (pen->colour) text_format(pen->out, "\033[%sm", style);
}

static void write_text(const Pen *pen, const char *text) {
  if (text) terminal_append(pen->out, text, strlen(text));
}

// `number` is 0 for none.
static void write_gutter(const Pen *pen, uint32_t number, const char *sign) {
  set_style(pen, SGR_BLUE);
  text_format(pen->out, "%*.0u%s", pen->gutter, number, sign);
  set_style(pen, "0");
}

static void end_line(const Pen *pen) { text_append(pen->out, "\n", 1); }

static int compare_places(const void *left, const void *right) {
  const Marker *a = left, *b = right;
  if (a->file_order != b->file_order) return a->file_order < b->file_order ? -1 : 1;
  if (a->line != b->line) return a->line < b->line ? -1 : 1;
  if (a->column != b->column) return a->column < b->column ? -1 : 1;
  // At one expression the primary label comes last, since it may speak of the others.
  return !b->order || (a->order && a->order < b->order) ? -1 : 1;
}

// In the order of the source, the primary place's file first.
static size_t collect_places(Arena *arena, const Finding *finding, Marker *places) {
  size_t count = 0;
  for (size_t i = 0; i < finding->location_count; i++) {
    SourceLoc where = finding->locations[i].source;
    Marker place = {where.file, finding->locations[i].label, where.line, where.column,
                    .order = count};
    if (!place.file) continue;
    while (place.file_order < count && strcmp(places[place.file_order].file, place.file) != 0)
      place.file_order++;
    place.text = paths_read_line(arena, place.file, place.line);
    places[count++] = place;
  }
  qsort(places, count, sizeof *places, compare_places);
  return count;
}

static void write_position(const Pen *pen, const Marker *place, const char *arrow) {
  write_gutter(pen, 0, arrow);
  write_text(pen, place->file);
  if (place->line > 0) text_format(pen->out, ":%u", place->line);
  if (place->column > 0) text_format(pen->out, ":%u", place->column);
}

static Span visible_part(const char *text, Span span) {
  size_t length = strlen(text);
  if (length <= LONGEST_LINE_BYTES) return (Span){0, length};
  size_t start = span.start > CONTEXT_BYTES ? utf8_start(text, span.start - CONTEXT_BYTES) : 0;
  size_t end = start + LONGEST_LINE_BYTES - CONTEXT_BYTES;
  return (Span){start, end < length ? utf8_start(text, end) : length};
}

static void write_source(const Pen *pen, const Marker *place, Span shown) {
  write_gutter(pen, place->line, shown.end ? " | " : " |");
  if (shown.start) write_text(pen, "...");
  terminal_append(pen->out, place->text + shown.start, shown.end - shown.start);
  if (place->text[shown.end]) write_text(pen, "...");
  end_line(pen);
}

static void write_underline(const Pen *pen, const Marker *place, Span shown, Span span) {
  if (span.end > shown.end) span.end = shown.end > span.start ? shown.end : span.start;
  size_t indent = terminal_append(NULL, place->text + shown.start, span.start - shown.start);
  size_t width = terminal_append(NULL, place->text + span.start, span.end - span.start);
  write_gutter(pen, 0, " | ");
  text_format(pen->out, "%*s", (int)indent + (shown.start ? 3 : 0), "");
  set_style(pen, place->order ? SGR_BLUE : pen->accent);
  for (size_t i = 0; i < width || i == 0; i++) write_text(pen, place->order ? "-" : "^");
  if (place->label && *place->label) write_text(pen, " ");
  write_text(pen, place->label);
  set_style(pen, "0");
  end_line(pen);
}

// `previous` is the place shown just above in the same file, or NULL.
static void write_excerpt(const Pen *pen, const Marker *place, const Marker *previous) {
  Span span = span_at(place->text, (size_t)place->column), shown = visible_part(place->text, span);
  if (previous && place->line - previous->line > 1) {
    set_style(pen, SGR_BLUE);
    write_text(pen, "...");
    set_style(pen, "0");
    end_line(pen);
  }
  if (!previous || previous->line != place->line || shown.start || place->text[shown.end])
    write_source(pen, place, shown);
  write_underline(pen, place, shown, span);
}

static void write_places(const Pen *pen, const Marker *places, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (places[i].order != 0) continue;
    write_position(pen, &places[i], "--> ");
    end_line(pen);
  }
  const Marker *previous = NULL;
  for (const Marker *place = places; place < places + count; place++) {
    if (previous && previous->file_order != place->file_order) previous = NULL;
    bool has_label = place->label && *place->label;
    if (place->text ? !previous && place->file_order : has_label || place->order) {
      write_position(pen, place, "::: ");
      if (!place->text && has_label) write_text(pen, ": ");
      if (!place->text) write_text(pen, place->label);
      end_line(pen);
    }
    if (place->text) write_excerpt(pen, place, previous);
    previous = place->text ? place : NULL;
  }
}

static void write_remark(const Pen *pen, const char *title, const char *text) {
  if (!text || !*text) return;
  write_gutter(pen, 0, " = ");
  set_style(pen, SGR_BOLD);
  write_text(pen, title);
  set_style(pen, "0");
  write_text(pen, ": ");
  for (size_t length = 0;; text += length + 1) {
    length = strcspn(text, "\n");
    terminal_append(pen->out, text, length);
    end_line(pen);
    if (!text[length] || !text[length + 1]) return;
    text_format(pen->out, "%*s", pen->gutter + (int)strlen(title) + 5, "");
  }
}

// How often, and in which kernel unless the headline has said so.
static const char *occurrences(Arena *arena, const Finding *finding) {
  const char *kernel = finding->kernel;
  const char *message = finding->message;
  unsigned long long count = finding->count;
  if (kernel && message && strstr(message, arena_format(arena, "`%s`", kernel))) kernel = NULL;
  if (!kernel) return count > 1 ? arena_format(arena, "seen %llu times", count) : NULL;
  return count > 1 ? arena_format(arena, "seen %llu times, in kernel `%s`", count, kernel)
                   : arena_format(arena, "in kernel `%s`", kernel);
}

static void write_headline(const Pen *pen, const Finding *finding) {
  set_style(pen, pen->accent);
  text_format(pen->out, "%s[", severity_names[finding_severity(finding)]);
  write_text(pen, finding_kinds[finding->kind].name);
  write_text(pen, "]");
  set_style(pen, "0;1");
  write_text(pen, ": ");
  write_text(pen, finding->message);
  set_style(pen, "0");
  end_line(pen);
}

void finding_render(Text *out, const Finding *finding, bool colour) {
  Arena arena = {0};
  Marker places[FINDING_MAX_LOCATIONS];
  size_t count = collect_places(&arena, finding, places);
  Pen pen = {out, colour, finding_severity(finding) == SEVERITY_ERROR ? SGR_RED : SGR_YELLOW, 1};
  for (size_t i = 0; i < count; i++) {
    int digits = snprintf(NULL, 0, "%u", places[i].line);
    if (places[i].text && digits > pen.gutter) pen.gutter = digits;
  }
  write_headline(&pen, finding);
  write_places(&pen, places, count);
  for (size_t i = 0; i < finding->note_count; i++) write_remark(&pen, "note", finding->notes[i]);
  write_remark(&pen, "note", occurrences(&arena, finding));
  write_remark(&pen, "help", finding->help);
  arena_free(&arena);
}

void estimates_render_note(Text *out, const Device *device) {
  text_format(out, "warplab: GPU times are estimates for the %s, from a model", device->name);
  if (!device->checked_against_card)
    text_format(out, " that was checked only against the %s", device_default()->name);
  text_format(out, "\n");
}
