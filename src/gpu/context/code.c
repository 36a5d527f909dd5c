#include "gpu/context/code.h"

#include "base/demangle.h"
#include "device/occupancy.h"
#include "gpu/context/allocation.h"
#include "gpu/engine/kernel.h"

// How the image that nvcc puts in place of the PTX text begins.
#define NVCC_IMAGE_MAGIC "\x50\xed\x55\xba"

CodeFile *code_add(Context *context, const char *ptx) {
  CodeFile *file = ARENA_NEW(&context->platform->lasting, CodeFile, 1);
  *file = (CodeFile){.context = context, .ptx = ptx};
  VEC_PUSH(&context->files, file);
  return file;
}

CodeFile *code_add_apart(Context *context, Image *image, const char *ptx, Diag *diag) {
  CodeFile file = {context, .module = image_add_module(image, ptx, strlen(ptx), diag)};
  return file.module ? arena_copy(&context->platform->lasting, &file, sizeof file) : NULL;
}

void code_withdraw(CodeFile *file) { file->ptx = NULL; }

void code_reset(Context *context) {
  if (context->image) image_destroy(context->image);
  context->image = NULL;
  VEC_FOR_EACH (file, &context->files) {
    (*file)->module = NULL;
    VEC_FOR_EACH (function, &(*file)->functions) (*function)->kernel = NULL;
  }
}

static bool refuse(Failure *failure, const Diag *reason) {
  *failure = (Failure){FAILURE_UNSUPPORTED, .reason = *reason};
  return false;
}

static bool parse(CodeFile *file, Failure *failure) {
  if (text_starts_with(file->ptx, NVCC_IMAGE_MAGIC))
    return failure_set(failure, FAILURE_UNSUPPORTED, NULL,
                       "part of this program was built by NVIDIA's nvcc, whose code the virtual "
                       "GPU does not run; rebuild it from source with warplab");
  Diag diag = {0};
  file->module = image_add_module(file->context->image, file->ptx, strlen(file->ptx), &diag);
  return file->module || refuse(failure, &diag);
}

// Any file may define what another one uses, so all are parsed together.
static bool load(const CodeFile *file, Failure *failure) {
  Context *context = file->context;
  if (file->module && !file->ptx) return true;
  if (!context->image)
    context->image = image_create(context->platform->memory, &context->platform->lasting,
                                  context->device->sm->warp_size);
  VEC_FOR_EACH (each, &context->files)
    if (!(*each)->module && (*each)->ptx && !parse(*each, failure)) return false;
  return file->module ||
         failure_set(failure, FAILURE_UNLOADED, NULL, "the device code is already unloaded");
}

Region *code_variable(CodeFile *file, const char *symbol, Failure *failure) {
  if (!load(file, failure)) return NULL;
  Diag diag = {0};
  Region *region = image_variable(file->module, symbol, &diag);
  if (!region) refuse(failure, &diag);
  // Only here does the host learn the address, and so can pass it to another card.
  else if (!region_is_host_visible(region))
    allocation_place(file->context->platform, region, file->context->card);
  return region;
}

bool code_bind_variable(CodeFile *file, const char *symbol, Region *region, bool initializes,
                        Failure *failure) {
  Diag diag = {0};
  return load(file, failure) &&
         (image_bind_variable(file->module, symbol, region, initializes, &diag) ||
          refuse(failure, &diag));
}

KernelFunction *code_function(CodeFile *file, const char *symbol) {
  KernelFunction *function = ARENA_NEW(&file->context->platform->lasting, KernelFunction, 1);
  *function = (KernelFunction){.file = file, .symbol = symbol};
  VEC_PUSH(&file->functions, function);
  return function;
}

KernelFunction *code_function_at(Context *context, uint64_t address) {
  VEC_FOR_EACH (file, &context->files) {
    const char *symbol = (*file)->module ? image_kernel_at((*file)->module, address) : NULL;
    if (!symbol) continue;
    VEC_FOR_EACH (function, &(*file)->functions)
      if (strcmp((*function)->symbol, symbol) == 0) return *function;
    return code_function(*file, symbol);
  }
  return NULL;
}

bool function_load(KernelFunction *function, Failure *failure) {
  if (function->kernel) return true;
  if (!load(function->file, failure)) return false;
  Diag diag = {0};
  function->kernel = image_kernel(function->file->module, function->symbol, &diag);
  if (!function->kernel) {
    refuse(failure, &diag);
    failure->kernel =
        demangle_function(&function->file->context->platform->lasting, function->symbol);
    return false;
  }
  uint32_t static_bytes = kernel_info(function->kernel)->static_shared_bytes;
  uint32_t room = function->file->context->device->sm->block_shared_bytes;
  function->max_dynamic_shared_bytes = static_bytes < room ? room - static_bytes : 0;
  function->carveout = -1;
  return true;
}

uint32_t function_registers(const KernelFunction *function) {
  return function->kernel->resources.registers;
}

uint32_t function_max_threads(const KernelFunction *function) {
  uint32_t bound = kernel_info(function->kernel)->max_threads;
  const SmLimits *sm = function->file->context->device->sm;
  // AMD's compiler makes every kernel fit the largest block.
  uint32_t limit = occupancy_most_threads(sm, sm->is_amd ? 0 : function_registers(function));
  return bound && bound < limit ? bound : limit;
}

static uint32_t blocks_with(const KernelFunction *function, uint32_t threads, size_t dynamic_bytes,
                            uint32_t registers) {
  if (dynamic_bytes > function->max_dynamic_shared_bytes) return 0;
  BlockNeeds needs = {.threads = threads,
                      .registers = registers,
                      .shared_bytes = kernel_info(function->kernel)->static_shared_bytes +
                                      (uint32_t)dynamic_bytes};
  return occupancy_compute(function->file->context->device->sm, needs).blocks_per_sm;
}

uint32_t function_most_blocks_per_sm(const KernelFunction *function, uint32_t threads,
                                     size_t dynamic_bytes) {
  return blocks_with(function, threads, dynamic_bytes, function->kernel->resources.least_registers);
}

// A program that sizes its grid by this must not get an empty one from an estimate.
uint32_t function_blocks_per_sm(const KernelFunction *function, uint32_t threads,
                                size_t dynamic_bytes) {
  uint32_t likely = blocks_with(function, threads, dynamic_bytes, function_registers(function));
  return likely ? likely : function_most_blocks_per_sm(function, threads, dynamic_bytes) > 0;
}
