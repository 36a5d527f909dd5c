// Moving through tokens, and failing with a message that says where.
#include "gpu/ptx/parser.h"

enum { MAX_NESTING = 100 };

static size_t line_of(const Parser *p, const char *place) {
  size_t line = 1;
  for (const char *next = p->start; next < place; next++) line += *next == '\n';
  return line;
}

void parser_fail(Parser *p, const char *format, ...) {
  if (p->failed) return;
  va_list arguments;
  va_start(arguments, format);
  const char *cause = arena_vformat(&p->scratch, format, arguments);
  va_end(arguments);
  if (p->where.file)
    diag_error(p->diag, "invalid PTX: %s", cause);
  else
    diag_error(p->diag, "invalid PTX: %s (line %zu of the PTX)", cause, line_of(p, p->token.text));
  p->diag->where = p->where;
  p->failed = true;
  p->token = (Token){TOKEN_END, p->end, 0, 0};
}

void parser_expected(Parser *p, const char *what) {
  if (p->token.kind == TOKEN_END)
    parser_fail(p, "expected %s, but the text ends", what);
  else
    parser_fail(p, "expected %s, not `%.*s`", what, TOKEN_TEXT(p->token));
}

Token parser_advance(Parser *p) {
  Token passed = p->token;
  p->token = parser_peek(p);
  return passed;
}

Token parser_expect_kind(Parser *p, TokenKind kind, const char *what) {
  if (p->token.kind != kind) parser_expected(p, what);
  return parser_advance(p);
}

void parser_expect(Parser *p, const char *text) {
  if (!parser_accept(p, text)) parser_expected(p, arena_format(&p->scratch, "`%s`", text));
}

bool parser_enter(Parser *p) {
  if (p->nesting == MAX_NESTING) parser_fail(p, "nested more than %d deep", MAX_NESTING);
  if (!p->failed) p->nesting++;
  return !p->failed;
}

void parser_skip_group(Parser *p, const char *open, const char *close) {
  parser_expect(p, open);
  for (size_t depth = 1; p->token.kind != TOKEN_END; parser_advance(p)) {
    depth += token_is(p->token, open);
    if (token_is(p->token, close) && --depth == 0) break;
  }
  parser_expect(p, close);
}

PtxType parser_type_named(const char *text, size_t length) {
  Token name = {.text = text, .length = length};
#define TYPE(enumerator, spelling, bits, class)                                                    \
  if (token_is(name, #spelling)) return PTX_##enumerator;
  PTX_TYPES(TYPE)
#undef TYPE
  return PTX_NO_TYPE;
}
