// Modules, the links between them, and their variables.
#include "gpu/engine/image.h"

#include "base/demangle.h"
#include "base/map.h"
#include "base/vec.h"
#include "gpu/engine/decode/decode.h"
#include "gpu/engine/link.h"
#include "gpu/memory/address.h"

typedef struct {
  Module *module;
  const PtxVariable *variable;
} LinkedVariable;

struct Module {
  Image *image;
  const PtxModule *ptx;
  uint64_t first_function_address;
  Map functions, variables; // its own, by name
  Map regions;              // by PtxVariable pointer
  const Kernel **kernels;   // by function index
};

struct Image {
  AddressSpace *memory;
  VEC(Module *) modules;
  VEC(Region *) owned_regions;
  Map functions, variables; // visible definitions by name: LinkedFunction and LinkedVariable
  uint64_t function_count;
  Arena arena;
};

enum { FUNCTION_SPACING = 16 };

// Findings and freed regions point to names and source files long after an image is gone.
static Arena lasting;

Image *image_create(AddressSpace *memory) {
  Image *image = alloc_zeroed(1, sizeof *image);
  image->memory = memory;
  return image;
}

void image_destroy(Image *image) {
  VEC_FOR_EACH (region, &image->owned_regions) {
    if (!(*region)->freed) memory_release(image->memory, *region);
  }
  VEC_FOR_EACH (module, &image->modules) {
    map_free(&(*module)->functions);
    map_free(&(*module)->variables);
    map_free(&(*module)->regions);
  }
  VEC_FREE(&image->owned_regions);
  VEC_FREE(&image->modules);
  map_free(&image->functions);
  map_free(&image->variables);
  arena_free(&image->arena);
  free(image);
}

// A strong definition replaces a weak one; otherwise the first stays.
static void export_symbol(Image *image, Map *symbols, const char *name, PtxLinkage linkage,
                          const void *definition, size_t bytes) {
  if (linkage == LINK_VISIBLE || (linkage == LINK_WEAK && !map_get_name(symbols, name)))
    map_put_name(symbols, name, arena_copy(&image->arena, definition, bytes));
}

unsigned image_module_target(const Module *module) { return module->ptx->target; }

Module *image_add_module(Image *image, const char *ptx, size_t length, Diag *diag) {
  const PtxModule *parsed = ptx_parse(&lasting, ptx, length, diag);
  if (!parsed) return NULL;
  Module *module = ARENA_NEW(&image->arena, Module, 1);
  module->image = image;
  module->ptx = parsed;
  module->kernels = ARENA_NEW(&image->arena, const Kernel *, parsed->function_count);
  module->first_function_address = FUNCTION_WINDOW + image->function_count * FUNCTION_SPACING;
  image->function_count += parsed->function_count;
  for (size_t i = 0; i < parsed->function_count; i++) {
    LinkedFunction own = {module, parsed->functions[i]};
    map_put_name(&module->functions, own.function->name, (void *)own.function);
    if (own.function->has_body)
      export_symbol(image, &image->functions, own.function->name, own.function->linkage, &own,
                    sizeof own);
  }
  for (size_t i = 0; i < parsed->variable_count; i++) {
    LinkedVariable own = {module, parsed->variables[i]};
    map_put_name(&module->variables, own.variable->name, (void *)own.variable);
    export_symbol(image, &image->variables, own.variable->name, own.variable->linkage, &own,
                  sizeof own);
  }
  VEC_PUSH(&image->modules, module);
  return module;
}

LinkedFunction link_function(Module *module, const PtxFunction *function) {
  if (function->has_body) return (LinkedFunction){module, function};
  const LinkedFunction *found = map_get_name(&module->image->functions, function->name);
  return found ? *found : (LinkedFunction){0};
}

uint64_t link_function_address(Module *module, const PtxFunction *function) {
  LinkedFunction linked = link_function(module, function);
  if (!linked.function) linked = (LinkedFunction){module, function};
  return linked.module->first_function_address +
         (uint64_t)linked.function->index * FUNCTION_SPACING;
}

// As under nvcc without -rdc, a module uses its own definition if it has one.
static LinkedVariable definition_of(Module *module, const PtxVariable *variable) {
  if (variable->linkage != LINK_EXTERN) return (LinkedVariable){module, variable};
  const LinkedVariable *found = map_get_name(&module->image->variables, variable->name);
  return found ? *found : (LinkedVariable){0};
}

static void **region_slot(LinkedVariable linked) {
  uintptr_t key = (uintptr_t)linked.variable;
  return map_slot(&linked.module->regions, &key, sizeof key);
}

