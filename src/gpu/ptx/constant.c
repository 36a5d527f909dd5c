// Constant expressions, folded as the PTX manual says: C's operators on 64-bit integers, which are
// signed unless marked or too large, and on doubles.
#include "gpu/ptx/parser.h"

typedef struct {
  PtxOperandKind kind;
  uint64_t bits;
  bool is_unsigned;
} Constant;

static Constant conditional(Parser *p);

static Constant integer(uint64_t bits, bool is_unsigned) {
  return (Constant){OPERAND_INTEGER, bits, is_unsigned};
}

static Constant real(double number) {
  Constant value = {.kind = OPERAND_F64};
  memcpy(&value.bits, &number, sizeof number);
  return value;
}

double constant_as_double(PtxOperand constant) {
  if (constant.kind == OPERAND_INTEGER) return (double)(int64_t)constant.bits;
  union {
    uint64_t bits;
    double wide;
  } f64 = {constant.bits};
  union {
    uint32_t bits;
    float narrow;
  } f32 = {(uint32_t)constant.bits};
  return constant.kind == OPERAND_F64 ? f64.wide : f32.narrow;
}

static double as_double(Constant value) {
  return constant_as_double((PtxOperand){.kind = value.kind, .bits = value.bits});
}

// primary = number | "WARP_SZ" | "(" conditional ")"
static Constant primary(Parser *p) {
  Token token = p->token;
  if (parser_accept(p, "WARP_SZ")) return integer(p->warp_size, false);
  if (parser_accept(p, "(")) {
    Constant value = conditional(p);
    parser_expect(p, ")");
    return value;
  }
  if (token.kind != TOKEN_INTEGER && token.kind != TOKEN_F32 && token.kind != TOKEN_F64) {
    parser_expected(p, "a value");
    return integer(0, false);
  }
  parser_advance(p);
  if (token.kind == TOKEN_INTEGER)
    return integer(token.bits, token.bits > INT64_MAX || token.text[token.length - 1] == 'U');
  return (Constant){token.kind == TOKEN_F32 ? OPERAND_F32 : OPERAND_F64, token.bits, false};
}

static Constant apply_prefix(Parser *p, Token prefix, Constant value) {
  if (token_is(prefix, "+")) return value;
  if (value.kind != OPERAND_INTEGER) {
    if (!token_is(prefix, "-")) parser_fail(p, "`%.*s` needs an integer", TOKEN_TEXT(prefix));
    value.bits ^= (uint64_t)1 << (value.kind == OPERAND_F32 ? 31 : 63);
    return value;
  }
  if (token_is(prefix, "-")) return integer(-value.bits, value.is_unsigned);
  if (token_is(prefix, "~")) return integer(~value.bits, true);
  if (token_is(prefix, "!")) return integer(!value.bits, false);
  return integer(value.bits, token_is(prefix, ".u64"));
}

// unary = ("+" | "-" | "~" | "!" | "(.s64)" | "(.u64)") unary | primary
static Constant unary(Parser *p) {
  if (p->token.kind != TOKEN_SYMBOL) return primary(p);
  Token prefix = p->token;
  if (token_is(prefix, "(")) {
    prefix = parser_peek(p);
    if (!token_is(prefix, ".s64") && !token_is(prefix, ".u64")) return primary(p);
    parser_advance(p);
    parser_advance(p);
    parser_expect(p, ")");
  } else if (prefix.length == 1 && strchr("+-~!", *prefix.text)) {
    parser_advance(p);
  } else {
    return primary(p);
  }
  if (!parser_enter(p)) return integer(0, false);
  Constant value = apply_prefix(p, prefix, unary(p));
  parser_leave(p);
  return value;
}

// How tightly a binary operator binds, or 0 if the token is none.
static int precedence(Token token) {
  if (token.kind != TOKEN_SYMBOL) return 0;
  bool doubled = token.length == 2 && token.text[1] == token.text[0];
  switch (*token.text) {
  case '*':
  case '/':
  case '%': return 10;
  case '+':
  case '-': return 9;
  case '<':
  case '>': return doubled ? 8 : 7;
  case '=':
  case '!': return token.length == 2 ? 6 : 0;
  case '&': return doubled ? 2 : 5;
  case '^': return 4;
  case '|': return doubled ? 1 : 3;
  default: return 0;
  }
}

