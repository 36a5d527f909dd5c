// Gives linked modules' variables their memory, and decodes their kernels.
#include "gpu/engine/image.h"

#include "base/demangle.h"
#include "gpu/engine/compile/version.h"
#include "gpu/engine/interpret/translate.h"
#include "gpu/engine/kernel.h"
#include "gpu/ir/build.h"

struct Module {
  Image *image;
  const LinkedModule *linked;
};

struct Image {
  AddressSpace *memory;
  GraphOptions options;
  Linker linker;
  CodeStore *store;
  Map regions, kernels; // by the address of a PtxVariable and of a PtxFunction
  VEC(Region *) owned_regions;
  VEC(Kernel *) owned_kernels;
  Arena arena;
};

Image *image_create(AddressSpace *memory, Arena *lasting, unsigned warp_size) {
  Image *image = alloc_zeroed(1, sizeof *image);
  image->memory = memory;
  image->options = (GraphOptions){warp_size, lasting, .dump = {getenv("WARPLAB_DUMP"), stderr}};
  image->store = code_store_create(memory, image->options.dump);
  return image;
}

void image_destroy(Image *image) {
  code_store_destroy(image->store);
  VEC_FOR_EACH (region, &image->owned_regions) {
    if (!(*region)->freed) memory_release(image->memory, *region);
  }
  VEC_FOR_EACH (kernel, &image->owned_kernels) {
    graph_free(&(*kernel)->graph);
    roots_free(&(*kernel)->roots);
    free((*kernel)->varies);
  }
  VEC_FREE(&image->owned_regions);
  VEC_FREE(&image->owned_kernels);
  map_free(&image->regions);
  map_free(&image->kernels);
  link_free(&image->linker);
  arena_free(&image->arena);
  free(image);
}

const PtxModule *image_module_ptx(const Module *module) { return module->linked->ptx; }

unsigned image_module_target(const Module *module) { return module->linked->ptx->target; }

Module *image_add_module(Image *image, const char *ptx, size_t length, Diag *diag) {
  const PtxModule *parsed =
      ptx_parse(image->options.lasting, ptx, length, image->options.warp_size, diag);
  if (!parsed) return NULL;
  Module module = {image, link_add_module(&image->linker, parsed)};
  return arena_copy(&image->arena, &module, sizeof module);
}

static void **slot_by_address(Map *map, const void *address) {
  uintptr_t key = (uintptr_t)address;
  return map_slot(map, &key, sizeof key);
}

static Region *place_variable(Image *image, const LinkedModule *module, const PtxVariable *variable,
                              Diag *diag);

static bool initialize(Image *image, LinkedVariable linked, Region *region, Diag *diag) {
  const PtxVariable *variable = linked.variable;
  if (variable->initial_bytes) memcpy(region->bytes, variable->initial, variable->initial_bytes);
  for (size_t i = 0; i < variable->relocation_count; i++) {
    const PtxRelocation *relocation = &variable->relocations[i];
    uint64_t address;
    if (relocation->function) {
      address = link_function_address(linked.module, relocation->function);
    } else {
      const Region *target = place_variable(image, linked.module, relocation->variable, diag);
      if (!target) return false;
      address = target->address;
    }
    address = (address + (uint64_t)relocation->addend) >> relocation->shift;
    memcpy(region->bytes + relocation->offset, &address, relocation->bytes);
  }
  return true;
}

// The storage of a global or constant variable, or NULL.
static Region *place_variable(Image *image, const LinkedModule *module, const PtxVariable *variable,
                              Diag *diag) {
  LinkedVariable linked = link_variable(module, variable);
  Region *region = linked.variable ? *slot_by_address(&image->regions, linked.variable) : NULL;
  if (region) return region;
  const char *name = demangle_variable(image->options.lasting, variable->name);
  if (!linked.variable) {
    diag_error(diag, UNDEFINED_VARIABLE, name);
    return NULL;
  }
  PtxSpace space = linked.variable->space;
  if (space != PTX_GLOBAL && space != PTX_CONST) {
    diag_error(diag, "the address of `%s` is not known before a launch", name);
    return NULL;
  }
  region = memory_allocate(image->memory, space == PTX_CONST ? REGION_CONSTANT : REGION_VARIABLE,
                           linked.variable->bytes, name);
  if (!region) {
    diag_error(diag, "the host has no memory for the device variable `%s`", name);
    return NULL;
  }
  VEC_PUSH(&image->owned_regions, region);
  // First, since an initializer may point to itself.
  *slot_by_address(&image->regions, linked.variable) = region;
  return initialize(image, linked, region, diag) ? region : NULL;
}

