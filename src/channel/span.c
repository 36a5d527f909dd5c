// A guess from the characters of one line, with no parse. Clang puts a load at the start of its
// operand, a store at its assignment operator, and either at the member in `point[i].x`.
#include "channel/span.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "base/text.h"
#include "base/utf8.h"

static bool is_one_of(char c, const char *set) { return c && strchr(set, c); }
static bool is_blank(char c) { return c == ' ' || c == '\t'; }
static bool is_word(char c) {
  return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || (c >= '0' && c <= '9') || c == '_' || c & 0x80;
}
static bool ends_with(const char *line, size_t end, const char *suffix) {
  return end >= strlen(suffix) && text_starts_with(line + end - strlen(suffix), suffix);
}

static size_t before_blanks(const char *line, size_t end) {
  while (end && is_blank(line[end - 1])) end--;
  return end;
}

// Past the character at `at`, or past the whole literal that it opens.
static size_t step(const char *line, size_t at) {
  char quote = line[at++];
  if (quote != '"' && (quote != '\'' || (at > 1 && is_word(line[at - 2])))) return at;
  for (; line[at] && line[at] != quote; at++) at += line[at] == '\\' && line[at + 1];
  return at + (line[at] == quote);
}

static Span whole_code(const char *line) {
  size_t start = strspn(line, " \t"), end = start;
  while (line[end] && (end == start || !text_starts_with(line + end, "//"))) end = step(line, end);
  return (Span){start, end > start ? before_blanks(line, end) : end};
}

static size_t past_group(const char *line, size_t at, char open, char close) {
  for (int depth = 0; line[at];) {
    depth += (line[at] == open) - (line[at] == close);
    at = step(line, at);
    if (depth == 0) break;
  }
  return at;
}

static size_t before_group(const char *line, size_t end, char open, char close) {
  for (int depth = 0; end;) {
    end--;
    depth += (line[end] == close) - (line[end] == open);
    if (depth == 0) break;
  }
  return end;
}

// The end of `*(float4 *)&rows[i].x`, given its start.
static size_t operand_end(const char *line, size_t at) {
  while (is_one_of(line[at], "*&+-!~")) at++;
  for (;;) {
    if (is_word(line[at]) || line[at] == '.')
      at++;
    else if (text_starts_with(line + at, "->") || text_starts_with(line + at, "::"))
      at += 2;
    else if (line[at] == '(' || line[at] == '[')
      at = past_group(line, at, line[at], line[at] == '(' ? ')' : ']');
    else if (text_starts_with(line + at, "<<<") ||
             (line[at] == '<' && ends_with(line, at, "_cast")))
      at = past_group(line, at, '<', '>');
    else if (line[at] == '&' && ends_with(line, at, "*)"))
      at += strspn(line + at, "&");
    else
      return at;
  }
}

static bool ends_with_keyword(const char *line, size_t end) {
  end = before_blanks(line, end);
  size_t start = end;
  while (start && is_word(line[start - 1])) start--;
  return (end - start == 2 && text_starts_with(line + start, "if")) ||
         (end - start == 3 && text_starts_with(line + start, "for")) ||
         (end - start == 5 && text_starts_with(line + start, "while"));
}

// Before the last piece of an operand that ends at `end`, or `end` if there is none.
static size_t before_piece(const char *line, size_t end) {
  if (!end) return end;
  char last = line[end - 1];
  if (is_word(last) || last == '.' || ends_with(line, end, "*)&")) return end - 1;
  if (ends_with(line, end, "->") || ends_with(line, end, "::")) return end - 2;
  if (last == ']') return before_group(line, end, '[', ']');
  if (last != ')' && last != '>') return end;
  size_t open = before_group(line, end, last == ')' ? '(' : '<', last);
  bool belongs = last == ')' ? !ends_with_keyword(line, open) : ends_with(line, open, "_cast");
  return belongs ? open : end;
}

static size_t operand_start(const char *line, size_t end) {
  for (size_t before; (before = before_piece(line, end)) < end;) end = before;
  return end;
}

// What an assignment or a postfix `++` at `at` changes.
static Span target_before(const char *line, size_t at) {
  size_t end = before_blanks(line, at), start = operand_start(line, end);
  if (start == end) return (Span){end, end};
  while (start && line[start - 1] == '*') start--;
  return (Span){start, end};
}

static bool is_assignment(const char *text) {
  size_t length = strspn(text, "+-*/%&|^<>");
  if (text_starts_with(text, "++") || text_starts_with(text, "--")) return !is_word(text[2]);
  bool is_comparison = length == 1 && is_one_of(*text, "<>");
  return length <= 2 && text[length] == '=' && text[length + 1] != '=' && !is_comparison;
}

static Span span_in_plain(const char *line, size_t column) {
  if (!column || column > strlen(line) || is_blank(line[column - 1])) return whole_code(line);
  size_t at = column - 1;
  if (is_assignment(line + at)) {
    Span target = target_before(line, at);
    if (target.start < target.end) return target;
  }
  bool is_member = ends_with(line, at, ".") || ends_with(line, at, "->");
  Span span = {is_member ? operand_start(line, at) : at, operand_end(line, at)};
  if (span.end == at) span.end += strspn(line + at, "<>=|^/%");
  if (span.end == at) span.end++;
  return span;
}

Span span_at(const char *line, size_t column) {
  char *plain = alloc_string(line);
  for (const char *next = line; *next; utf8_take(&next))
    memset(plain + (next - line), ' ', utf8_odd_space(next));
  Span span = span_in_plain(plain, column);
  free(plain);
  return span;
}
