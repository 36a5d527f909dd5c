// PTX text to tokens, one at a time.
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef enum {
  TOKEN_END,
  TOKEN_WORD,      // with its dotted suffixes: ld.shared::cta.f32, %tid.x, $L__BB0_1
  TOKEN_DIRECTIVE, // one dotted word: .reg
  TOKEN_INTEGER,
  TOKEN_F32,
  TOKEN_F64,
  TOKEN_STRING, // with its quotes and escapes
  TOKEN_SYMBOL, // punctuation or an operator
  TOKEN_INVALID,
} TokenKind;

typedef struct {
  TokenKind kind;
  const char *text; // points into the input
  size_t length;
  uint64_t bits; // of a number
} Token;

// The first token at or after `next`. The one after it starts at its `text + length`.
Token lex_token(const char *next, const char *end);

static inline bool token_is(Token token, const char *text) {
  return token.length == strlen(text) && memcmp(token.text, text, token.length) == 0;
}

// For printing a token with "%.*s", cut to a readable length.
#define TOKEN_TEXT(token) (int)((token).length < 200 ? (token).length : 200), (token).text
