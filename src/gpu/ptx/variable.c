// Declarations of variables, parameters and registers.
#include "gpu/ptx/parser.h"

typedef struct {
  PtxSpace space;
  PtxType type;
  uint32_t width, alignment;
} Specifiers;

static PtxSpace space_named(Token token) {
  if (token_is(token, ".global")) return PTX_GLOBAL;
  if (token_is(token, ".const")) return PTX_CONST;
  if (token_is(token, ".shared")) return PTX_SHARED;
  if (token_is(token, ".local")) return PTX_LOCAL;
  return token_is(token, ".param") ? PTX_PARAM : PTX_GENERIC;
}

bool at_variables(const Parser *p) { return space_named(p->token) != PTX_GENERIC; }

// alignment = ".align" integer
static uint32_t alignment(Parser *p) {
  uint64_t bytes = parser_expect_kind(p, TOKEN_INTEGER, "an alignment").bits;
  if (!bytes || bytes & (bytes - 1) || bytes > 1U << 30)
    parser_fail(p, "an alignment must be a power of two");
  return (uint32_t)bytes;
}

// pointee = ".ptr" space? alignment?, which describes what a parameter points to, not itself
static void pointee(Parser *p) {
  if (at_variables(p)) parser_advance(p);
  if (parser_accept(p, ".align")) alignment(p);
}

// A reference to a texture or surface is constant memory that holds what describes one.
enum { PTX_REFERENCE_BYTES = 256 };

static bool names_reference(Token token) {
  return token_is(token, ".texref") || token_is(token, ".surfref") ||
         token_is(token, ".samplerref");
}

// specifiers = (alignment | ".v2" | ".v4" | ".attribute" "(" ... ")" | pointee | type)+
static Specifiers specifiers(Parser *p, PtxSpace space) {
  Specifiers result = {.space = space, .width = 1};
  while (p->token.kind == TOKEN_DIRECTIVE) {
    Token word = parser_advance(p);
    if (token_is(word, ".align"))
      result.alignment = alignment(p);
    else if (token_is(word, ".v2") || token_is(word, ".v4"))
      result.width = (uint32_t)(word.text[2] - '0');
    else if (token_is(word, ".attribute"))
      parser_skip_group(p, "(", ")");
    else if (token_is(word, ".ptr"))
      pointee(p);
    else if (names_reference(word))
      result = (Specifiers){.space = space == PTX_GLOBAL ? PTX_CONST : space,
                            .type = PTX_B64,
                            .alignment = 16,
                            .width = PTX_REFERENCE_BYTES / sizeof(uint64_t)};
    else if (!(result.type = parser_type_named(word.text + 1, word.length - 1)))
      parser_fail(p, "`%.*s` is not a type", TOKEN_TEXT(word));
  }
  if (!result.type) parser_expected(p, "a type");
  return result;
}

// dimensions = ("[" integer? "]")*
static Dimensions dimensions(Parser *p, uint32_t width) {
  Dimensions result = {0};
  while (result.count < MAX_DIMENSIONS && parser_accept(p, "[")) {
    bool is_open = result.count == 0 && token_is(p->token, "]");
    result.sizes[result.count++] = is_open ? 0 : parse_integer(p);
    parser_expect(p, "]");
  }
  if (width > 1) result.sizes[result.count++] = width;
  return result;
}

static uint64_t total_bytes(Parser *p, const PtxVariable *variable, const Dimensions *shape) {
  uint64_t bytes = ptx_type_bits(variable->type) / 8;
  for (size_t i = shape->count; i-- > 0;)
    if (__builtin_mul_overflow(bytes, shape->sizes[i], &bytes) || bytes > (uint64_t)1 << 48)
      parser_fail(p, "`%s` is too large", variable->name);
  return bytes;
}

// The variable that `name` now stands for: a new one, or the one that `.extern` announced.
static PtxVariable *declare(Parser *p, Token name, PtxVariable variable) {
  const Binding *known = p->function ? NULL : names_find(p, name);
  PtxVariable *earlier = known ? known->variable : NULL;
  if (earlier && variable.linkage == LINK_EXTERN)
    return arena_copy(&p->scratch, &variable, sizeof variable);
  if (earlier && earlier->linkage == LINK_EXTERN) {
    variable.index = earlier->index;
    *earlier = variable;
    return earlier;
  }
  variable.index = (uint32_t)(p->function ? p->locals.count : p->variables.count);
  PtxVariable *kept = arena_copy(p->arena, &variable, sizeof variable);
  if (p->function)
    VEC_PUSH(&p->locals, kept);
  else
    VEC_PUSH(&p->variables, kept);
  if (!token_is(name, "_"))
    names_declare(p, name, (Binding){.kind = BOUND_VARIABLE, .variable = kept});
  return kept;
}

// declarator = name dimensions ("=" initializer)?
static void declarator(Parser *p, Specifiers common, PtxLinkage linkage) {
  Token name = parser_expect_kind(p, TOKEN_WORD, "a name");
  if (common.type == PTX_PRED) parser_fail(p, "only a register can be a predicate");
  if (p->failed) return;
  uint32_t natural = ptx_type_bits(common.type) / 8 * common.width;
  PtxVariable *variable =
      declare(p, name,
              (PtxVariable){.name = arena_string(p->arena, name.text, name.length),
                            .space = common.space,
                            .linkage = linkage,
                            .type = common.type,
                            .alignment = common.alignment ? common.alignment : natural,
                            .owner = p->function});
  Dimensions shape = dimensions(p, common.width);
  variable->bytes = total_bytes(p, variable, &shape);
  if (!parser_accept(p, "=")) return;
  uint64_t given = parse_initializer(p, variable, &shape);
  if (shape.count && !shape.sizes[0]) shape.sizes[0] = given;
  variable->bytes = total_bytes(p, variable, &shape);
}

// variables = space specifiers declarator ("," declarator)* ";"
void parse_variables(Parser *p, PtxLinkage linkage) {
  Specifiers common = specifiers(p, space_named(parser_advance(p)));
  do declarator(p, common, linkage);
  while (parser_accept(p, ","));
  parser_expect(p, ";");
}

// parameter = ".param" specifiers declarator
void parse_parameter(Parser *p) {
  if (token_is(p->token, ".reg")) parser_fail(p, "`.reg` parameters are not supported");
  parser_expect(p, ".param");
  declarator(p, specifiers(p, PTX_PARAM), LINK_PRIVATE);
}

// registers = ".reg" specifiers register ("," register)* ";"
// register = name ("<" integer ">")?
void parse_registers(Parser *p) {
  Specifiers common = specifiers(p, PTX_GENERIC);
  do {
    Token name = parser_expect_kind(p, TOKEN_WORD, "a register's name");
    uint64_t count = 0;
    if (parser_accept(p, "<")) {
      count = parser_expect_kind(p, TOKEN_INTEGER, "a count").bits;
      parser_expect(p, ">");
    }
    names_declare_registers(p, name, common.type, common.width,
                            count < UINT32_MAX ? (uint32_t)count : UINT32_MAX);
  } while (parser_accept(p, ","));
  parser_expect(p, ";");
}
