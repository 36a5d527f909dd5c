// Scopes: what each name stands for, and the uses that must wait for a later declaration.
#include "gpu/ptx/parser.h"

enum { MAX_REGISTERS = 1 << 22 };

static Binding *find_in(const Map *map, const char *text, size_t length) {
  Binding **visible = map_get(map, text, length);
  return visible ? *visible : NULL;
}

Binding *names_find(const Parser *p, Token name) {
  return find_in(&p->names, name.text, name.length);
}

static Binding *declare_in(Parser *p, Map *map, Token name, Binding binding) {
  void **slot = map_slot(map, name.text, name.length);
  if (!*slot) *slot = ARENA_NEW(&p->scratch, Binding *, 1);
  binding.visible = *slot;
  binding.hidden = *binding.visible;
  binding.depth = p->depth;
  if (binding.hidden && binding.hidden->depth == p->depth)
    parser_fail(p, "`%.*s` is declared twice%s", TOKEN_TEXT(name),
                p->depth ? "; inline asm that declares names needs its own { }" : "");
  *binding.visible = arena_copy(&p->scratch, &binding, sizeof binding);
  VEC_PUSH(&p->bound, *binding.visible);
  return *binding.visible;
}

Binding *names_declare(Parser *p, Token name, Binding binding) {
  return declare_in(p, &p->names, name, binding);
}

void names_declare_registers(Parser *p, Token name, PtxType type, uint32_t width, uint32_t count) {
  if (count > MAX_REGISTERS) parser_fail(p, "more than %d registers", MAX_REGISTERS);
  if (p->failed) return;
  Binding binding = {.kind = BOUND_REGISTERS, .type = type, .count = count, .width = width};
  binding.numbers = ARENA_NEW(&p->scratch, uint32_t, (size_t)(count ? count : 1) * width);
  declare_in(p, count ? &p->numbered : &p->names, name, binding);
}

// The innermost meaning of a name: declared as it is, or as the `*number`th of `prefix<count>`.
static Binding *find_with_number(const Parser *p, Token name, uint32_t *number) {
  Binding *found = names_find(p, name);
  *number = 0;
  uint32_t value = 0;
  size_t length = name.length;
  for (uint32_t scale = 1; length > 1 && scale <= MAX_REGISTERS; scale *= 10, length--) {
    char digit = name.text[length - 1];
    if (digit < '0' || digit > '9') break;
    value += scale * (uint32_t)(digit - '0');
  }
  Binding *range = length < name.length ? find_in(&p->numbered, name.text, length) : NULL;
  while (range && value >= range->count) range = range->hidden;
  if (!range || (found && found->depth >= range->depth)) return found;
  *number = value;
  return range;
}

// Registers are numbered at their first use, so that unused ones take no room in a warp.
static PtxOperand use_register(Parser *p, const Binding *binding, uint32_t element) {
  if (!binding->numbers[element]) {
    VEC_PUSH(&p->registers, binding->type);
    binding->numbers[element] = (uint32_t)p->registers.count;
  }
  return (PtxOperand){.kind = OPERAND_REGISTER, .index = binding->numbers[element] - 1};
}

// A `.v2` or `.v4` register is as many plain ones.
static PtxOperand use_vector(Parser *p, const Binding *binding, uint32_t number) {
  PtxOperand *items = ARENA_NEW(p->arena, PtxOperand, binding->width);
  for (uint32_t i = 0; i < binding->width; i++)
    items[i] = use_register(p, binding, number * binding->width + i);
  return (PtxOperand){.kind = OPERAND_VECTOR, .items = items, .item_count = binding->width};
}

static PtxOperand special(Parser *p, Token name) {
  return (PtxOperand){.kind = OPERAND_SPECIAL,
                      .name = arena_string(p->arena, name.text, name.length)};
}

// A name with a suffix: an element of a vector register, or something for the decoder to judge.
static PtxOperand suffixed_operand(Parser *p, Token name, const char *dot) {
  static const char elements[] = "xyzwrgba";
  uint32_t number = 0;
  Token stem = {.text = name.text, .length = (size_t)(dot - name.text)};
  const Binding *binding = find_with_number(p, stem, &number);
  const char *letter = name.length == stem.length + 2 ? strchr(elements, dot[1]) : NULL;
  uint32_t element = letter ? (uint32_t)(letter - elements) % 4 : UINT32_MAX;
  if (!binding || binding->width < 2 || element >= binding->width) return special(p, name);
  return use_register(p, binding, number * binding->width + element);
}

