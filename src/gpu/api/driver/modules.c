#include "gpu/api/driver/modules.h"

#include "base/demangle.h"
#include "base/file.h"
#include "base/suggest.h"
#include "gpu/ptx/module.h"

static void add_function(LoadedModule *module, CodeFile *file, const char *symbol) {
  ModuleFunction *added = handle_create(&runtime.driver.functions, sizeof *added);
  *added = (ModuleFunction){added->handle, module, code_function(file, symbol), .block = {1, 1, 1}};
  VEC_PUSH(&module->functions, added);
}

static cudaError_t add_file(LoadedModule *module, const char *text) {
  Diag diag = {0};
  CodeFile *file = code_add_apart(module->context, module->image, text, &diag);
  if (!file && diag.where.file)
    return fail(cudaErrorInvalidPtx, "%s (%s:%u)", diag.message, path_name(diag.where.file),
                diag.where.line);
  if (!file) return fail(cudaErrorInvalidPtx, "%s", diag.message);
  const PtxModule *ptx = image_module_ptx(file->module);
  int own = device_capability(module->context->device);
  if (ptx->target > (unsigned)own)
    return fail(cudaErrorInvalidPtx, "the PTX is for sm_%u, and the card is sm_%d", ptx->target,
                own);
  VEC_PUSH(&module->files, file);
  for (size_t i = 0; i < ptx->function_count; i++)
    if (ptx->functions[i]->is_kernel && ptx->functions[i]->has_body)
      add_function(module, file, ptx->functions[i]->name);
  return cudaSuccess;
}

cudaError_t module_create(const Strings *files, LoadedModule **out) {
  Platform *platform = runtime.platform;
  LoadedModule *module = handle_create(&runtime.driver.modules, sizeof *module);
  *module = (LoadedModule){
      module->handle, runtime.context,
      .image = image_create(platform->memory, &platform->lasting, platform->device->sm->warp_size)};
  cudaError_t error = cudaSuccess;
  for (size_t i = 0; i < files->count && !error; i++) error = add_file(module, files->items[i]);
  if (error)
    module_destroy(module);
  else
    *out = module;
  return error;
}

void module_destroy(LoadedModule *module) {
  VEC_FOR_EACH (function, &module->functions) {
    VEC_FREE(&(*function)->parameters);
    handle_destroy(&runtime.driver.functions, &(*function)->handle);
  }
  VEC_FOR_EACH (file, &module->files) VEC_FREE(&(*file)->functions);
  VEC_FREE(&module->functions);
  VEC_FREE(&module->files);
  if (runtime.platform->repeats) launches_forget(&runtime.platform->repeats->launches);
  image_destroy(module->image);
  handle_destroy(&runtime.driver.modules, &module->handle);
}

void modules_reset(const Context *context) {
  FOR_EACH_LIVE (LoadedModule, module, &runtime.driver.modules)
    if (module->context == context) module_destroy(module);
}

const LoadedModule *module_of(const Kernel *kernel) {
  FOR_EACH_LIVE (LoadedModule, module, &runtime.driver.modules)
    VEC_FOR_EACH (function, &module->functions)
      if ((*function)->function->kernel == kernel) return module;
  return NULL;
}

KernelFunction *module_function_at(const LoadedModule *module, uint64_t address) {
  VEC_FOR_EACH (each, &module->functions) {
    KernelFunction *function = (*each)->function;
    const char *symbol = image_kernel_at(function->file->module, address);
    if (symbol && strcmp(symbol, function->symbol) == 0) return function;
  }
  return NULL;
}

