#include "tool/course/tokens.h"

#include <ctype.h>

#include "base/text.h"
#include "base/utf8.h"

static bool is_in_word(const char *at) {
  unsigned char c = (unsigned char)*at;
  return isalnum(c) || c == '_' || (c >= 0x80 && !utf8_odd_space(at));
}

// The end of the blank, comment or #include line at `at`, or `at` itself.
static const char *pass_filler(const char *at) {
  if (isspace((unsigned char)*at) || *at == '\\') return at + 1;
  if (text_starts_with(at, "/*")) {
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : strchr(at, '\0');
  }
  if (text_starts_with(at, "//") ||
      (*at == '#' && text_starts_with(at + 1 + strspn(at + 1, " \t"), "include")))
    return at + strcspn(at, "\r\n");
  return at + text_bom_length(at) + utf8_odd_space(at);
}

// A quote that is never closed ends with its line.
static const char *pass_quoted(const char *at) {
  char quote = *at++;
  while (*at && *at != '\n' && *at != quote) at += *at == '\\' && at[1] ? 2 : 1;
  return at + (*at == quote);
}

static const char *pass_token(const char *at, SourceTokenKind *kind) {
  *kind = isdigit((unsigned char)at[*at == '.']) ? TOKEN_NUMBER
          : is_in_word(at)                       ? TOKEN_WORD
          : *at == '"' || *at == '\''            ? TOKEN_QUOTED
                                                 : TOKEN_MARK;
  if (*kind == TOKEN_QUOTED) return pass_quoted(at);
  if (*kind == TOKEN_MARK) return at + 1;
  while (is_in_word(at) || (*kind == TOKEN_NUMBER && (*at == '.' || *at == '\''))) at++;
  return at;
}

void tokens_read(Tokens *tokens, const char *text) {
  for (uint32_t line = 1; *text;) {
    const char *end = pass_filler(text);
    if (end == text) {
      SourceToken token = {.text = text, .line = line};
      end = pass_token(text, &token.kind);
      token.length = (uint32_t)(end - text);
      VEC_PUSH(tokens, token);
    }
    for (; text < end; text++) line += *text == '\n';
  }
}

bool token_is(const SourceToken *token, const char *text) {
  return !strncmp(token->text, text, token->length) && !text[token->length];
}
