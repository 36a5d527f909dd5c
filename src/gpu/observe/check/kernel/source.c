#include "gpu/observe/check/kernel/source.h"

#include <ctype.h>

#include "base/identifier.h"
#include "base/map.h"
#include "base/text.h"
#include "channel/paths.h"
#include "channel/span.h"

// A bug may be found again in every launch, so each line is looked up once.
static const char *line_at(Map *lines, SourceLoc where) {
  if (!where.file) return "";
  uint64_t key[] = {(uintptr_t)where.file, where.line};
  void **known = map_slot(lines, key, sizeof key);
  if (*known) return *known;
  Arena scratch = {0};
  const char *line = paths_read_line(&scratch, where.file, where.line);
  *known = line ? arena_string(&lines->keys, line, strlen(line)) : "";
  arena_free(&scratch);
  return *known;
}

static const char *after_subscript(const char *at) {
  for (int depth = 0; *at; at++) {
    depth += (*at == '[') - (*at == ']');
    if (depth == 0) return at + 1 + strspn(at + 1, " \t");
  }
  return at;
}

// chain = name ("." name | "->" name | "[" ... "]")*
// The array is the first one in the chain, or the last; without any, it is all of the chain.
static Expression parse_chain(Arena *arena, const char *start, bool wants_last) {
  Expression expression = {0};
  const char *at = start;
  for (bool follows_name = false;
       is_name_part(*at) || *at == '.' || !strncmp(at, "->", 2) || *at == '[';) {
    expression.has_member = *at == '.' && expression.name;
    if (*at != '[' && expression.name && !wants_last) break;
    if (*at == '[' && follows_name)
      expression = (Expression){.name = arena_string(arena, start, (size_t)(at - start))};
    follows_name = *at != '[';
    expression.subscripts += *at == '[';
    at = *at == '[' ? after_subscript(at) : at + 1 + (*at == '-');
  }
  if (!expression.name && !wants_last && at > start && *at != '(' && *at != '<')
    expression.name = arena_string(arena, start, (size_t)(at - start));
  return expression;
}

Expression source_access_at(Inspection *inspection, SourceLoc where) {
  const char *line = line_at(&inspection->source_lines, where);
  if (!where.column || where.column > strlen(line)) return (Expression){0};
  const char *start = line + span_at(line, where.column).start, *arguments = strchr(start, '(');
  bool is_atomic = text_starts_with(start, "atomic") && arguments;
  if (is_atomic) start = arguments + 1;
  size_t prefix = strspn(start, "*& ");
  Expression expression = parse_chain(&inspection->arena, start + prefix, false);
  // A bare name may be a reference or a macro.
  return is_atomic || prefix || expression.subscripts ? expression : (Expression){0};
}

static bool follows_address_of(const char *line, const char *at) {
  while (at > line && isspace((unsigned char)at[-1])) at--;
  if (at == line || *--at != '&') return false;
  while (at > line && isspace((unsigned char)at[-1])) at--;
  return at == line || strchr("=(,)", at[-1]);
}

Expression source_subscript_at(Inspection *inspection, SourceLoc where) {
  const char *line = line_at(&inspection->source_lines, where);
  if (!where.column || where.column > strlen(line)) return (Expression){0};
  const char *start = line + where.column - 1;
  Expression expression = parse_chain(&inspection->arena, start, true);
  expression.is_address = *start == '+' || *start == '-' || follows_address_of(line, start);
  return expression;
}

bool source_line_has_name(Inspection *inspection, SourceLoc where, const char *name) {
  return identifier_column(line_at(&inspection->source_lines, where), name);
}

SourceLoc source_loop_around(Inspection *inspection, SourceLoc where) {
  enum { MOST_LINES = 8 };
  for (SourceLoc at = where; at.line && where.line - at.line < MOST_LINES; at.line--) {
    const char *line = line_at(&inspection->source_lines, at);
    at.column = (uint32_t)strspn(line, " \t") + 1;
    if (identifier_column(line, "for") == at.column ||
        identifier_column(line, "while") == at.column)
      return at;
    if (at.line < where.line && line[at.column - 1] == '}') break;
  }
  return where;
}

SourceLoc source_extern_before(Inspection *inspection, SourceLoc where, const char *name) {
  enum { MOST_LINES = 300 };
  for (SourceLoc at = where; at.line && where.line - at.line < MOST_LINES; at.line--) {
    const char *line = line_at(&inspection->source_lines, at);
    if (identifier_column(line, "extern") && (at.column = identifier_column(line, name))) return at;
  }
  return where;
}