static cudaError_t fail_no_kernel(const LoadedModule *module, const char *name) {
  Arena arena = {0};
  Strings symbols = {0};
  const char *help = NULL;
  VEC_FOR_EACH (function, &module->functions) {
    const char *symbol = (*function)->function->symbol, *plain = demangle_function(&arena, symbol);
    strings_add(&arena, &symbols, symbol);
    if (text_starts_with(plain, name) && strchr("<", plain[strlen(name)]))
      help = arena_format(&arena,
                          "C++ names it `%s`: declare it `extern \"C\"`, or get a template's "
                          "name from `nvrtcGetLoweredName`",
                          symbol);
  }
  const char *near = symbols.count ? suggest_name(name, symbols.items) : NULL;
  if (!help && near) help = arena_format(&arena, "did you mean `%s`?", near);
  fail_with((FailedCall){.code = cudaErrorSymbolNotFound, .help = help},
            "the module has no kernel `%s`", name);
  arena_free(&arena);
  return cudaErrorSymbolNotFound;
}

cudaError_t module_find_function(LoadedModule *module, const char *name, size_t *index) {
  if (!name) return fail_null("name");
  for (*index = 0; *index < module->functions.count; ++*index)
    if (!strcmp(module->functions.items[*index]->function->symbol, name))
      return modules_function(module->functions.items[*index], &(KernelFunction *){NULL});
  return fail_no_kernel(module, name);
}

// NVIDIA's compilers leave the name of a static variable as it is, and clang mangles it.
static bool is_named(const PtxVariable *variable, const char *name) {
  char *rest = NULL;
  return !strcmp(variable->name, name) ||
         (text_starts_with(variable->name, "_ZL") &&
          strtoul(variable->name + strlen("_ZL"), &rest, 10) == strlen(name) &&
          text_starts_with(rest, name));
}

cudaError_t module_find_variable(const LoadedModule *module, const char *name, Region **region) {
  if (!name) return fail_null("name");
  VEC_FOR_EACH (file, &module->files) {
    const PtxModule *ptx = image_module_ptx((*file)->module);
    for (size_t i = 0; i < ptx->variable_count; i++) {
      const PtxVariable *variable = ptx->variables[i];
      if (variable->space == PTX_SHARED || !is_named(variable, name)) continue;
      Failure failure;
      *region = code_variable(*file, variable->name, &failure);
      return *region ? cudaSuccess : fail_for(&failure);
    }
  }
  fail(cudaErrorSymbolNotFound, "the module has no variable `%s`", name);
  return cudaErrorSymbolNotFound;
}

cudaError_t library_module(CodeLibrary *library, LoadedModule **module) {
  while (library->modules.count <= runtime.context->number) VEC_PUSH(&library->modules, NULL);
  LoadedModule **own = &library->modules.items[runtime.context->number];
  if (!*own || !(*own)->handle.is_live || (*own)->library != library ||
      (*own)->context != runtime.context) {
    TRY(module_create(&library->files, own));
    (*own)->library = library;
  }
  *module = *own;
  return cudaSuccess;
}

bool modules_know(const void *handle) {
  return handle_find(&runtime.driver.functions, handle) ||
         handle_find(&runtime.driver.kernels, handle);
}

cudaError_t modules_resolve(const void *handle, ModuleFunction **function) {
  const Handle *known = handle_find(&runtime.driver.functions, handle);
  const LibraryKernel *kernel =
      known ? NULL : (const LibraryKernel *)handle_find(&runtime.driver.kernels, handle);
  if (kernel) known = &kernel->handle;
  if (!known || !known->is_live) {
    fail(cudaErrorInvalidResourceHandle,
         known ? "the function's module was already unloaded" : "the function is in no module");
    return cudaErrorInvalidResourceHandle;
  }
  LoadedModule *module = NULL;
  if (kernel) TRY(library_module(kernel->library, &module));
  *function = module ? module->functions.items[kernel->index] : (ModuleFunction *)known;
  return cudaSuccess;
}

cudaError_t modules_function(const void *handle, KernelFunction **function) {
  ModuleFunction *found = NULL;
  TRY(modules_resolve(handle, &found));
  *function = found->function;
  Failure failure;
  return function_load(*function, &failure) ? cudaSuccess : fail_for(&failure);
}
