// A variable's initializer to its first bytes, and the addresses to be filled into them.
#include "gpu/ptx/parser.h"

// Bounds what nested braces can make us allocate by skipping ahead.
enum { MAX_INITIAL_BYTES = 1 << 30 };

typedef struct {
  PtxVariable *variable;
  const Dimensions *shape;
  uint8_t element_bytes;
  VEC(uint8_t) bytes;
  VEC(PtxRelocation) relocations;
  VEC(Token) targets; // one per relocation
} Initializer;

static void store(Parser *p, Initializer *in, uint64_t offset, uint64_t bits) {
  size_t end = offset + in->element_bytes;
  if (end > MAX_INITIAL_BYTES)
    parser_fail(p, "`%s` has too large an initializer", in->variable->name);
  if (p->failed) return;
  VEC_RESERVE(&in->bytes, end);
  memset(in->bytes.items + in->bytes.count, 0, end - in->bytes.count);
  memcpy(in->bytes.items + offset, &bits, in->element_bytes < 8 ? in->element_bytes : 8);
  in->bytes.count = end;
}

static uint64_t bits_for_type(PtxOperand constant, PtxType type) {
  bool is_fraction = constant.kind != OPERAND_INTEGER;
  double wide = constant_as_double(constant);
  float narrow = (float)wide;
  uint64_t bits = 0;
  if (constant.kind != OPERAND_F32 && (type == PTX_F32 || (is_fraction && type == PTX_B32)))
    memcpy(&bits, &narrow, sizeof narrow);
  else if (constant.kind != OPERAND_F64 && type == PTX_F64)
    memcpy(&bits, &wide, sizeof wide);
  else
    bits = constant.bits;
  return bits;
}

// address = (name | "generic" "(" name offset? ")") offset?
static void address(Parser *p, Initializer *in, PtxRelocation relocation) {
  Token name = parser_advance(p);
  if (token_is(name, "generic") && parser_accept(p, "(")) {
    relocation.generic = true;
    name = parser_expect_kind(p, TOKEN_WORD, "a name");
    relocation.addend = parse_offset(p);
    parser_expect(p, ")");
  }
  relocation.addend = (int64_t)((uint64_t)relocation.addend + (uint64_t)parse_offset(p));
  VEC_PUSH(&in->relocations, relocation);
  VEC_PUSH(&in->targets, name);
}

// masked = mask "(" (address | constant) ")", where the mask picks one byte
static uint64_t masked(Parser *p, Initializer *in, uint64_t offset) {
  uint64_t mask = parser_advance(p).bits, bits = 0;
  uint8_t shift = mask ? (uint8_t)(__builtin_ctzll(mask) & ~7) : 0;
  if (mask != (uint64_t)0xff << shift) parser_fail(p, "a mask must pick one whole byte");
  parser_expect(p, "(");
  if (token_is_name(p->token))
    address(p, in, (PtxRelocation){.offset = offset, .bytes = 1, .shift = shift});
  else
    bits = (parse_integer(p) & mask) >> shift;
  parser_expect(p, ")");
  return bits;
}

// element = address | masked | constant
static void element(Parser *p, Initializer *in, uint64_t offset) {
  uint64_t bits = 0;
  if (token_is_name(p->token)) {
    if (in->element_bytes != 8) parser_fail(p, "an address needs a 64-bit element");
    address(p, in, (PtxRelocation){.offset = offset, .bytes = 8});
  } else if (p->token.kind == TOKEN_INTEGER && token_is(parser_peek(p), "(")) {
    bits = masked(p, in, offset);
  } else {
    bits = bits_for_type(parse_constant(p), in->variable->type);
  }
  store(p, in, offset, bits);
}

// initializer = element | "{" (initializer ("," initializer)*)? "}", a level per dimension
static uint64_t initializer(Parser *p, Initializer *in, size_t level, uint64_t offset) {
  if (level == in->shape->count) {
    element(p, in, offset);
    return 1;
  }
  uint64_t stride = in->element_bytes, limit = in->shape->sizes[level], given = 0;
  for (size_t i = level + 1; i < in->shape->count; i++) stride *= in->shape->sizes[i];
  parser_expect(p, "{");
  if (parser_accept(p, "}")) return 0;
  do {
    if ((given == limit && (limit || level)) || offset > MAX_INITIAL_BYTES)
      parser_fail(p, "`%s` has too many initial values", in->variable->name);
    initializer(p, in, level + 1, offset);
    offset += stride;
    given++;
  } while (parser_accept(p, ","));
  parser_expect(p, "}");
  return given;
}

uint64_t parse_initializer(Parser *p, PtxVariable *variable, const Dimensions *dimensions) {
  Initializer in = {.variable = variable,
                    .shape = dimensions,
                    .element_bytes = (uint8_t)(ptx_type_bits(variable->type) / 8)};
  uint64_t given = initializer(p, &in, 0, 0);
  PtxRelocation *relocations = PARSER_KEEP(p, &in.relocations);
  variable->initial = PARSER_KEEP(p, &in.bytes);
  variable->initial_bytes = in.bytes.count;
  variable->relocations = relocations;
  variable->relocation_count = in.relocations.count;
  for (size_t i = 0; i < in.targets.count; i++)
    VEC_PUSH(&p->references, (Reference){in.targets.items[i], NULL, &relocations[i], p->where});
  VEC_FREE(&in.bytes);
  VEC_FREE(&in.relocations);
  VEC_FREE(&in.targets);
  return given;
}
