// The calls that load modules and libraries, and find kernels and variables in them.
#include "gpu/api/driver/images.h"
#include "gpu/api/driver/modules.h"

// An image in memory, or in the file at `path`.
typedef struct {
  const char *image, *path;
  unsigned option_count;
  const CUjit_option *options;
  void **values;
} LoadRequest;

static cudaError_t load(LoadRequest request, Arena *arena, Strings *files, CUmodule *module) {
  JitLogs logs = {0};
  TRY(jit_read_options(request.option_count, request.options, request.values, &logs));
  if (request.path) TRY(image_read(arena, request.path, &request.image));
  TRY(jit_log(&logs, image_unpack(arena, request.image, request.path, files)));
  return jit_log(&logs, module_create(files, module));
}

// Modules

static CUresult load_module(CUmodule *module, LoadRequest request) {
  DRIVER_TRY(check_given(module, "new module"));
  Arena arena = {0};
  cudaError_t error = load(request, &arena, &(Strings){0}, module);
  arena_free(&arena);
  return driver_result(error);
}

CUresult cuModuleLoad(CUmodule *module, const char *path) {
  DRIVER_CALL(CONTEXT);
  return load_module(module, (LoadRequest){.path = path});
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  DRIVER_CALL(CONTEXT);
  return load_module(module, (LoadRequest){.image = image});
}

CUresult cuModuleLoadFatBinary(CUmodule *module, const void *image) {
  DRIVER_CALL(CONTEXT);
  return load_module(module, (LoadRequest){.image = image});
}

CUresult cuModuleLoadDataEx(CUmodule *module, const void *image, unsigned optionCount,
                            CUjit_option *options, void **values) {
  DRIVER_CALL(CONTEXT);
  return load_module(module, (LoadRequest){image, NULL, optionCount, options, values});
}

static cudaError_t check_module(CUmodule module, const void *result) {
  TRY(check_given(result, "result"));
  return check_handle(&runtime.driver.modules, module, cudaErrorInvalidResourceHandle);
}

static void unload(CUmodule module) {
  context_wait(module->context, WAIT_FOR_DEVICE, 0);
  module_destroy(module);
}

CUresult cuModuleUnload(CUmodule module) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_module(module, &module));
  if (module->library)
    return driver_result(fail(cudaErrorNotPermitted, "the module belongs to a library"));
  unload(module);
  return CUDA_SUCCESS;
}

CUresult cuModuleGetLoadingMode(CUmoduleLoadingMode *mode) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_given(mode, "result"));
  *mode = CU_MODULE_LAZY_LOADING;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  DRIVER_CALL(INIT);
  size_t index = 0;
  DRIVER_TRY(check_module(module, function));
  DRIVER_TRY(module_find_function(module, name, &index));
  *function = module->functions.items[index];
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunctionCount(unsigned *count, CUmodule module) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_module(module, count));
  *count = (unsigned)module->functions.count;
  return CUDA_SUCCESS;
}

CUresult cuModuleEnumerateFunctions(CUfunction *functions, unsigned count, CUmodule module) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_module(module, functions));
  for (size_t i = 0; i < count && i < module->functions.count; i++)
    functions[i] = module->functions.items[i];
  return CUDA_SUCCESS;
}

static cudaError_t get_global(CUdeviceptr *address, size_t *bytes, CUmodule module,
                              const char *name) {
  Region *region = NULL;
  TRY(check_module(module, address ? (void *)address : bytes));
  TRY(module_find_variable(module, name, &region));
  if (address) *address = region->address;
  if (bytes) *bytes = region->size;
  return cudaSuccess;
}

CUresult cuModuleGetGlobal(CUdeviceptr *address, size_t *bytes, CUmodule module, const char *name) {
  DRIVER_CALL(INIT);
  return driver_result(get_global(address, bytes, module, name));
}
ALSO_V2(cuModuleGetGlobal);

// Libraries

static void destroy_library(CUlibrary library) {
  FOR_EACH_LIVE (LoadedModule, module, &runtime.driver.modules)
    if (module->library == library) unload(module);
  VEC_FOR_EACH (kernel, &library->kernels)
    handle_destroy(&runtime.driver.kernels, &(*kernel)->handle);
  VEC_FREE(&library->kernels);
  VEC_FREE(&library->modules);
  arena_free(&library->arena);
  handle_destroy(&runtime.driver.libraries, &library->handle);
}