static bool initialize(LinkedVariable linked, Region *region, Diag *diag) {
  const PtxVariable *variable = linked.variable;
  if (variable->initial_bytes) memcpy(region->bytes, variable->initial, variable->initial_bytes);
  for (size_t i = 0; i < variable->relocation_count; i++) {
    const PtxRelocation *relocation = &variable->relocations[i];
    uint64_t address;
    if (relocation->function) {
      address = link_function_address(linked.module, relocation->function);
    } else {
      const Region *target = link_variable(linked.module, relocation->variable, diag);
      if (!target) return false;
      address = target->address;
    }
    address = (address + (uint64_t)relocation->addend) >> relocation->shift;
    memcpy(region->bytes + relocation->offset, &address, relocation->bytes);
  }
  return true;
}

Region *link_variable(Module *module, const PtxVariable *variable, Diag *diag) {
  LinkedVariable linked = definition_of(module, variable);
  Region *region = linked.variable ? *region_slot(linked) : NULL;
  if (region) return region;
  const char *name = demangle_variable(&lasting, variable->name);
  if (!linked.variable) {
    diag_error(diag, "the device variable `%s` is declared, but no file defines it", name);
    return NULL;
  }
  PtxSpace space = linked.variable->space;
  if (space != PTX_GLOBAL && space != PTX_CONST) {
    diag_error(diag, "the address of `%s` is not known before a launch", name);
    return NULL;
  }
  region =
      memory_allocate(module->image->memory, space == PTX_CONST ? REGION_CONSTANT : REGION_VARIABLE,
                      linked.variable->bytes, name);
  if (!region) {
    diag_error(diag, "the host has no memory for the device variable `%s`", name);
    return NULL;
  }
  VEC_PUSH(&module->image->owned_regions, region);
  *region_slot(linked) = region; // first, since an initializer may point to itself
  return initialize(linked, region, diag) ? region : NULL;
}

static const PtxVariable *named_variable(Module *module, const char *symbol, Diag *diag) {
  const PtxVariable *variable = map_get_name(&module->variables, symbol);
  if (!variable) diag_error(diag, "the device code has no variable `%s`", symbol);
  return variable;
}

Region *image_variable(Module *module, const char *symbol, Diag *diag) {
  const PtxVariable *variable = named_variable(module, symbol, diag);
  return variable ? link_variable(module, variable, diag) : NULL;
}

bool image_bind_variable(Module *module, const char *symbol, Region *region, Diag *diag) {
  const PtxVariable *variable = named_variable(module, symbol, diag);
  if (!variable) return false;
  LinkedVariable linked = definition_of(module, variable);
  if (!linked.variable || linked.variable->bytes > region->size)
    return diag_error(diag, "the managed variable `%s` differs between host and device", symbol);
  *region_slot(linked) = region;
  memset(region->bytes, 0, region->size);
  return initialize(linked, region, diag);
}

const Kernel *image_kernel(Module *module, const char *symbol, Diag *diag) {
  const PtxFunction *declared = map_get_name(&module->functions, symbol);
  LinkedFunction linked = declared ? link_function(module, declared) : (LinkedFunction){0};
  if (!linked.function || !linked.function->is_kernel) {
    diag_error(diag, "the device code has no kernel `%s`", demangle_function(&lasting, symbol));
    return NULL;
  }
  const Kernel **kernel = &linked.module->kernels[linked.function->index];
  if (!*kernel) *kernel = decode_kernel(&lasting, linked, diag);
  return *kernel;
}

typedef VEC(LinkedFunction) Functions;

static void add_target(Functions *targets, Module *module, const PtxFunction *function) {
  LinkedFunction linked = function ? link_function(module, function) : (LinkedFunction){0};
  if (linked.function && !linked.function->is_kernel) VEC_PUSH(targets, linked);
}

static void add_targets_in_code(Functions *targets, Module *module, const PtxFunction *function) {
  for (size_t i = 0; i < function->instruction_count; i++) {
    const PtxInstruction *instruction = &function->instructions[i];
    if (strcmp(instruction->opcode, "call") == 0) continue;
    for (size_t k = 0; k < instruction->operand_count; k++)
      if (instruction->operands[k].kind == OPERAND_FUNCTION)
        add_target(targets, module, instruction->operands[k].function);
  }
}

LinkedFunction *link_indirect_targets(Module *module, size_t *count) {
  Functions targets = {0};
  VEC_FOR_EACH (other, &module->image->modules) {
    const PtxModule *ptx = (*other)->ptx;
    for (size_t i = 0; i < ptx->variable_count; i++)
      for (size_t k = 0; k < ptx->variables[i]->relocation_count; k++)
        add_target(&targets, *other, ptx->variables[i]->relocations[k].function);
    for (size_t i = 0; i < ptx->function_count; i++)
      add_targets_in_code(&targets, *other, ptx->functions[i]);
  }
  *count = targets.count;
  return targets.items;
}
