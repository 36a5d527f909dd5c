// PTX text to a PtxModule: the module's directives, its functions and their statements.
#include "gpu/ptx/parser.h"

static void block(Parser *p);

static void skip_statement(Parser *p) {
  while (p->token.kind != TOKEN_END && !token_is(p->token, ";")) parser_advance(p);
  parser_expect(p, ";");
}

// linkage = (".visible" | ".extern" | ".weak" | ".common")?
static PtxLinkage linkage(Parser *p) {
  if (parser_accept(p, ".visible")) return LINK_VISIBLE;
  if (parser_accept(p, ".extern")) return LINK_EXTERN;
  return parser_accept(p, ".weak") || parser_accept(p, ".common") ? LINK_WEAK : LINK_PRIVATE;
}

// pragma = "\"maxnreg\"" "," integer ";" | string ("," string)* ";"
// The first is the toolchain's, for the directive that clang cannot write.
static void pragma(Parser *p) {
  if (p->function && parser_accept(p, "\"maxnreg\"") && parser_accept(p, ","))
    p->function->max_registers = (uint32_t)parser_expect_kind(p, TOKEN_INTEGER, "a count").bits;
  skip_statement(p);
}

// annotation = file | loc | ".pragma" pragma
static bool annotation(Parser *p) {
  if (parser_accept(p, ".loc"))
    parse_loc(p);
  else if (parser_accept(p, ".file"))
    parse_file(p);
  else if (parser_accept(p, ".pragma"))
    pragma(p);
  else
    return false;
  return true;
}

// labelled = name ":" (branch_targets | (".callprototype" | ".calltargets") ... ";")?
static void labelled(Parser *p) {
  Token name = parser_advance(p);
  parser_advance(p);
  PtxOperand label = {.kind = OPERAND_LABEL, .index = (uint32_t)p->instructions.count};
  if (parser_accept(p, ".callprototype") || parser_accept(p, ".calltargets")) {
    skip_statement(p);
    return;
  }
  if (parser_accept(p, ".branchtargets")) label = parse_branch_targets(p);
  names_declare(p, name, (Binding){.kind = BOUND_LABEL, .label = label});
}

// declaration = annotation | registers | linkage variables
static void declaration(Parser *p) {
  if (annotation(p)) return;
  if (parser_accept(p, ".reg")) {
    parse_registers(p);
    return;
  }
  PtxLinkage link = linkage(p);
  if (at_variables(p))
    parse_variables(p, link);
  else
    parser_expected(p, "a declaration or an instruction");
}

// statements = (declaration | block | labelled | instruction | ";")* "}"
static void statements(Parser *p) {
  while (p->token.kind != TOKEN_END && !token_is(p->token, "}")) {
    lines_begin_statement(p);
    if (p->token.kind == TOKEN_DIRECTIVE)
      declaration(p);
    else if (parser_accept(p, "{"))
      block(p);
    else if (p->token.kind == TOKEN_WORD && token_is(parser_peek(p), ":"))
      labelled(p);
    else if (!parser_accept(p, ";"))
      parse_instruction(p);
  }
  parser_expect(p, "}");
}

// block = "{" statements
static void block(Parser *p) {
  if (!parser_enter(p)) return;
  Scope scope = names_open_scope(p);
  statements(p);
  names_close_scope(p, scope);
  parser_leave(p);
}

// parameters = ("(" (parameter ("," parameter)*)? ")")?
static size_t parameters(Parser *p) {
  size_t before = p->locals.count;
  if (!parser_accept(p, "(") || parser_accept(p, ")")) return 0;
  do parse_parameter(p);
  while (parser_accept(p, ","));
  parser_expect(p, ")");
  return p->locals.count - before;
}

// sizes = integer ("," integer){0,2}
static uint32_t sizes(Parser *p, uint32_t each[3]) {
  uint64_t product = 1;
  for (int i = 0; i < 3; i++) {
    bool given = i == 0 || parser_accept(p, ",");
    each[i] = given ? (uint32_t)parser_expect_kind(p, TOKEN_INTEGER, "a size").bits : 1;
    product = product * each[i] < UINT32_MAX ? product * each[i] : UINT32_MAX;
  }
  return (uint32_t)product;
}

static bool accept_any(Parser *p, const char *const *words) {
  while (*words && !parser_accept(p, *words)) words++;
  return *words;
}

// tuning = ((".maxntid" | ".reqntid" | ".minnctapersm" | ".maxnreg" | hint) sizes | flag
//          | annotation)*
static void tuning(Parser *p, PtxFunction *function) {
  static const char *const hints[] = {".maxnctapersm", ".reqnctapercluster",    ".maxclusterrank",
                                      ".abi_preserve", ".abi_preserve_control", NULL};
  static const char *const flags[] = {".noreturn", ".explicitcluster", ".blocksareclusters", NULL};
  for (uint32_t unused[3];;) {
    if (parser_accept(p, ".maxntid"))
      function->max_threads = sizes(p, unused);
    else if (parser_accept(p, ".reqntid"))
      sizes(p, function->required_threads);
    else if (parser_accept(p, ".minnctapersm"))
      function->min_blocks = sizes(p, unused);
    else if (parser_accept(p, ".maxnreg"))
      function->max_registers = sizes(p, unused);
    else if (accept_any(p, hints))
      sizes(p, unused);
    else if (!accept_any(p, flags) && !annotation(p))
      return;
  }
}