// Its first module, which tells its kernels, goes to the current context or else the first card's.
static CUresult load_library(CUlibrary *out, LoadRequest request) {
  DRIVER_TRY(check_given(out, "new library"));
  CUlibrary library = handle_create(&runtime.driver.libraries, sizeof *library);
  *library = (CodeLibrary){.handle = library->handle};
  CUmodule module = NULL;
  cudaError_t error = load(request, &library->arena, &library->files, &module);
  if (error) {
    destroy_library(library);
    return driver_result(error);
  }
  module->library = library;
  for (unsigned i = 0; i <= module->context->number; i++) VEC_PUSH(&library->modules, NULL);
  VEC_LAST(&library->modules) = module;
  for (size_t i = 0; i < module->functions.count; i++) {
    CUkernel kernel = handle_create(&runtime.driver.kernels, sizeof *kernel);
    *kernel = (LibraryKernel){kernel->handle, library, i};
    VEC_PUSH(&library->kernels, kernel);
  }
  *out = library;
  return CUDA_SUCCESS;
}

// A library's own options only spare a card's driver a copy.
CUresult cuLibraryLoadData(CUlibrary *library, const void *image, CUjit_option *options,
                           void **values, unsigned optionCount, CUlibraryOption *libraryOptions,
                           void **libraryValues, unsigned libraryOptionCount) {
  DRIVER_CALL(INIT);
  (void)libraryOptions, (void)libraryValues, (void)libraryOptionCount;
  return load_library(library, (LoadRequest){image, NULL, optionCount, options, values});
}

CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *options,
                               void **values, unsigned optionCount, CUlibraryOption *libraryOptions,
                               void **libraryValues, unsigned libraryOptionCount) {
  DRIVER_CALL(INIT);
  (void)libraryOptions, (void)libraryValues, (void)libraryOptionCount;
  return load_library(library, (LoadRequest){NULL, path, optionCount, options, values});
}

static cudaError_t check_library(CUlibrary library, const void *result) {
  TRY(check_given(result, "result"));
  return check_handle(&runtime.driver.libraries, library, cudaErrorInvalidResourceHandle);
}

static cudaError_t open_library(CUlibrary library, const void *result, CUmodule *module) {
  TRY(check_library(library, result));
  return library_module(library, module);
}

CUresult cuLibraryUnload(CUlibrary library) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_library(library, &library));
  destroy_library(library);
  return CUDA_SUCCESS;
}

CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary library, const char *name) {
  DRIVER_CALL(INIT);
  CUmodule module = NULL;
  size_t index = 0;
  DRIVER_TRY(open_library(library, kernel, &module));
  DRIVER_TRY(module_find_function(module, name, &index));
  *kernel = library->kernels.items[index];
  return CUDA_SUCCESS;
}

CUresult cuLibraryGetKernelCount(unsigned *count, CUlibrary library) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_library(library, count));
  *count = (unsigned)library->kernels.count;
  return CUDA_SUCCESS;
}

CUresult cuLibraryEnumerateKernels(CUkernel *kernels, unsigned count, CUlibrary library) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_library(library, kernels));
  for (size_t i = 0; i < count && i < library->kernels.count; i++)
    kernels[i] = library->kernels.items[i];
  return CUDA_SUCCESS;
}

CUresult cuLibraryGetModule(CUmodule *module, CUlibrary library) {
  DRIVER_CALL(CONTEXT);
  return driver_result(open_library(library, module, module));
}

CUresult cuLibraryGetGlobal(CUdeviceptr *address, size_t *bytes, CUlibrary library,
                            const char *name) {
  DRIVER_CALL(CONTEXT);
  CUmodule module = NULL;
  DRIVER_TRY(open_library(library, &module, &module));
  return driver_result(get_global(address, bytes, module, name));
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel kernel) {
  DRIVER_CALL(CONTEXT);
  DRIVER_TRY(check_given(function, "result"));
  return driver_result(modules_resolve(kernel, function));
}

CUresult cuFuncGetModule(CUmodule *module, CUfunction function) {
  DRIVER_CALL(INIT);
  DRIVER_TRY(check_given(module, "result"));
  DRIVER_TRY(modules_resolve(function, &function));
  *module = function->module;
  return CUDA_SUCCESS;
}
