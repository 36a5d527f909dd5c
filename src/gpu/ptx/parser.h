// The state that the files of the parser share. After the first error every token is TOKEN_END, so
// the rules unwind without testing each step.
#pragma once
#include "base/map.h"
#include "base/vec.h"
#include "gpu/ptx/lexer.h"
#include "gpu/ptx/module.h"

// What a name stands for in one scope.
typedef struct Binding {
  enum { BOUND_REGISTERS, BOUND_VARIABLE, BOUND_FUNCTION, BOUND_LABEL } kind;
  unsigned depth; // of its scope; 0 is the module's
  PtxVariable *variable;
  PtxFunction *function;
  PtxOperand label; // OPERAND_LABEL, or the OPERAND_LIST of a `.branchtargets`
  // Registers: `count` of them for `name<count>`, each of `width` elements.
  PtxType type;
  uint32_t count, width;
  uint32_t *numbers; // per element, 1 + its index in the function, or 0 until it is used
  struct Binding **visible, *hidden; // where lookups find it, and what they found there before
} Binding;

// A use of a name whose meaning may be given later. It fills in an operand or a relocation.
typedef struct {
  Token name;
  PtxOperand *operand;
  PtxRelocation *relocation;
  SourceLoc where;
} Reference;

typedef struct {
  PtxFunction *alias, *original;
} Alias;

typedef struct {
  Arena *arena;  // the module's
  Arena scratch; // freed when parsing ends
  Diag *diag;
  unsigned warp_size;
  bool failed;
  const char *start, *end;
  Token token;      // the next one
  unsigned nesting; // of rules that recurse

  Map files;            // `.file` number to path
  Map spellings;        // "add.f32" to the PtxInstruction that its uses start from
  Map names, numbered;  // to Binding **; `numbered` holds the "%r" of "%r<9>"
  VEC(Binding *) bound; // in the open scopes
  VEC(Reference) references;
  unsigned depth;

  VEC(const PtxVariable *) variables;
  VEC(const PtxFunction *) functions;
  VEC(Alias) aliases;
  unsigned target;
  SourceLoc own_place; // in the PTX itself, if that is the source; it has reached `own_next`
  const char *own_next;

  // Of the function being parsed:
  PtxFunction *function;
  SourceLoc where;
  bool has_no_line; // the last `.loc` gave line 0, so `where` is an earlier one's
  VEC(const PtxVariable *) locals;
  VEC(PtxType) registers;
  VEC(PtxInstruction) instructions;
  VEC(PtxOperand) operands; // a stack of lists under construction
  bool has_forward_names;   // among the current instruction's operands
} Parser;

// A copy of a vector's items in the module's arena.
#define PARSER_KEEP(p, vec)                                                                        \
  arena_copy((p)->arena, (vec)->items, (vec)->count * sizeof(__typeof__((vec)->items[0])))

// parser.c: tokens and errors
void parser_fail(Parser *p, const char *format, ...) __attribute__((format(printf, 2, 3)));
void parser_expected(Parser *p, const char *what);
// Returns the token that it moves past.
Token parser_advance(Parser *p);
Token parser_expect_kind(Parser *p, TokenKind kind, const char *what);
void parser_expect(Parser *p, const char *text);
// Brackets a rule that can contain itself. False, with an error, if it is nested too deeply.
bool parser_enter(Parser *p);
// Moves past the bracket that closes the next token, which is `open`.
void parser_skip_group(Parser *p, const char *open, const char *close);
PtxType parser_type_named(const char *text, size_t length);

static inline void parser_leave(Parser *p) { p->nesting--; }
static inline Token parser_peek(const Parser *p) {
  return lex_token(p->token.text + p->token.length, p->end);
}
static inline bool parser_accept(Parser *p, const char *text) {
  if (!token_is(p->token, text)) return false;
  parser_advance(p);
  return true;
}

static inline bool token_is_name(Token token) {
  return token.kind == TOKEN_WORD && !token_is(token, "WARP_SZ");
}

// names.c
typedef struct {
  size_t bound, references;
} Scope;
Scope names_open_scope(Parser *p);
// Resolves the references made inside it to what it declares; the others wait for an outer scope.
void names_close_scope(Parser *p, Scope scope);
void names_close_module(Parser *p);
Binding *names_find(const Parser *p, Token name);
Binding *names_declare(Parser *p, Token name, Binding binding);
// `count` is 0 for a single register.
void names_declare_registers(Parser *p, Token name, PtxType type, uint32_t width, uint32_t count);
// Makes the operand that a name stands for. One that names nothing yet is left to names_defer.
PtxOperand names_operand(Parser *p, Token name);
PtxOperand names_forward_operand(Parser *p, Token name);
// Notes the forward names among operands that have reached their final place in memory.
void names_defer(Parser *p, const PtxOperand *operands, size_t count);

// constant.c: the result is an OPERAND_INTEGER, OPERAND_F32 or OPERAND_F64.
PtxOperand parse_constant(Parser *p);
uint64_t parse_integer(Parser *p);
// An optional `+ constant` or `- constant` after an address.
int64_t parse_offset(Parser *p);
double constant_as_double(PtxOperand constant);

// variable.c
bool at_variables(const Parser *p);
void parse_variables(Parser *p, PtxLinkage linkage);
void parse_parameter(Parser *p);
void parse_registers(Parser *p);

// initializer.c: returns how many elements of the outermost dimension were given.
enum { MAX_DIMENSIONS = 8 };
typedef struct {
  uint64_t sizes[MAX_DIMENSIONS + 1]; // the first is 0 for `[]`; a vector's width comes last
  size_t count;
} Dimensions;
uint64_t parse_initializer(Parser *p, PtxVariable *variable, const Dimensions *dimensions);

// instruction.c
void parse_instruction(Parser *p);
PtxOperand parse_branch_targets(Parser *p);

// lines.c. A `.file` with this number names the PTX itself, whose lines then stand for `.loc`.
enum { OWN_FILE_NUMBER = INT32_MAX };
void lines_read_files(Parser *p);
// Only the toolchain's `check` has such an operand. Its name is a quotation mark and then its
// bytes.
PtxOperand parse_string(Parser *p);
void parse_file(Parser *p);
void parse_loc(Parser *p);
void lines_begin_statement(Parser *p);
// At the end of a function.
void lines_place_lifted_loads(Parser *p);