// Until it is resolved it is a label with a name, whose `index` says that only a plain label will
// do.
PtxOperand names_forward_operand(Parser *p, Token name) {
  p->has_forward_names = true;
  return (PtxOperand){.kind = OPERAND_LABEL, .name = name.text, .bits = name.length};
}

PtxOperand names_operand(Parser *p, Token name) {
  uint32_t number = 0;
  const Binding *binding = find_with_number(p, name, &number);
  if (!binding) {
    const char *dot = memchr(name.text, '.', name.length);
    if (dot) return suffixed_operand(p, name, dot);
    return *name.text == '%' ? special(p, name) : names_forward_operand(p, name);
  }
  switch (binding->kind) {
  case BOUND_REGISTERS:
    return binding->width > 1 ? use_vector(p, binding, number) : use_register(p, binding, number);
  case BOUND_VARIABLE: return (PtxOperand){.kind = OPERAND_VARIABLE, .variable = binding->variable};
  case BOUND_FUNCTION: return (PtxOperand){.kind = OPERAND_FUNCTION, .function = binding->function};
  default: return names_forward_operand(p, name); // a label of this scope may yet hide it
  }
}

void names_defer(Parser *p, const PtxOperand *operands, size_t count) {
  for (size_t i = 0; i < count; i++) {
    PtxOperand *operand = (PtxOperand *)&operands[i];
    names_defer(p, operand->items, operand->item_count);
    if (operand->kind != OPERAND_LABEL) continue;
    Token name = {TOKEN_WORD, operand->name, operand->bits, 0};
    VEC_PUSH(&p->references, (Reference){.name = name, .operand = operand, .where = p->where});
  }
}

static void fail_at(Parser *p, const Reference *reference, const char *fault) {
  p->where = reference->where;
  p->token = reference->name;
  parser_fail(p, "`%.*s` %s", TOKEN_TEXT(reference->name), fault);
}

static void resolve(Parser *p, const Reference *reference, const Binding *binding) {
  PtxOperand *operand = reference->operand;
  if (binding->kind == BOUND_REGISTERS) {
    fail_at(p, reference, "is a register that cannot be used here");
  } else if (binding->kind == BOUND_LABEL) {
    if (operand && !operand->offset && !(operand->index && binding->label.items))
      *operand = binding->label;
    else
      fail_at(p, reference, "is a label that cannot be used here");
  } else if (operand && operand->index) {
    fail_at(p, reference, "is not a label");
  } else if (operand) {
    *operand = (PtxOperand){.kind = binding->variable ? OPERAND_VARIABLE : OPERAND_FUNCTION,
                            .offset = operand->offset,
                            .variable = binding->variable,
                            .function = binding->function};
  } else {
    reference->relocation->variable = binding->variable;
    reference->relocation->function = binding->function;
  }
}

static void resolve_since(Parser *p, size_t first) {
  size_t waiting = first;
  for (size_t i = first; i < p->references.count && !p->failed; i++) {
    Reference reference = p->references.items[i];
    const Binding *binding = names_find(p, reference.name);
    if (binding && binding->depth == p->depth)
      resolve(p, &reference, binding);
    else
      p->references.items[waiting++] = reference;
  }
  p->references.count = waiting;
}

Scope names_open_scope(Parser *p) {
  p->depth++;
  return (Scope){p->bound.count, p->references.count};
}

void names_close_scope(Parser *p, Scope scope) {
  resolve_since(p, scope.references);
  while (p->bound.count > scope.bound) {
    const Binding *binding = p->bound.items[--p->bound.count];
    *binding->visible = binding->hidden;
  }
  p->depth--;
}

void names_close_module(Parser *p) {
  resolve_since(p, 0);
  if (p->references.count && !p->failed) fail_at(p, &p->references.items[0], "is not declared");
}
