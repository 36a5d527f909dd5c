// The input need not end in a NUL, and the program's locale must not matter, so this file tests
// characters itself.
#include "gpu/ptx/lexer.h"

#include <locale.h>
#include <stdlib.h>

static bool is_digit(char c) { return c >= '0' && c <= '9'; }
static bool is_letter(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
static bool is_name_character(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '$' || (c & 0x80);
}

static char at(const char *next, const char *end, ptrdiff_t ahead) {
  return (char)(end - next > ahead ? next[ahead] : 0);
}

// Stops at a block comment that never closes, which then lexes as invalid.
static const char *skip_blanks(const char *next, const char *end) {
  while (next < end) {
    if (*next == ' ' || (*next >= '\t' && *next <= '\r') || *next == '\0') {
      next++;
    } else if (*next == '/' && at(next, end, 1) == '/') {
      next = memchr(next, '\n', (size_t)(end - next));
      if (!next) return end;
    } else if (*next == '/' && at(next, end, 1) == '*') {
      const char *close = memmem(next + 2, (size_t)(end - next - 2), "*/", 2);
      if (!close) break;
      next = close + 2;
    } else {
      break;
    }
  }
  return next;
}

static const char *skip_name(const char *next, const char *end, bool with_suffixes) {
  for (;;) {
    while (next < end && is_name_character(*next)) next++;
    if (with_suffixes && at(next, end, 0) == '.' && is_name_character(at(next, end, 1)))
      next++;
    else if (at(next, end, 0) == ':' && at(next, end, 1) == ':')
      next += 2;
    else
      return next;
  }
}

static bool read_digits(const char *next, const char *end, unsigned base, uint64_t *value) {
  if (next == end) return false;
  for (*value = 0; next < end; next++) {
    int digit = is_digit(*next) ? *next - '0' : is_letter(*next) ? (*next | 0x20) - 'a' + 10 : 99;
    if ((unsigned)digit >= base || __builtin_mul_overflow(*value, base, value) ||
        __builtin_add_overflow(*value, digit, value))
      return false;
  }
  return true;
}

static bool read_decimal_float(const char *text, size_t length, uint64_t *bits) {
  char copy[128] = {0}, *stop = copy;
  if (length >= sizeof copy) return false;
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain) return false;
  double value = strtod_l(memcpy(copy, text, length), &stop, plain);
  freelocale(plain);
  memcpy(bits, &value, sizeof value);
  return !*stop;
}

// number = "0f" hex{8} | "0d" hex{16} | decimal float | ("0x" hex+ | "0b" bit+ | digit+) "U"?
static Token lex_number(const char *start, const char *end) {
  int prefix = *start == '0' ? at(start, end, 1) | 0x20 : 0;
  bool is_decimal = prefix != 'x' && prefix != 'f' && prefix != 'd', is_float = false;
  const char *next = start;
  for (; next < end && (is_name_character(*next) || *next == '.'); next++) {
    bool is_exponent = is_decimal && (*next | 0x20) == 'e';
    is_float |= is_exponent || *next == '.';
    if (is_exponent && (at(next, end, 1) == '-' || at(next, end, 1) == '+')) next++;
  }
  Token token = {TOKEN_INTEGER, start, (size_t)(next - start), 0};
  bool valid = false;
  if (prefix == 'f' || prefix == 'd') {
    token.kind = prefix == 'f' ? TOKEN_F32 : TOKEN_F64;
    valid =
        token.length == (prefix == 'f' ? 10 : 18) && read_digits(start + 2, next, 16, &token.bits);
  } else if (is_float) {
    token.kind = TOKEN_F64;
    valid = read_decimal_float(start, token.length, &token.bits);
  } else {
    unsigned base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : *start == '0' ? 8 : 10;
    valid = read_digits(start + (base == 16 || base == 2 ? 2 : 0), next - (next[-1] == 'U'), base,
                        &token.bits);
  }
  if (!valid) token.kind = TOKEN_INVALID;
  return token;
}

static Token lex_string(const char *start, const char *end) {
  for (const char *next = start + 1; next < end && *next != '\n'; next++) {
    if (*next == '"') return (Token){TOKEN_STRING, start, (size_t)(next + 1 - start), 0};
    if (*next == '\\' && next + 1 < end) next++;
  }
  return (Token){TOKEN_INVALID, start, 1, 0};
}

static Token lex_symbol(const char *start, const char *end) {
  char first = *start, second = at(start, end, 1);
  if (first == '/' && second == '*') return (Token){TOKEN_INVALID, start, 2, 0};
  bool is_pair =
      (second == '=' && strchr("<>=!", first)) || (second == first && strchr("<>&|", first));
  return (Token){first > ' ' ? TOKEN_SYMBOL : TOKEN_INVALID, start, is_pair ? 2 : 1, 0};
}

Token lex_token(const char *next, const char *end) {
  next = skip_blanks(next, end);
  if (next == end) return (Token){TOKEN_END, end, 0, 0};
  char first = *next, second = at(next, end, 1);
  if (is_digit(first) || (first == '.' && is_digit(second))) return lex_number(next, end);
  if (is_name_character(first) || (first == '%' && is_name_character(second)))
    return (Token){TOKEN_WORD, next, (size_t)(skip_name(next + 1, end, true) - next), 0};
  if (first == '.' && is_name_character(second))
    return (Token){TOKEN_DIRECTIVE, next, (size_t)(skip_name(next + 1, end, false) - next), 0};
  return first == '"' ? lex_string(next, end) : lex_symbol(next, end);
}
