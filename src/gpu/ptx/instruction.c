// One instruction's text to a PtxInstruction. An operand of a form that the module cannot express,
// such as a sum of two registers, is kept as text in an OPERAND_SPECIAL, for the decoder to
// refuse.
#include "base/text.h"
#include "gpu/ptx/parser.h"

static PtxOperand operand(Parser *p);

// Moves the operands pushed since `first` into the module.
static PtxOperand collect(Parser *p, PtxOperandKind kind, size_t first) {
  size_t count = p->operands.count - first;
  p->operands.count = first;
  if (!count) return (PtxOperand){.kind = kind};
  const PtxOperand *items = arena_copy(p->arena, p->operands.items + first, count * sizeof *items);
  return (PtxOperand){.kind = kind, .items = items, .item_count = count};
}

static void push(Parser *p, PtxOperand item) { VEC_PUSH(&p->operands, item); }

static PtxOperand as_text(Parser *p, const char *start) {
  size_t length = (size_t)(p->token.text - start);
  return (PtxOperand){.kind = OPERAND_SPECIAL, .name = arena_string(p->arena, start, length)};
}

// named = "_" | name
static PtxOperand named(Parser *p) {
  Token name = parser_expect_kind(p, TOKEN_WORD, "a name");
  if (p->failed || token_is(name, "_")) return (PtxOperand){.kind = OPERAND_SINK};
  return names_operand(p, name);
}

// operands = (operand ("," operand)*)? close
static PtxOperand operands(Parser *p, PtxOperandKind kind, const char *close) {
  size_t first = p->operands.count;
  if (!token_is(p->token, close)) {
    do push(p, operand(p));
    while (parser_accept(p, ","));
  }
  parser_expect(p, close);
  return collect(p, kind, first);
}

static PtxOperand address_of(Parser *p, PtxOperand base, int64_t offset) {
  push(p, base);
  PtxOperand result = collect(p, OPERAND_ADDRESS, p->operands.count - 1);
  result.offset = offset;
  return result;
}

// address = "[" (name offset? | constant) ("," operands)? "]"
static PtxOperand address(Parser *p) {
  Token open = parser_advance(p);
  PtxOperand base = token_is_name(p->token) ? named(p) : parse_constant(p);
  bool adds_name = token_is(p->token, "+") && token_is_name(parser_peek(p));
  int64_t offset = adds_name ? 0 : parse_offset(p);
  if (parser_accept(p, "]")) return address_of(p, base, offset);
  if (token_is(p->token, ",") && parser_enter(p)) { // a texture's coordinates follow
    size_t first = p->operands.count;
    push(p, base);
    while (parser_accept(p, ",")) push(p, operand(p));
    parser_expect(p, "]");
    parser_leave(p);
    return collect(p, OPERAND_ADDRESS, first);
  }
  if (!adds_name) parser_expected(p, "`]`");
  if (p->failed) return base;
  p->token = open;
  parser_skip_group(p, "[", "]");
  return as_text(p, open.text);
}

// symbolic = named (offset | "[" constant "]")?
static PtxOperand symbolic(Parser *p) {
  const char *start = p->token.text;
  PtxOperand result = named(p);
  if (result.kind == OPERAND_VARIABLE && token_is(p->token, "[")) {
    if (token_is_name(parser_peek(p))) {
      parser_skip_group(p, "[", "]");
      return as_text(p, start);
    }
    parser_advance(p);
    uint64_t offset = parse_integer(p) * (ptx_type_bits(result.variable->type) / 8);
    parser_expect(p, "]");
    return address_of(p, result, (int64_t)offset);
  }
  result.offset = parse_offset(p);
  bool takes_offset = result.kind == OPERAND_VARIABLE || result.kind == OPERAND_LABEL;
  return result.offset && !takes_offset ? as_text(p, start) : result;
}

// negated = "!" register | "-" name
static PtxOperand negated(Parser *p) {
  Token sign = parser_advance(p), name = p->token;
  PtxOperand result = named(p);
  if (*sign.text == '-') return as_text(p, sign.text);
  if (result.kind != OPERAND_REGISTER) parser_fail(p, "`%.*s` is not a register", TOKEN_TEXT(name));
  result.negated = true;
  return result;
}

// single = symbolic | address | "{" operands "}" | negated | string | constant
static PtxOperand single(Parser *p) {
  if (token_is_name(p->token)) return symbolic(p);
  if (p->token.kind == TOKEN_STRING) return parse_string(p);
  if (token_is(p->token, "[")) return address(p);
  if (token_is(p->token, "{") && parser_enter(p)) {
    parser_advance(p);
    PtxOperand vector = operands(p, OPERAND_VECTOR, "}");
    parser_leave(p);
    return vector;
  }
  if ((token_is(p->token, "!") || token_is(p->token, "-")) && token_is_name(parser_peek(p)))
    return negated(p);
  return parse_constant(p);
}

// operand = single ("|" named)?
static PtxOperand operand(Parser *p) {
  PtxOperand first = single(p);
  if (!parser_accept(p, "|")) return first;
  push(p, first);
  push(p, named(p));
  return collect(p, OPERAND_PAIR, p->operands.count - 2);
}

