// The device code of one device: PTX modules come in, are linked by name, and give kernels and
// variables. Callers serialize these functions.
#pragma once
#include "gpu/engine/site.h"
#include "gpu/memory/memory.h"

typedef struct Image Image;
typedef struct Module Module;
typedef struct Kernel Kernel;

// Its variables will lie in `memory`.
Image *image_create(AddressSpace *memory);
// Releases its variables, and with them its modules and kernels.
void image_destroy(Image *image);

// Parses a module. NULL on bad PTX. Add every module before asking for a kernel or variable that
// refers to it.
Module *image_add_module(Image *image, const char *ptx, size_t length, Diag *diag);
// What it was compiled for, as 80 for sm_80.
unsigned image_module_target(const Module *module);
// Makes a __managed__ variable live in `region`, with its first value. Call it before any use.
bool image_bind_variable(Module *module, const char *symbol, Region *region, Diag *diag);
// A __device__ or __constant__ variable, allocated and initialized at its first use.
Region *image_variable(Module *module, const char *symbol, Diag *diag);
// A kernel, decoded at the first request. NULL if it is missing or needs something unsupported,
// which `diag` then names.
const Kernel *image_kernel(Module *module, const char *symbol, Diag *diag);

typedef struct {
  uint32_t offset, bytes;
} KernelParameter;

typedef struct {
  const char *name; // demangled, without parameters
  SourceLoc where;
  const KernelParameter *parameters;
  size_t parameter_count;
  uint32_t parameter_bytes;
  uint32_t static_shared_bytes, local_bytes;
  uint32_t max_threads; // from __launch_bounds__, or 0
  const Site *sites;
  uint32_t site_count;
  // It has a fence, an access that acquires or releases, or a barrier for part of a block.
  bool has_fine_ordering;
  bool polls; // its threads can observe each other's progress
} KernelInfo;

const KernelInfo *kernel_info(const Kernel *kernel);