// Gives `function` its place in the module: a new one, or that of its earlier declaration.
static void publish(Parser *p, Token name, PtxFunction *function) {
  const Binding *known = names_find(p, name);
  PtxFunction *kept = known ? known->function : NULL;
  if (kept && !function->has_body) return;
  if (!kept || kept->has_body) {
    function->index = (uint32_t)p->functions.count;
    VEC_PUSH(&p->functions, function);
    names_declare(p, name, (Binding){.kind = BOUND_FUNCTION, .function = function});
    return;
  }
  function->index = kept->index;
  *kept = *function;
  VEC_FOR_EACH (local, &p->locals) ((PtxVariable *)*local)->owner = kept;
}

// function = (".entry" | ".func" attribute? parameters) name parameters tuning (block | ";")
static void function(Parser *p, PtxLinkage link) {
  PtxFunction *result = p->function = ARENA_NEW(p->arena, PtxFunction, 1);
  p->locals.count = p->registers.count = p->instructions.count = 0;
  result->linkage = link;
  result->is_kernel = token_is(parser_advance(p), ".entry");
  if (parser_accept(p, ".attribute")) parser_skip_group(p, "(", ")");
  Scope scope = names_open_scope(p);
  result->result_count = result->is_kernel ? 0 : parameters(p);
  Token name = parser_expect_kind(p, TOKEN_WORD, "a function's name");
  result->name = arena_string(p->arena, name.text, name.length);
  result->parameter_count = parameters(p);
  tuning(p, result);
  result->has_body = parser_accept(p, "{");
  if (result->has_body)
    block(p);
  else
    parser_accept(p, ";");
  names_close_scope(p, scope);
  result->variables = PARSER_KEEP(p, &p->locals);
  result->variable_count = p->locals.count;
  result->registers = PARSER_KEEP(p, &p->registers);
  result->register_count = p->registers.count;
  lines_place_lifted_loads(p);
  result->instructions = PARSER_KEEP(p, &p->instructions);
  result->instruction_count = p->instructions.count;
  publish(p, name, result);
  p->function = NULL;
  p->where = (SourceLoc){0};
}

static PtxFunction *declared_function(Parser *p) {
  Token name = parser_expect_kind(p, TOKEN_WORD, "a function's name");
  const Binding *binding = names_find(p, name);
  if (binding && binding->function) return binding->function;
  parser_fail(p, "`%.*s` is not a function", TOKEN_TEXT(name));
  return NULL;
}

// alias = ".alias" name "," name ";"
static void alias(Parser *p) {
  Alias result = {.alias = declared_function(p)};
  parser_expect(p, ",");
  result.original = declared_function(p);
  parser_expect(p, ";");
  if (!p->failed) VEC_PUSH(&p->aliases, result);
}

// An alias shares the body and the variables of its original.
static void fill_alias(const Alias *pair) {
  PtxFunction copy = *pair->original;
  copy.name = pair->alias->name;
  copy.index = pair->alias->index;
  copy.linkage = pair->alias->linkage;
  *pair->alias = copy;
}

// target = ".target" word ("," word)*
static void target(Parser *p) {
  do {
    Token word = parser_expect_kind(p, TOKEN_WORD, "a target");
    if (word.length > 3 && memcmp(word.text, "sm_", 3) == 0)
      p->target =
          (unsigned)strtoul(arena_string(&p->scratch, word.text, word.length) + 3, NULL, 10);
  } while (parser_accept(p, ","));
}

// definition = linkage (function | variables)
static void definition(Parser *p) {
  PtxLinkage link = linkage(p);
  if (token_is(p->token, ".entry") || token_is(p->token, ".func"))
    function(p, link);
  else if (at_variables(p))
    parse_variables(p, link);
  else
    parser_expected(p, "a function or a variable");
}

// item = ".version" number | target | ".address_size" "64" | ".section" name "{" ... "}" | alias
//      | annotation | definition | ";"
static void item(Parser *p) {
  if (parser_accept(p, ".version")) {
    parser_expect_kind(p, TOKEN_F64, "a version");
  } else if (parser_accept(p, ".target")) {
    target(p);
  } else if (parser_accept(p, ".address_size")) {
    parser_expect(p, "64");
  } else if (parser_accept(p, ".section")) {
    parser_advance(p);
    parser_skip_group(p, "{", "}");
  } else if (parser_accept(p, ".alias")) {
    alias(p);
  } else if (!annotation(p) && !parser_accept(p, ";")) {
    definition(p);
  }
}

static const PtxModule *finish(Parser *p) {
  VEC_FOR_EACH (pair, &p->aliases) fill_alias(pair);
  PtxModule module = {.variables = PARSER_KEEP(p, &p->variables),
                      .variable_count = p->variables.count,
                      .functions = PARSER_KEEP(p, &p->functions),
                      .function_count = p->functions.count,
                      .target = p->target};
  return arena_copy(p->arena, &module, sizeof module);
}

static void free_parser(Parser *p) {
  arena_free(&p->scratch);
  map_free(&p->files);
  map_free(&p->spellings);
  map_free(&p->names);
  map_free(&p->numbered);
  VEC_FREE(&p->bound);
  VEC_FREE(&p->references);
  VEC_FREE(&p->variables);
  VEC_FREE(&p->functions);
  VEC_FREE(&p->aliases);
  VEC_FREE(&p->locals);
  VEC_FREE(&p->registers);
  VEC_FREE(&p->instructions);
  VEC_FREE(&p->operands);
}

// module = item*
const PtxModule *ptx_parse(Arena *arena, const char *text, size_t length, unsigned warp_size,
                           Diag *diag) {
  Parser p = {
      .warp_size = warp_size, .arena = arena, .diag = diag, .start = text, .end = text + length};
  lines_read_files(&p);
  p.token = lex_token(text, p.end);
  while (p.token.kind != TOKEN_END) item(&p);
  names_close_module(&p);
  const PtxModule *module = p.failed ? NULL : finish(&p);
  free_parser(&p);
  return module;
}
