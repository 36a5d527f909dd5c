// The device code of one device: PTX modules come in, are linked by name, and give kernels and
// variables. Callers serialize these functions.
#pragma once
#include "base/arena.h"
#include "gpu/ir/kernel_info.h"
#include "gpu/memory/memory.h"

typedef struct PtxModule PtxModule;
typedef struct Image Image;
typedef struct Module Module;
typedef struct Kernel Kernel;

// Its variables will lie in `memory`, which several images may share: a module that is to stay by
// itself gets an image of its own. Every KernelInfo and name goes into `lasting`, since findings,
// regions and observers point to those after the image is gone.
Image *image_create(AddressSpace *memory, Arena *lasting, unsigned warp_size);
// Releases its variables, and with them its modules and kernels.
void image_destroy(Image *image);

// Parses a module. NULL on bad PTX. Add every module before asking for a kernel or variable that
// refers to it.
Module *image_add_module(Image *image, const char *ptx, size_t length, Diag *diag);
const PtxModule *image_module_ptx(const Module *module);
// What it was compiled for, as 80 for sm_80.
unsigned image_module_target(const Module *module);
// Makes a __managed__ variable live in `region`, which gets its first value if `initializes`. Call
// it before any use.
bool image_bind_variable(Module *module, const char *symbol, Region *region, bool initializes,
                         Diag *diag);
// A __device__ or __constant__ variable, allocated and initialized at its first use.
Region *image_variable(Module *module, const char *symbol, Diag *diag);
// A kernel, decoded at the first request. NULL if it is missing or needs something unsupported,
// which `diag` then names.
const Kernel *image_kernel(Module *module, const char *symbol, Diag *diag);

// The symbol of the module's own kernel that has this address in device code, or NULL.
const char *image_kernel_at(const Module *module, uint64_t address);

const KernelInfo *kernel_info(const Kernel *kernel);