static const PtxVariable *named_variable(const Module *module, const char *symbol, Diag *diag) {
  const PtxVariable *variable = map_get_name(&module->linked->variables, symbol);
  if (!variable) diag_error(diag, "the device code has no variable `%s`", symbol);
  return variable;
}

Region *image_variable(Module *module, const char *symbol, Diag *diag) {
  const PtxVariable *variable = named_variable(module, symbol, diag);
  return variable ? place_variable(module->image, module->linked, variable, diag) : NULL;
}

bool image_bind_variable(Module *module, const char *symbol, Region *region, bool initializes,
                         Diag *diag) {
  const PtxVariable *variable = named_variable(module, symbol, diag);
  if (!variable) return false;
  LinkedVariable linked = link_variable(module->linked, variable);
  if (!linked.variable || linked.variable->bytes > region->size)
    return diag_error(diag, "the managed variable `%s` differs between host and device", symbol);
  *slot_by_address(&module->image->regions, linked.variable) = region;
  if (!initializes) return true;
  memset(region->bytes, 0, region->size);
  return initialize(module->image, linked, region, diag);
}

static bool place_variables_of(Image *image, Kernel *kernel, Diag *diag) {
  size_t count = kernel->graph.variables.count;
  kernel->variable_addresses = ARENA_NEW(&image->arena, uint64_t, count);
  for (size_t i = 0; i < count; i++) {
    LinkedVariable linked = kernel->graph.variables.items[i];
    const Region *region = place_variable(image, linked.module, linked.variable, diag);
    if (!region) return false;
    kernel->variable_addresses[i] = region->address;
  }
  return true;
}

static const Kernel *decode(Image *image, LinkedFunction linked, Diag *diag) {
  Kernel *kernel = ARENA_NEW(&image->arena, Kernel, 1);
  VEC_PUSH(&image->owned_kernels, kernel);
  kernel->store = image->store;
  if (!graph_build(&kernel->graph, linked, &image->options, diag)) return NULL;
  kernel->varies = analyze_variation(&kernel->graph);
  kernel->roots = analyze_roots(&kernel->graph);
  kernel->resources = analyze_resources(&kernel->graph, kernel->varies);
  kernel->program =
      translate_graph(&image->arena, &kernel->graph, kernel->varies, image->options.dump, diag);
  if (kernel->program && place_variables_of(image, kernel, diag)) return kernel;
  diag->where = linked.function->where;
  return NULL;
}

const Kernel *image_kernel(Module *module, const char *symbol, Diag *diag) {
  Image *image = module->image;
  const PtxFunction *declared = map_get_name(&module->linked->functions, symbol);
  LinkedFunction linked = declared ? link_function(module->linked, declared) : (LinkedFunction){0};
  if (!linked.function || !linked.function->is_kernel) {
    diag_error(diag, "the device code has no kernel `%s`",
               demangle_function(&image->arena, symbol));
    return NULL;
  }
  void **kernel = slot_by_address(&image->kernels, linked.function);
  if (!*kernel) *kernel = (void *)decode(image, linked, diag);
  return *kernel;
}

const char *image_kernel_at(const Module *module, uint64_t address) {
  const PtxFunction *function = link_function_at(module->linked, address);
  return function && function->is_kernel && function->has_body ? function->name : NULL;
}

const KernelInfo *kernel_info(const Kernel *kernel) { return kernel->graph.info; }
