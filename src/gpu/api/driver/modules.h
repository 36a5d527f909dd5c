// The driver's objects for code. A module is files of PTX that are linked only with each other, in
// one context. A library is the same for any context, and becomes a module in each that uses it.
#pragma once
#include "base/strings.h"
#include "gpu/api/cudart/cards.h"
#include "gpu/context/code.h"

typedef struct CUmod_st {
  Handle handle;
  Context *context;
  const struct CUlib_st *library; // that it stands for, or NULL
  Image *image;
  VEC(CodeFile *) files;
  VEC(struct CUfunc_st *) functions; // all its kernels
} LoadedModule;

typedef struct CUfunc_st {
  Handle handle;
  LoadedModule *module;
  KernelFunction *function;
  // For a launch in several steps:
  dim3 block;
  unsigned shared_bytes;
  VEC(uint8_t) parameters;
} ModuleFunction;

typedef struct CUlib_st {
  Handle handle;
  Arena arena;
  Strings files;
  VEC(LoadedModule *) modules;     // by context; one may be gone, or NULL
  VEC(struct CUkern_st *) kernels; // in the order of each module's functions
} CodeLibrary;

typedef struct CUkern_st {
  Handle handle;
  CodeLibrary *library;
  size_t index;
} LibraryKernel;

// In the current context.
cudaError_t module_create(const Strings *files, LoadedModule **module);
// None of its kernels may be running.
void module_destroy(LoadedModule *module);
void modules_reset(const Context *context);
// The one that holds this decoded kernel, or NULL if it is the runtime's.
const LoadedModule *module_of(const Kernel *kernel);
// The kernel that the module's device code names by this address, or NULL.
KernelFunction *module_function_at(const LoadedModule *module, uint64_t address);
// Its place among the module's functions. The kernel is decoded, and so may be refused.
cudaError_t module_find_function(LoadedModule *module, const char *name, size_t *index);
cudaError_t module_find_variable(const LoadedModule *module, const char *name, Region **region);

// For the current context.
cudaError_t library_module(CodeLibrary *library, LoadedModule **module);

// These take a function or a library's kernel, which any call accepts in a function's place.
bool modules_know(const void *handle);
cudaError_t modules_resolve(const void *handle, ModuleFunction **function);
cudaError_t modules_function(const void *handle, KernelFunction **function);
