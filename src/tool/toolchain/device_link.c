// As with nvcc, only what some kernel can reach counts. So the names in each kernel are followed to
// their definitions, and the names in those.
#include "tool/toolchain/device_link.h"

#include <stdlib.h>

#include "base/demangle.h"
#include "base/file.h"
#include "base/map.h"
#include "base/vec.h"
#include "tool/toolchain/device_symbols.h"

typedef struct {
  DeviceSymbol declared;
  bool is_reached;
} Symbol;

typedef struct {
  Arena *arena;
  Map symbols;  // by the address of the PtxFunction or PtxVariable
  Map exported; // by name
  VEC(Symbol *) imported, kernels, reached;
  const char *error;
} LinkedProgram;

static void add_module(LinkedProgram *program, const PtxModule *module) {
  for (size_t i = 0; i < device_symbol_count(module); i++) {
    Symbol *symbol = ARENA_NEW(program->arena, Symbol, 1);
    DeviceSymbol declared = symbol->declared = device_symbol_at(module, i);
    const void *key = declared.function ? (const void *)declared.function : declared.variable;
    *map_slot(&program->symbols, &key, sizeof key) = symbol;
    if (declared.is_exported) map_put_name(&program->exported, declared.name, symbol);
    if (declared.is_imported) VEC_PUSH(&program->imported, symbol);
    if (declared.is_kernel) VEC_PUSH(&program->kernels, symbol);
  }
}

// With PTX that does not parse, nobody can say what is missing, and the runtime explains it.
static bool add_file(LinkedProgram *program, const char *path) {
  PtxModules modules = {0};
  bool parses = device_modules_read(program->arena, path, &modules);
  VEC_FOR_EACH (module, &modules) add_module(program, *module);
  VEC_FREE(&modules);
  return parses;
}

static bool lacks_any(const LinkedProgram *program) {
  VEC_FOR_EACH (symbol, &program->imported) {
    if (!map_get_name(&program->exported, (*symbol)->declared.name)) return true;
  }
  return false;
}

static const char *describe_place(Arena *arena, SourceLoc where) {
  if (!where.file || !where.line) return "";
  const char *here = path_absolute(arena, "");
  return arena_format(
      arena, "%s:%u:%u: ", where.file + (text_starts_with(where.file, here) ? strlen(here) : 0),
      where.line, where.column);
}

static const char *describe(Arena *arena, const DeviceSymbol *missing, SourceLoc where) {
  return arena_format(
      arena,
      "%serror: the device %s `%s` is used, but no file defines it\n"
      "help: define it as it is declared, or also link the file that does\n",
      describe_place(arena, where), missing->variable ? "variable" : "function",
      (missing->variable ? demangle_variable : demangle_function)(arena, missing->name));
}

static void reach(LinkedProgram *program, Symbol *symbol) {
  if (!symbol->is_reached) VEC_PUSH(&program->reached, symbol);
  symbol->is_reached = true;
}

// `named` is a PtxFunction, a PtxVariable or NULL.
static void follow_name(LinkedProgram *program, const void *named, SourceLoc where) {
  Symbol *used = named ? map_get(&program->symbols, &named, sizeof named) : NULL;
  if (!used || program->error) return;
  Symbol *definition =
      used->declared.is_imported ? map_get_name(&program->exported, used->declared.name) : used;
  if (definition)
    reach(program, definition);
  else
    program->error = describe(program->arena, &used->declared, where);
}

static void follow_operands(LinkedProgram *program, const PtxOperand *operands, size_t count,
                            SourceLoc where) {
  for (size_t i = 0; i < count; i++) {
    follow_name(program, operands[i].function, where);
    follow_name(program, operands[i].variable, where);
    follow_operands(program, operands[i].items, operands[i].item_count, where);
  }
}

static void follow_definition(LinkedProgram *program, const DeviceSymbol *user) {
  for (size_t i = 0; user->function && i < user->function->instruction_count; i++) {
    const PtxInstruction *instruction = &user->function->instructions[i];
    follow_operands(program, instruction->operands, instruction->operand_count, instruction->where);
  }
  for (size_t i = 0; user->variable && i < user->variable->relocation_count; i++) {
    follow_name(program, user->variable->relocations[i].function, (SourceLoc){0});
    follow_name(program, user->variable->relocations[i].variable, (SourceLoc){0});
  }
}

static void find_missing(LinkedProgram *program, const Strings *linked) {
  for (size_t i = 0; i < linked->count; i++)
    if (strstr(path_name(linked->items[i]), ".so") && !add_file(program, linked->items[i])) return;
  VEC_FOR_EACH (kernel, &program->kernels) reach(program, *kernel);
  for (size_t i = 0; !program->error && i < program->reached.count; i++)
    follow_definition(program, &program->reached.items[i]->declared);
}

const char *device_link_check(Arena *arena, const char *executable, const Strings *linked) {
  LinkedProgram program = {.arena = arena};
  if (add_file(&program, executable) && lacks_any(&program)) find_missing(&program, linked);
  map_free(&program.symbols);
  map_free(&program.exported);
  VEC_FREE(&program.imported);
  VEC_FREE(&program.kernels);
  VEC_FREE(&program.reached);
  return program.error;
}
