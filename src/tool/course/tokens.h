// The text of a C++ file comes in, however broken, and its tokens go out: without comments, layout
// and #include lines.
#pragma once
#include <stdbool.h>
#include <stdint.h>

#include "base/vec.h"

typedef enum { TOKEN_WORD, TOKEN_NUMBER, TOKEN_QUOTED, TOKEN_MARK } SourceTokenKind;

typedef struct {
  SourceTokenKind kind;
  const char *text; // in the file's text. A mark is one character
  uint32_t length, line;
} SourceToken;

typedef VEC(SourceToken) Tokens;

// Appends to `tokens`, which the caller frees.
void tokens_read(Tokens *tokens, const char *text);
bool token_is(const SourceToken *token, const char *text);
