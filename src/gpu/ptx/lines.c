// The `.file` and `.loc` directives, which tie instructions to the user's source.
#include "base/alloc.h"
#include "base/text.h"
#include "gpu/ptx/parser.h"

static bool is_octal(char c) { return c >= '0' && c <= '7'; }

// The bytes of a string token, which has C's escapes.
static void append_unquoted(Text *text, Token string) {
  static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";
  for (size_t i = 1; i + 1 < string.length; i++) {
    char byte = string.text[i];
    if (byte == '\\' && is_octal(string.text[i + 1])) {
      int value = 0;
      for (int digits = 0; digits < 3 && is_octal(string.text[i + 1]); digits++)
        value = 8 * value + string.text[++i] - '0';
      byte = (char)value;
    } else if (byte == '\\') {
      byte = string.text[++i];
      const char *letter = memchr(letters, byte, sizeof letters - 1);
      if (letter) byte = controls[letter - letters];
    }
    text_append(text, &byte, 1);
  }
}

PtxOperand parse_string(Parser *p) {
  Text text = {0};
  text_format(&text, "\"");
  append_unquoted(&text, parser_advance(p));
  return (PtxOperand){.kind = OPERAND_SPECIAL, .name = text_move(p->arena, &text)};
}

// file = ".file" integer string? string ("," integer)*
// With two strings the first is a directory.
void parse_file(Parser *p) {
  uint64_t number = parser_expect_kind(p, TOKEN_INTEGER, "a file number").bits;
  Text path = {0};
  append_unquoted(&path, parser_expect_kind(p, TOKEN_STRING, "a file name"));
  if (p->token.kind == TOKEN_STRING) {
    if (p->token.text[1] == '/') text_free(&path);
    if (path.length && path.bytes[path.length - 1] != '/') text_append(&path, "/", 1);
    append_unquoted(&path, parser_advance(p));
  }
  while (parser_accept(p, ",")) parser_expect_kind(p, TOKEN_INTEGER, "a time or a size");
  void **known = map_slot(&p->files, &number, sizeof number);
  if (!*known || strcmp(*known, text_string(&path)) != 0)
    *known = arena_string(p->arena, text_string(&path), path.length);
  text_free(&path);
}

static bool starts_its_line(const Parser *p, const char *place) {
  while (place > p->start && (place[-1] == ' ' || place[-1] == '\t')) place--;
  return place == p->start || place[-1] == '\n';
}

// Clang lists the files last, but an error in the middle should already name one. A faulty
// directive is left for the main pass to report.
void lines_read_files(Parser *p) {
  static const char directive[] = ".file";
  for (const char *next = p->start;
       (next = memmem(next, (size_t)(p->end - next), directive, sizeof directive - 1)); next++) {
    if (!starts_its_line(p, next)) continue;
    p->token = lex_token(next, p->end);
    if (parser_accept(p, directive)) parse_file(p);
    if (p->failed) break;
  }
  p->failed = false;
  *p->diag = (Diag){0};
  p->own_place =
      (SourceLoc){map_get(&p->files, &(uint64_t){OWN_FILE_NUMBER}, sizeof(uint64_t)), 1, 0};
  p->own_next = p->start;
}

void lines_begin_statement(Parser *p) {
  if (!p->own_place.file) return;
  for (; p->own_next < p->token.text; p->own_next++) p->own_place.line += *p->own_next == '\n';
  p->where = p->own_place;
  if (p->function && !p->function->where.line) p->function->where = p->where;
}

static SourceLoc parse_position(Parser *p) {
  uint64_t file = parser_expect_kind(p, TOKEN_INTEGER, "a file number").bits;
  uint64_t line = parser_expect_kind(p, TOKEN_INTEGER, "a line number").bits;
  uint64_t column = p->token.kind == TOKEN_INTEGER ? parser_advance(p).bits : 0;
  return (SourceLoc){map_get(&p->files, &file, sizeof file), (uint32_t)line, (uint32_t)column};
}

// loc = ".loc" position ("," "function_name" label offset? | "," "inlined_at" position)*
void parse_loc(Parser *p) {
  SourceLoc where = parse_position(p);
  while (parser_accept(p, ",")) {
    if (parser_accept(p, "inlined_at")) {
      SourceLoc caller = parse_position(p);
      if (!where.line) where = caller;
    } else {
      parser_expect(p, "function_name");
      parser_advance(p);
      parse_offset(p);
    }
  }
  p->has_no_line = !where.line;
  if (!where.line || !p->function) return;
  p->where = where;
  if (p->function->where.line) return;
  p->function->where = where;
  VEC_FOR_EACH (earlier, &p->instructions) earlier->where = where;
}

// The next instruction with a line that a register's value reaches.
typedef struct {
  SourceLoc where;
  size_t index;
} Use;

static void note_use(Use *uses, const PtxOperand *operand, Use use) {
  if (operand->kind == OPERAND_REGISTER) uses[operand->index] = use;
  for (size_t i = 0; i < operand->item_count; i++) note_use(uses, &operand->items[i], use);
}

static Use next_use(const Use *uses, const PtxOperand *result) {
  Use use = result->kind == OPERAND_REGISTER ? uses[result->index] : (Use){0};
  for (size_t i = 0; result->kind == OPERAND_VECTOR && i < result->item_count && !use.index; i++)
    use = next_use(uses, &result->items[i]);
  return use;
}

// The optimizer takes the line from a load that it lifts out of a loop, or out of an if and its
// else. The line before is then the `for` or the `if`, but its value still goes where it stood.
void lines_place_lifted_loads(Parser *p) {
  if (p->failed) return;
  Use *uses = alloc_zeroed(p->registers.count, sizeof *uses);
  bool *heads_loop = alloc_zeroed(p->instructions.count + 1, sizeof *heads_loop);
  size_t border = SIZE_MAX; // the next instruction that is in a loop or after a branch
  for (size_t i = p->instructions.count; i-- > 0;) {
    PtxInstruction *in = &p->instructions.items[i];
    bool branches = in->operand_count && in->operands->kind == OPERAND_LABEL;
    if (branches) heads_loop[in->operands->index] = true;
    if (branches || heads_loop[i + 1]) border = i + 1;
    if (!in->operand_count) continue;
    bool passes_on = in->had_no_line || strcmp(in->opcode, "mov") == 0;
    Use use = passes_on ? next_use(uses, in->operands) : (Use){in->where, i};
    if (!use.index) continue;
    if (use.index >= border && strcmp(in->opcode, "ld") == 0) in->where = use.where;
    for (size_t k = 1; k < in->operand_count; k++) note_use(uses, &in->operands[k], use);
  }
  free(heads_loop);
  free(uses);
}