// call = ("(" operands ")" ",")? name ("," "(" operands ")")? ("," prototype)? ";"
static PtxOperand call_operands(Parser *p) {
  size_t first = p->operands.count;
  PtxOperand results = {.kind = OPERAND_LIST}, arguments = {.kind = OPERAND_LIST};
  if (parser_accept(p, "(")) {
    results = operands(p, OPERAND_LIST, ")");
    parser_expect(p, ",");
  }
  push(p, results);
  push(p, named(p));
  bool more = parser_accept(p, ",");
  if (more && parser_accept(p, "(")) {
    arguments = operands(p, OPERAND_LIST, ")");
    more = parser_accept(p, ",");
  }
  push(p, arguments);
  if (more) parser_expect_kind(p, TOKEN_WORD, "a prototype");
  parser_expect(p, ";");
  return collect(p, OPERAND_LIST, first);
}

// A label's name can be anything else's too, and can come before its declaration.
static PtxOperand label(Parser *p) {
  PtxOperand result = names_forward_operand(p, parser_expect_kind(p, TOKEN_WORD, "a label"));
  result.index = 1;
  return result;
}

// labels = label ("," label)* ";"
static PtxOperand labels(Parser *p) {
  size_t first = p->operands.count;
  do push(p, label(p));
  while (parser_accept(p, ","));
  parser_expect(p, ";");
  return collect(p, OPERAND_LIST, first);
}

// branch_targets = ".branchtargets" labels
PtxOperand parse_branch_targets(Parser *p) {
  PtxOperand list = labels(p);
  names_defer(p, list.items, list.item_count);
  return list;
}

static PtxInstruction split_spelling(Parser *p, const char *text, size_t length) {
  PtxInstruction result = {.spelling = arena_string(p->arena, text, length)};
  char *rest = arena_string(p->arena, text, length);
  const char **modifiers = ARENA_NEW(p->arena, const char *, length / 2);
  result.opcode = strsep(&rest, ".");
  result.modifiers = modifiers;
  for (size_t types = 0; rest;) {
    const char *word = strsep(&rest, ".");
    PtxType type = parser_type_named(word, strlen(word));
    if (type && types < COUNT_OF(result.types))
      result.types[types++] = type;
    else
      modifiers[result.modifier_count++] = word;
  }
  return result;
}

static PtxInstruction with_spelling(Parser *p, const char *text, size_t length) {
  void **known = map_slot(&p->spellings, text, length);
  if (!*known) {
    PtxInstruction first = split_spelling(p, text, length);
    *known = arena_copy(&p->scratch, &first, sizeof first);
  }
  return *(const PtxInstruction *)*known;
}

// spelling = word directive*, since people put blanks between an opcode and its modifiers
static PtxInstruction spelling(Parser *p) {
  Token word = parser_expect_kind(p, TOKEN_WORD, "an instruction");
  if (p->token.kind != TOKEN_DIRECTIVE) return with_spelling(p, word.text, word.length);
  Text joined = {0};
  text_append(&joined, word.text, word.length);
  for (; p->token.kind == TOKEN_DIRECTIVE; parser_advance(p))
    text_append(&joined, p->token.text, p->token.length);
  PtxInstruction result = with_spelling(p, joined.bytes, joined.length);
  text_free(&joined);
  return result;
}

// guard = "@" "!"? register
static const PtxOperand *guard(Parser *p) {
  bool is_negated = parser_accept(p, "!");
  Token name = p->token;
  PtxOperand result = named(p);
  if (result.kind != OPERAND_REGISTER || p->registers.items[result.index] != PTX_PRED)
    parser_fail(p, "`%.*s` is not a predicate", TOKEN_TEXT(name));
  result.negated = is_negated;
  return arena_copy(p->arena, &result, sizeof result);
}

// `mov` takes `array[3]` as that element's address, not as an access.
static void take_address(PtxOperand *source) {
  if (source->kind != OPERAND_ADDRESS || source->items[0].kind != OPERAND_VARIABLE) return;
  *source = (PtxOperand){
      .kind = OPERAND_VARIABLE, .variable = source->items[0].variable, .offset = source->offset};
}

// instruction = guard? spelling (call | labels | operands ";")
void parse_instruction(Parser *p) {
  p->has_forward_names = false;
  const PtxOperand *condition = parser_accept(p, "@") ? guard(p) : NULL;
  PtxInstruction result = spelling(p);
  PtxOperand list = strcmp(result.opcode, "call") == 0  ? call_operands(p)
                    : strcmp(result.opcode, "bra") == 0 ? labels(p)
                                                        : operands(p, OPERAND_LIST, ";");
  if (list.item_count == 2 && strcmp(result.opcode, "mov") == 0)
    take_address((PtxOperand *)&list.items[1]);
  if (p->has_forward_names) names_defer(p, list.items, list.item_count);
  result.guard = condition;
  result.operands = list.items;
  result.operand_count = list.item_count;
  result.where = p->where;
  result.had_no_line = p->has_no_line;
  VEC_PUSH(&p->instructions, result);
}