static Constant compare(Token op, bool less, bool equal, bool greater) {
  if (*op.text == '!') return integer(!equal, false);
  bool or_equal = op.length == 2 && equal;
  return integer(or_equal || (*op.text == '<' && less) || (*op.text == '>' && greater), false);
}

static bool is_comparison(Token op) { return precedence(op) == 6 || precedence(op) == 7; }

static Constant apply_to_reals(Parser *p, Token op, double a, double b) {
  if (is_comparison(op)) return compare(op, b > a, a == b, a > b);
  switch (*op.text) {
  case '+': return real(a + b);
  case '-': return real(a - b);
  case '*': return real(a * b);
  case '/': return real(a / b);
  default: parser_fail(p, "`%.*s` needs integers", TOKEN_TEXT(op)); return real(0);
  }
}

static Constant divide(Parser *p, Token op, uint64_t a, uint64_t b, bool is_unsigned) {
  if (b == 0) {
    parser_fail(p, "a constant is divided by zero");
    return integer(0, false);
  }
  // Unlike C's, PTX's remainder reads both sides as unsigned.
  if (*op.text == '%') return integer(a % b, false);
  if (is_unsigned) return integer(a / b, true);
  return integer((int64_t)b == -1 ? -a : (uint64_t)((int64_t)a / (int64_t)b), false);
}

static Constant shift(Token op, Constant value, uint64_t count) {
  uint64_t bits = value.bits, fill = !value.is_unsigned && bits > INT64_MAX ? UINT64_MAX : 0;
  if (*op.text == '<') return integer(count < 64 ? bits << count : 0, value.is_unsigned);
  return integer(count < 64 ? ((bits ^ fill) >> count) ^ fill : fill, value.is_unsigned);
}

static Constant apply(Parser *p, Token op, Constant left, Constant right) {
  if (left.kind != OPERAND_INTEGER || right.kind != OPERAND_INTEGER)
    return apply_to_reals(p, op, as_double(left), as_double(right));
  uint64_t a = left.bits, b = right.bits;
  bool is_unsigned = left.is_unsigned || right.is_unsigned;
  if (is_comparison(op)) {
    bool less = is_unsigned ? a < b : (int64_t)a < (int64_t)b;
    return compare(op, less, a == b, !less && a != b);
  }
  switch (*op.text) {
  case '+': return integer(a + b, is_unsigned);
  case '-': return integer(a - b, is_unsigned);
  case '*': return integer(a * b, is_unsigned);
  case '^': return integer(a ^ b, true);
  case '&': return op.length == 2 ? integer(a && b, false) : integer(a & b, true);
  case '|': return op.length == 2 ? integer(a || b, false) : integer(a | b, true);
  case '<':
  case '>': return shift(op, left, b);
  default: return divide(p, op, a, b, is_unsigned);
  }
}

// binary = unary (operator unary)*, of operators that bind tighter than `above`
static Constant binary(Parser *p, int above) {
  Constant value = unary(p);
  while (precedence(p->token) > above) {
    Token op = parser_advance(p);
    value = apply(p, op, value, binary(p, precedence(op)));
  }
  return value;
}

// conditional = binary ("?" conditional ":" conditional)?
static Constant conditional(Parser *p) {
  if (!parser_enter(p)) return integer(0, false);
  Constant value = binary(p, 0);
  if (parser_accept(p, "?")) {
    Constant if_true = conditional(p);
    parser_expect(p, ":");
    Constant if_false = conditional(p);
    value = value.bits ? if_true : if_false;
  }
  parser_leave(p);
  return value;
}

PtxOperand parse_constant(Parser *p) {
  Constant value = conditional(p);
  return (PtxOperand){.kind = value.kind, .bits = value.bits};
}

uint64_t parse_integer(Parser *p) {
  Constant value = conditional(p);
  if (value.kind != OPERAND_INTEGER) parser_fail(p, "expected an integer, not a fraction");
  return value.bits;
}

// The sign is read as part of the constant.
int64_t parse_offset(Parser *p) {
  return token_is(p->token, "+") || token_is(p->token, "-") ? (int64_t)parse_integer(p) : 0;
}
