#include "gpu/ir/link.h"

#include "gpu/ir/windows.h"

enum { FUNCTION_SPACING = 16 };

// A strong definition replaces a weak one; otherwise the first stays.
static void export_symbol(Linker *linker, Map *symbols, const char *name, PtxLinkage linkage,
                          const void *definition, size_t bytes) {
  if (linkage == LINK_VISIBLE || (linkage == LINK_WEAK && !map_get_name(symbols, name)))
    map_put_name(symbols, name, arena_copy(&linker->arena, definition, bytes));
}

const LinkedModule *link_add_module(Linker *linker, const PtxModule *ptx) {
  LinkedModule *module = ARENA_NEW(&linker->arena, LinkedModule, 1);
  module->linker = linker;
  module->ptx = ptx;
  module->first_function_address = FUNCTION_WINDOW + linker->function_count * FUNCTION_SPACING;
  linker->function_count += ptx->function_count;
  for (size_t i = 0; i < ptx->function_count; i++) {
    LinkedFunction own = {module, ptx->functions[i]};
    map_put_name(&module->functions, own.function->name, (void *)own.function);
    if (own.function->has_body)
      export_symbol(linker, &linker->functions, own.function->name, own.function->linkage, &own,
                    sizeof own);
  }
  for (size_t i = 0; i < ptx->variable_count; i++) {
    LinkedVariable own = {module, ptx->variables[i]};
    map_put_name(&module->variables, own.variable->name, (void *)own.variable);
    export_symbol(linker, &linker->variables, own.variable->name, own.variable->linkage, &own,
                  sizeof own);
  }
  VEC_PUSH(&linker->modules, module);
  return module;
}

void link_free(Linker *linker) {
  VEC_FOR_EACH (module, &linker->modules) {
    map_free(&(*module)->functions);
    map_free(&(*module)->variables);
  }
  VEC_FREE(&linker->modules);
  map_free(&linker->functions);
  map_free(&linker->variables);
  arena_free(&linker->arena);
}

LinkedFunction link_function(const LinkedModule *module, const PtxFunction *function) {
  if (function->has_body) return (LinkedFunction){module, function};
  const LinkedFunction *found = map_get_name(&module->linker->functions, function->name);
  return found ? *found : (LinkedFunction){0};
}

// As under nvcc without -rdc, a module uses its own definition if it has one.
LinkedVariable link_variable(const LinkedModule *module, const PtxVariable *variable) {
  if (variable->linkage != LINK_EXTERN) return (LinkedVariable){module, variable};
  const LinkedVariable *found = map_get_name(&module->linker->variables, variable->name);
  return found ? *found : (LinkedVariable){0};
}

uint64_t link_function_address(const LinkedModule *module, const PtxFunction *function) {
  LinkedFunction linked = link_function(module, function);
  if (!linked.function) linked = (LinkedFunction){module, function};
  return linked.module->first_function_address +
         (uint64_t)linked.function->index * FUNCTION_SPACING;
}

const PtxFunction *link_function_at(const LinkedModule *module, uint64_t address) {
  uint64_t index = (address - module->first_function_address) / FUNCTION_SPACING;
  return index < module->ptx->function_count ? module->ptx->functions[index] : NULL;
}

static void add_target(LinkedFunctions *targets, const LinkedModule *module,
                       const PtxFunction *function) {
  LinkedFunction linked = function ? link_function(module, function) : (LinkedFunction){0};
  if (linked.function && !linked.function->is_kernel) VEC_PUSH(targets, linked);
}

static void add_targets_in_code(LinkedFunctions *targets, const LinkedModule *module,
                                const PtxFunction *function) {
  for (size_t i = 0; i < function->instruction_count; i++) {
    const PtxInstruction *instruction = &function->instructions[i];
    if (strcmp(instruction->opcode, "call") == 0) continue;
    for (size_t k = 0; k < instruction->operand_count; k++)
      if (instruction->operands[k].kind == OPERAND_FUNCTION)
        add_target(targets, module, instruction->operands[k].function);
  }
}

LinkedFunctions link_indirect_targets(const Linker *linker) {
  LinkedFunctions targets = {0};
  VEC_FOR_EACH (module, &linker->modules) {
    const PtxModule *ptx = (*module)->ptx;
    for (size_t i = 0; i < ptx->variable_count; i++)
      for (size_t k = 0; k < ptx->variables[i]->relocation_count; k++)
        add_target(&targets, *module, ptx->variables[i]->relocations[k].function);
    for (size_t i = 0; i < ptx->function_count; i++)
      add_targets_in_code(&targets, *module, ptx->functions[i]);
  }
  return targets;
}
